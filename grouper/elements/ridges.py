"""Edgelets along the centre lines of cracks, vessels, roots and fibres, from the network's maps."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from grouper.arguments import checks_arguments
from grouper.elements.crests import Crests, along_chains, evenly_spaced
from grouper.elements.levels import placed, reduced, scales_of
from grouper.elements.reading import bands, clear_of_rims, strongest
from grouper.elements.ridge_choice import FAINTEST, Reading, chosen, has_hairlines
from grouper.elements.ridge_profiles import measured
from grouper.errors import GrouperError
from grouper.imaging.intensity import no_data, normalised
from grouper.imaging.network import ModelLike, evidence, load_model
from grouper.imaging.scales import checked
from grouper.model import MAX_EDGELETS, MAX_PIXELS, Edgelets, Floats

SIGNS = frozendict(dark=-1, bright=1)
# Each level is this many times smaller than the last.
RATIO = 2.0
# An image with hairlines is also read at this scale, if it has at most this many pixels.
ENLARGED, MOST_ENLARGED = 2 / 3, 4_500_000


@checks_arguments
def extract_ridges(
    image: ArrayLike, *, polarity: str | None = None, scale: float | None = None, model: ModelLike = None
) -> Edgelets:
    """Find edgelets along the centre lines of cracks, vessels, roots or fibres, with the width at each.

    Parameters
    ----------
    image : (height, width) or (height, width, channels)
        Any real type and range. NaN is no data.
    polarity
        "dark" or "bright" lines. By default, whichever the image has more evidence of; the result's `shade` says which.
    scale
        Read the image only this many times smaller; coordinates stay in its own pixels. By default it is read at full
        size and at smaller ones, and each ridge is taken from the size that shows it best.
    model
        A model from `train`, or its path, in the place of the one that ships.

    Returns
    -------
    Edgelets

    Examples
    --------
    >>> image = np.ones((60, 120))
    >>> image[29:32] = 0
    >>> grouper.extract_ridges(image).shade
    'dark'
    """
    if polarity not in (None, *SIGNS):
        raise GrouperError(f"the polarity must be dark or bright, not {polarity!r}")
    pixels, _ = checked(image, scale, MAX_PIXELS)
    return chosen(read_levels(pixels, [polarity] if polarity else list(SIGNS), scale, model))


def read_levels(
    pixels: np.ndarray, shades: Sequence[str] = tuple(SIGNS), scale: float | None = None, model: ModelLike = None
) -> list[list[Reading]]:
    """For each shade, what the network sees at each scale from the finest up."""
    scale = scale or load_model(model).scale
    scales = scales_of(pixels.shape, RATIO) if scale is None else [scale]
    planes = normalised(pixels, scales[0])
    missing = no_data(pixels)

    found: dict[str, list[Reading]] = {shade: [] for shade in shades}

    def read(level: Floats, at: float) -> None:
        cells = level.shape[1:]
        for shade, (crests, estimate) in _read(level, shades, model).items():
            seen = measured(level, SIGNS[shade], crests, estimate)
            # The network's reflection at the frame, and the filling of gaps, turn any slope there into a ridge.
            real = ~seen.absent & clear_of_rims(crests, cells, missing, seen.width / 2)
            crests = crests._replace(xy=seen.xy, strength=crests.strength * real)
            kept = strongest(crests, FAINTEST, MAX_EDGELETS - sum(len(each.edgelets) for each in found[shade]))
            plain = placed(crests.subset(kept), cells, pixels.shape, at)
            edgelets = replace(plain, kind="ridges", width=at * seen.width[kept], shade=shade)
            found[shade].append(Reading(edgelets, crests.chain[kept], seen.clarity[kept]))

    read(planes, scales[0])
    if scale is None and planes[0].size <= MOST_ENLARGED and any(has_hairlines(found[shade][0]) for shade in shades):
        read(reduced(planes, ENLARGED), ENLARGED)
        for levels in found.values():
            levels.reverse()
    for each in scales[1:]:
        planes = reduced(planes, RATIO)
        read(planes, each)
    return list(found.values())


def _read(planes: Floats, shades: Sequence[str], model: ModelLike) -> dict[str, tuple[Crests, Floats]]:
    """For each shade, the crests of a level and the network's estimate of the width at each."""
    parts: dict[str, list[tuple[Floats, ...]]] = {shade: [] for shade in shades}
    for band in bands(planes):
        maps = evidence(band.planes, ["ridge_width", *(f"{shade}_ridge" for shade in shades)], model)
        for shade in shades:
            parts[shade].append(band.crest_pixels(maps[f"{shade}_ridge"], FAINTEST, maps["ridge_width"]))

    found = {}
    for shade in shades:
        xy, tangent, heights, widths = map(np.concatenate, zip(*parts[shade], strict=True))
        crests, source = evenly_spaced(xy, tangent, heights, planes.shape[1:])
        # A tangent is steadied by its neighbours', since a crest often curls at its end.
        course = crests.tangent + 2 * along_chains(crests.tangent.T, crests.chain, 2).T
        crests = crests._replace(tangent=course / np.linalg.norm(course, axis=1, keepdims=True))
        found[shade] = crests, along_chains(widths[source, 0], crests.chain, 2)
    return found
