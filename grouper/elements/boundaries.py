"""Edgelets along the boundaries in an image, from the network's maps."""

import logging
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from grouper.arguments import checks_arguments
from grouper.elements.crests import Crests, along_chains, crest_pixels, evenly_spaced, sample
from grouper.elements.levels import Level, merged, placed, reduced, resized, scales_of
from grouper.elements.profiles import blurs, contrasts, profiles
from grouper.errors import GrouperError
from grouper.imaging.intensity import no_data, normalised
from grouper.imaging.network import ModelLike, evidence, load_model
from grouper.imaging.planes import blur
from grouper.imaging.scales import checked
from grouper.model import MAX_EDGELETS, MAX_PIXELS, Bools, Edgelets, Floats


class Detail(NamedTuple):
    """Which of the network's maps to follow, and the height of a crest whose strength is a half."""

    name: str
    even: float


DETAILS = frozendict(normal=Detail("boundary", 0.3), fine=Detail("edge", 0.35))
# Weaker edgelets are dropped.
LEAST_STRENGTH = 0.18
# Each level is this many times smaller than the last.
RATIO = 3.0
# An edge counts in full up to the first blur, and is left to a coarser level from the second, in a level's pixels.
SHARP, BLURRED = 2.5, 4.0
# A reduced level of fewer pixels than this shows things only roughly, so its strengths count from the second figure up.
PHOTOGRAPH, HANDICAP = 80_000, 0.5
# An edgelet this many pixels from the frame, or from a gap in the data, may be an artefact of it.
RIM = 2.0
# The maps are held for this many pixels at a time, with this many rows of context above and below.
BAND_PIXELS, CONTEXT = 16_000_000, 64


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
    missing = no_data(pixels)

    levels: list[Level] = []
    for each in scales:
        if levels:
            planes = reduced(planes, RATIO)
        crests, nearer = _read(planes, DETAILS[detail], model)
        profile = profiles(planes, crests)
        strength = crests.strength * _clear_of_rims(crests, planes.shape[1:], missing)
        if each < scales[-1]:
            strength *= np.interp(blurs(profile, crests), (SHARP, BLURRED), (1, 0))
        if levels and planes[0].size < PHOTOGRAPH:
            strength = (strength - HANDICAP) / (1 - HANDICAP)
        crests = crests._replace(strength=strength)

        kept = _strongest(crests, room=MAX_EDGELETS - sum(len(level.edgelets) for level in levels))
        edgelets = placed(crests.subset(kept), planes.shape[1:], pixels.shape, each)
        levels.append(Level(_with_sides(edgelets, contrasts(profile[..., kept]), nearer[kept]), crests.chain[kept]))
    return merged(levels)


def _read(planes: Floats, detail: Detail, model: ModelLike) -> tuple[Crests, Floats]:
    """The crests of a level, and for each the log odds that its normal points to the nearer side."""
    height, width = planes.shape[1:]
    rows = max(BAND_PIXELS // width, 4 * CONTEXT)
    bands = [_read_band(planes, range(top, top + rows), detail, model) for top in range(0, height, rows)]
    xy, tangent, heights, towards = map(np.concatenate, zip(*bands, strict=True))
    crests, source = evenly_spaced(xy, tangent, _rescaled(heights, detail.even), (height, width))
    return crests, (towards[source] * crests.normal).sum(axis=1)


def _read_band(planes: Floats, rows: range, detail: Detail, model: ModelLike) -> tuple[Floats, ...]:
    """The `crest_pixels` in some rows, and at each the vector into the nearer side."""
    first = max(rows.start - CONTEXT, 0)
    maps = evidence(planes[:, first : rows.stop + CONTEXT], [detail.name, "front_x", "front_y"], model)
    least = float(_rescaled(np.array(LEAST_STRENGTH), 1 - detail.even))
    xy, tangent, heights = crest_pixels(maps[detail.name], least)
    towards = np.c_[sample(maps["front_x"], xy), sample(maps["front_y"], xy)]
    xy[:, 1] += first
    own = (xy[:, 1] >= rows.start - 0.5) & (xy[:, 1] < rows.stop - 0.5)
    return xy[own], tangent[own], heights[own], towards[own]


def _rescaled(probability: Floats, even: float) -> Floats:
    """Probabilities with their odds multiplied so that `even` becomes a half. Using 1 - `even` undoes it."""
    in_favour = probability * (1 - even)
    return in_favour / (in_favour + (1 - probability) * even)


def _clear_of_rims(crests: Crests, cells: tuple[int, ...], missing: Bools | None) -> Bools:
    """Which crests neither run along the frame nor touch a gap in the data."""
    to_frame = np.minimum(crests.xy, np.subtract(cells[::-1], 1) - crests.xy)
    along_frame = (to_frame < RIM) & (abs(crests.normal) > 0.9)
    clear = ~along_frame.any(axis=1)
    if missing is not None:
        gaps = resized(missing[None], cells)
        # A lone missing pixel stays under this share.
        clear &= sample(blur(gaps, RIM)[0], crests.xy) < 0.08
    return np.asarray(clear)


def _strongest(crests: Crests, room: int) -> Bools:
    """The crests that are strong enough to keep. Some of the `room` for edgelets is left to coarser levels."""
    kept = crests.strength > LEAST_STRENGTH
    most = int(0.9 * room)
    if np.count_nonzero(kept) > most:
        logging.getLogger("grouper").warning(f"the image has over {MAX_EDGELETS:,} edgelets; the weakest are left out")
        worth = kept * along_chains(crests.strength, crests.chain, 20)
        kept[np.argsort(-worth, kind="stable")[most:]] = False
    return kept


def _with_sides(edgelets: Edgelets, contrast: Floats, nearer: Floats) -> Edgelets:
    polarity = np.where(contrast[:, 0] < 0, -1, contrast.any(axis=1)).astype(np.int8)
    return replace(edgelets, contrast=contrast, polarity=polarity, front=0.5 + 0.5 * np.tanh(nearer / 2))
