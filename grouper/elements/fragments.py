"""Fragments of separate objects, from the network's maps of what lies inside one, and how deep."""

import numpy as np
from numpy.typing import ArrayLike

from grouper.arguments import checks_arguments
from grouper.elements.hills import Hills, Maps
from grouper.elements.large_objects import enlarged, with_large_objects
from grouper.elements.levels import reduced, resized, scales_of
from grouper.imaging.intensity import no_data, normalised
from grouper.imaging.network import ModelLike, evidence, load_model
from grouper.imaging.planes import blur
from grouper.imaging.rounding import beyond_rounding, rounding_step
from grouper.imaging.scales import checked
from grouper.model import Bools, Floats, Fragments
from grouper.model.limits import MAX_PIXELS

# The blur, in pixels, that keeps the grain of the maps from making peaks of its own.
SMOOTHING = 1.0
# Each copy of the image is this many times smaller than the last.
RATIO = 3.0
# No pixel counts as surer than this.
SUREST = 0.999
# A shading has no rim. Evidence counts for next to nothing at the first crispness, and in full from the second.
SHADING, CRISP = 0.4, 0.7


@checks_arguments
def extract_fragments(image: ArrayLike, *, scale: float | None = None, model: ModelLike = None) -> Fragments:
    """Cut whatever looks like separate objects into fragments, each of which lies within one object.

    Parameters
    ----------
    image
        A (height, width) or (height, width, channels) array of any real type and range.
    scale
        Read the image this many times smaller. By default large objects are also looked for in smaller copies.
    model
        A file from `grouper train`, in the place of the built-in network.

    Returns
    -------
    Fragments

    Examples
    --------
    >>> grouper.extract_fragments(grouper.read_image("data/coins.png")).shape
    (303, 384)
    """
    pixels, _ = checked(image, scale, MAX_PIXELS)
    scale = scale or load_model(model).scale
    missing = no_data(pixels)
    planes = normalised(pixels, scale or 1)
    step = rounding_step(planes)
    maps = Maps(*(enlarged(one, pixels.shape[:2]) for one in _read(planes, step, model)))
    smaller_copies = []
    for _ in [] if scale else scales_of(pixels.shape, RATIO)[1:]:
        planes = reduced(planes, RATIO)
        smaller_copies.append(_read(planes, step, model))

    for each in (maps, *smaller_copies):
        _clear(each, missing)
    return _fragments(with_large_objects(Hills(maps), smaller_copies), scale or 1)


def _read(planes: Floats, step: float, model: ModelLike) -> Maps:
    """The network's maps, without the walls that a `step` of rounding explains."""
    maps = Maps(**evidence(planes, Maps._fields, model))
    rows, columns = np.nonzero(maps.wall > SHADING)
    maps.wall[rows, columns] *= beyond_rounding(planes, rows, columns, step)
    return maps._replace(depth=blur(maps.depth[None], SMOOTHING)[0])


def _clear(maps: Maps, missing: Bools | None) -> None:
    """Make ground of the pixels without data."""
    if missing is not None:
        maps.inside[resized(missing[None], maps.inside.shape)[0] > 0.5] = 0


def _fragments(hills: Hills, scale: float) -> Fragments:
    """The hills of maps that were read `scale` times smaller than they are now."""
    inside = hills.labels > 0
    fragment = hills.labels[inside] - 1
    chance = np.minimum(hills.maps.inside[inside], SUREST)
    belief = np.bincount(fragment, chance) / np.bincount(fragment)
    log_odds = np.bincount(fragment, np.log(chance / (1 - chance))) / scale**2
    log_odds *= np.interp(hills.crispness[hills.piece[1:]], (SHADING, CRISP), (0.001, 1)) ** 2
    compact = hills.labels.astype(np.min_scalar_type(hills.count))
    return Fragments(compact, belief, log_odds, hills.pairs, hills.together)
