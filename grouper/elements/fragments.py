"""Fragments of separate objects, from the network's maps of what lies inside one, and how deep."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image
from scipy import ndimage

from grouper.arguments import checks_arguments
from grouper.elements.basins import basins, seams
from grouper.imaging.intensity import no_data, normalised
from grouper.imaging.network import ModelLike, evidence, load_model
from grouper.imaging.scales import checked
from grouper.model import Floats, Fragments, Ints
from grouper.model.limits import MAX_PIXELS

# The blur, in pixels, that keeps the grain of the maps from making peaks of its own.
SMOOTHING = 1.0
# No pixel counts as surer than this.
SUREST = 0.999


class Maps(NamedTuple):
    """For each pixel, from 0 to 1: whether it is inside an object, how deep it lies there, and whether on a rim."""

    inside: Floats
    depth: Floats
    wall: Floats


@checks_arguments
def extract_fragments(image: ArrayLike, *, scale: float | None = None, model: ModelLike = None) -> Fragments:
    """Cut whatever looks like separate objects into fragments, each of which lies within one object.

    Parameters
    ----------
    image
        A (height, width) or (height, width, channels) array of any real type and range.
    scale
        Read the image this many times smaller. By default the scale follows the objects.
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
    scale = scale or load_model(model).scale or 1.0
    maps = _read(pixels, scale, model)
    maps = Maps(*(_enlarged(one, pixels.shape) for one in maps))
    if (missing := no_data(pixels)) is not None:
        maps.inside[missing] = 0
    return _fragments(maps, scale)


def _read(pixels: np.ndarray, scale: float, model: ModelLike) -> Maps:
    maps = Maps(**evidence(normalised(pixels, scale), Maps._fields, model))
    return maps._replace(depth=ndimage.gaussian_filter(maps.depth, SMOOTHING))


def _enlarged(plane: Floats, shape: tuple[int, ...]) -> Floats:
    if plane.shape == shape[:2]:
        return plane
    return np.array(Image.fromarray(plane).resize((shape[1], shape[0]), Image.Resampling.BILINEAR))


def _fragments(maps: Maps, scale: float) -> Fragments:
    """The fragments in maps that were read `scale` times smaller than they are now."""
    labels = _hills(maps)
    inside = labels > 0
    fragment = labels[inside] - 1
    chance = np.minimum(maps.inside[inside], SUREST)
    belief = np.bincount(fragment, chance) / np.bincount(fragment)
    log_odds = np.bincount(fragment, np.log(chance / (1 - chance))) / scale**2
    summits = np.zeros(len(belief), np.float32)
    np.maximum.at(summits, fragment, maps.depth[inside])
    compact = labels.astype(np.min_scalar_type(len(belief)))
    return Fragments(compact, belief, log_odds, *_contacts(labels, maps, summits))


def _hills(maps: Maps) -> Ints:
    """Number each pixel inside an object by the peak of depth that it climbs to, from the top left. Ground is 0."""
    inside = maps.inside > 0.501
    # Ground lies below every hill, so that no climb leads across it.
    peak = basins(np.where(inside, -maps.depth, np.float32(1)))[inside]
    used = np.bincount(peak) > 0
    labels = np.zeros(inside.shape, np.int32)
    labels[inside] = used.cumsum()[peak]
    return labels


def _contacts(labels: Ints, maps: Maps, summits: Floats) -> tuple[Ints, Floats]:
    """The pairs of fragments that touch, and how likely each is one object.

    It is likely if the pass between them is nearly as high as the lower summit, and no wall runs along their seam.
    """
    pairs, cells, seam = seams(labels)
    wall = np.bincount(seam, maps.wall.take(cells).max(axis=0)) / np.bincount(seam)
    passes = np.zeros(len(pairs), np.float32)
    np.maximum.at(passes, seam, maps.depth.take(cells).min(axis=0))

    touching = pairs[:, 0] > 0
    pairs = pairs[touching] - 1
    height = passes[touching] / (summits[pairs].min(axis=1) + 1e-9)
    return pairs, height * (1 - wall[touching]) ** 0.5
