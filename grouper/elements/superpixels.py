"""Pixels and superpixels from images, with the boundaries that the network and colour put between them."""

import logging
import math

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from grouper.arguments import checks_arguments
from grouper.elements.basins import Seams, basins, means, seams, sharpened
from grouper.elements.borders import belief
from grouper.elements.hierarchy import enclosing_levels, joining_levels, rounds
from grouper.elements.patches import describe
from grouper.elements.region_maps import RegionMaps, read_maps
from grouper.imaging.intensity import normalised
from grouper.imaging.network import ModelLike
from grouper.imaging.scales import checked
from grouper.model import Floats, Ints, Regions

# An image is read at no more cells than this, which bounds the memory.
MOST_CELLS = 16_000_000
# Where every cell is an element, the default and the greatest number of them.
USUAL_PIXELS, MOST_PIXELS = 250_000, 4_000_000
# Superpixels are joined up to the first boundary level that leaves no more than this many, or one to each AREA;
# but never above the HIGHEST, so that a crowded image keeps its parts.
SUPERPIXELS, AREA, HIGHEST = 600, 4_000, 0.3
# What the network's boundaries count for in the relief, beside the colour's gradient.
BOUNDARY_HEIGHT = 0.1

type Steps = list[tuple[float, Ints]]


@checks_arguments
def extract_regions(
    image: ArrayLike, *, pixels: bool = False, scale: float | None = None, model: ModelLike = None
) -> Regions:
    """Tile a grey or colour image with superpixels, or with its pixels.

    Parameters
    ----------
    image : (height, width) or (height, width, channels)
        Any real type and range.
    pixels
        Make every pixel an element.
    scale
        Read the image this many times smaller. By default it is read whole up to 16 megapixels or, with `pixels`,
        up to a quarter of a megapixel. A larger one is reduced to that.
    model
        A file from `grouper train`, in place of the shipped network.

    Returns
    -------
    Regions

    Examples
    --------
    >>> y, x = np.mgrid[-40:40, -40:40]
    >>> disc = np.hypot(x, y) < 25
    >>> len(grouper.partition(grouper.relate(grouper.extract_regions(disc))))
    2
    """
    array, finest = checked(image, scale, MOST_PIXELS if pixels else MOST_CELLS)
    height, width = array.shape[:2]
    usual = max(1.0, math.sqrt(height * width / USUAL_PIXELS)) if pixels else finest
    if scale is None and finest > 1 and not pixels:
        logging.getLogger("grouper").warning(
            f"regions are found at {MOST_CELLS // 10**6} megapixels, so parts under {8 * finest:.0f} px may be missed"
        )
    maps = read_maps(normalised(array, scale or usual), model)
    superpixels, steps = _superpixels(maps)

    # Each element lies in one superpixel, whose levels it takes.
    tiles: Ints
    if pixels:
        tiles = np.arange(superpixels.size, dtype=np.int32).reshape(superpixels.shape)
        owner = superpixels.ravel()
    else:
        tiles = superpixels
        owner = np.arange(superpixels.max() + 1)
    on_frame = np.unique(np.r_[superpixels[0], superpixels[-1], superpixels[:, 0], superpixels[:, -1]])
    colour = np.zeros((len(owner), 3))
    colour[:, : len(maps.colour)] = means(tiles, maps.colour)
    grain, figure = means(tiles, [maps.gradient, maps.full(maps.figure)]).T
    found = seams(tiles)
    return Regions(
        tiles=tiles,
        shape=(height, width),
        colour=colour,
        grain=grain,
        enclosure=enclosing_levels(steps, on_frame, superpixels.max() + 1)[owner],
        pairs=found.pairs,
        border=np.bincount(found.seam).astype(float),
        boundary=joining_levels(steps, owner[found.pairs]),
        front=_front(tiles, found, maps),
        figure=figure.clip(0, 1),
    )


def extract_pixels(image: ArrayLike, *, scale: float | None = None, model: ModelLike = None) -> Regions:
    """The same with every pixel as an element."""
    return extract_regions(image, pixels=True, scale=scale, model=model)


def first_tiles(maps: RegionMaps) -> Ints:
    """Basins so small that neither an edge nor a boundary crosses any."""
    relief = maps.full(maps.boundary) + maps.detail
    relief = ndimage.gaussian_filter(relief, 0.7) * np.float32(BOUNDARY_HEIGHT / 2)
    return basins(relief + maps.gradient)


def _superpixels(maps: RegionMaps) -> tuple[Ints, Steps]:
    """The superpixel in each cell, and the levels and parents by which the superpixels go on to merge."""
    tiles = first_tiles(maps)
    steps = [(level, parent) for level, _, parent in rounds(describe(tiles, maps), belief)]
    enough = max(SUPERPIXELS, tiles.size / AREA)
    superpixel: Ints = np.arange(tiles.max() + 1)
    while steps and steps[0][0] <= HIGHEST and superpixel.max() >= enough:
        _, parent = steps.pop(0)
        superpixel = parent[superpixel]
    tiles = superpixel.astype(np.int32)[tiles]
    return sharpened(tiles, maps.colour, means(tiles, maps.colour)), steps


def _front(tiles: Ints, found: Seams, maps: RegionMaps) -> Floats:
    """For each pair, the mean log odds that its first tile is the nearer: the flux of the network's vector into it."""
    before, after = found.cells
    sideways = tiles.shape[1] > 1 and after - before == 1
    towards_right = maps.full(maps.front_x).take(found.cells).mean(axis=0)
    towards_bottom = maps.full(maps.front_y).take(found.cells).mean(axis=0)
    into_after = np.where(sideways, towards_right, towards_bottom)
    into_first = np.where(tiles.take(after) < tiles.take(before), into_after, -into_after)
    return np.bincount(found.seam, into_first) / np.bincount(found.seam)
