"""Edgelets along the boundaries in an image, from the network's maps."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from grouper.arguments import checks_arguments
from grouper.elements.crests import Crests, evenly_spaced, with_steady_tips
from grouper.elements.levels import Level, merged, placed, reduced, scales_of
from grouper.elements.profiles import blurs, contrasts, offsets, profiles
from grouper.elements.reading import Band, bands, clear_of_rims, strongest
from grouper.errors import GrouperError
from grouper.imaging.intensity import no_data, normalised
from grouper.imaging.network import ModelLike, evidence, load_model
from grouper.imaging.rounding import beyond_rounding, rounding_step
from grouper.imaging.scales import checked
from grouper.model import MAX_EDGELETS, MAX_PIXELS, Edgelets, Floats


class Detail(NamedTuple):
    """Which of the network's maps to follow, and the height of a crest whose strength is a half."""

    name: str
    even: float


DETAILS = frozendict(normal=Detail("boundary", 0.26), fine=Detail("edge", 0.35))
# Weaker edgelets are dropped.
LEAST_STRENGTH = 0.18
# Each level is this many times smaller than the last.
RATIO = 3.0
# In a large level, an edge counts in full up to the first blur, and is left to a coarser level from the second.
SHARP, BLURRED = 2.5, 4.0
# A crest of fewer edgelets than this in a reduced level is a small thing, which a finer level shows better.
SHORTEST_COARSE = 12
# A reduced level of fewer pixels than this shows things only roughly, so its strengths count from the second figure up.
PHOTOGRAPH, HANDICAP = 80_000, 0.5


@checks_arguments
def extract_edgelets(
    image: ArrayLike, *, detail: str = "normal", scale: float | None = None, model: ModelLike = None
) -> Edgelets:
    """Find sub-pixel, evenly spaced edgelets along the boundaries in an image.

    Parameters
    ----------
    image : (height, width) or (height, width, channels)
        Any real type and range. NaN is no data.
    detail
        "normal" for the boundaries of things, or "fine" for every visible edge.
    scale
        Read the image only this many times smaller; coordinates stay in its own pixels. By default it is read at full
        size and at smaller ones, and each boundary is taken from the size that shows it best.
    model
        A model from `train`, or its path, in the place of the one that ships.

    Returns
    -------
    Edgelets

    Examples
    --------
    >>> y, x = np.mgrid[-40:40, -40:40]
    >>> disc = np.hypot(x, y) < 25
    >>> grouper.extract_edgelets(disc).kind
    'boundaries'
    """
    if detail not in DETAILS:
        raise GrouperError(f"the detail must be normal or fine, not {detail!r}")
    pixels, _ = checked(image, scale, MAX_PIXELS)
    scale = scale or load_model(model).scale
    scales = scales_of(pixels.shape, RATIO) if scale is None else [scale]
    planes = normalised(pixels, scales[0])
    missing, step = no_data(pixels), rounding_step(planes)

    levels: list[Level] = []
    for each in scales:
        if levels:
            planes = reduced(planes, RATIO)
        crests, nearer = _read(planes, DETAILS[detail], model)
        profile = profiles(planes, crests)
        strength = crests.strength * clear_of_rims(crests, planes.shape[1:], missing)
        columns, rows = np.rint(crests.xy).astype(int).T
        strength *= beyond_rounding(planes, rows, columns, step)
        if each < scales[-1] and planes[0].size > 4 * PHOTOGRAPH:
            strength *= np.interp(blurs(profile, crests), (SHARP, BLURRED), (1, 0))
        if levels and planes[0].size < PHOTOGRAPH:
            strength = (strength - HANDICAP) / (1 - HANDICAP)
        if levels:
            strength *= np.bincount(crests.chain)[crests.chain] >= SHORTEST_COARSE
        crests = crests._replace(xy=crests.xy + offsets(profile, crests)[:, None] * crests.normal, strength=strength)

        kept = strongest(crests, LEAST_STRENGTH, room=MAX_EDGELETS - sum(len(level.edgelets) for level in levels))
        edgelets = placed(crests.subset(kept), planes.shape[1:], pixels.shape, each)
        levels.append(Level(_with_sides(edgelets, contrasts(profile[..., kept]), nearer[kept]), crests.chain[kept]))
    return merged(levels)


def _read(planes: Floats, detail: Detail, model: ModelLike) -> tuple[Crests, Floats]:
    """The crests of a level, and for each the log odds that its normal points to the nearer side."""
    parts = [_read_band(band, detail, model) for band in bands(planes)]
    xy, tangent, heights, towards = map(np.concatenate, zip(*parts, strict=True))
    crests, source = evenly_spaced(xy, tangent, _rescaled(heights, detail.even), planes.shape[1:])
    crests = with_steady_tips(crests)
    return crests, (towards[source] * crests.normal).sum(axis=1)


def _read_band(band: Band, detail: Detail, model: ModelLike) -> tuple[Floats, ...]:
    """The crest pixels in a band, and at each the vector into the nearer side."""
    maps = evidence(band.planes, [detail.name, "front_x", "front_y"], model)
    least = float(_rescaled(np.array(LEAST_STRENGTH), 1 - detail.even))
    return band.crest_pixels(maps[detail.name], least, maps["front_x"], maps["front_y"])


def _rescaled(probability: Floats, even: float) -> Floats:
    """Probabilities with their odds multiplied so that `even` becomes a half. Using 1 - `even` undoes it."""
    in_favour = probability * (1 - even)
    return in_favour / (in_favour + (1 - probability) * even)


def _with_sides(edgelets: Edgelets, contrast: Floats, nearer: Floats) -> Edgelets:
    polarity = np.where(contrast[:, 0] < 0, -1, contrast.any(axis=1)).astype(np.int8)
    return replace(edgelets, contrast=contrast, polarity=polarity, front=0.5 + 0.5 * np.tanh(nearer / 2))
