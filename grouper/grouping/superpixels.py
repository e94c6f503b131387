"""Pixels and superpixels from images, with the boundaries that edges, contours and colour put between them."""

import math

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw

from grouper.arguments import checks_arguments
from grouper.elements import edges, find_candidates, judge, select
from grouper.elements.basins import basins, means, seams, sharpened
from grouper.elements.hierarchy import joining_levels, rounds
from grouper.elements.patches import Patches, describe
from grouper.elements.scales import COARSE_PIXELS
from grouper.grouping.contours import find_contours
from grouper.imaging.perceptron import fitted
from grouper.imaging.planes import blur, halve, opponent_planes
from grouper.imaging.scales import checked
from grouper.model import Contour, Floats, Ints, Regions

MOST_CELLS = 4_000_000
# Superpixels are joined up to the first boundary level that leaves no more than this many, or one to each AREA;
# but never above the HIGHEST, so that a crowded image keeps its parts.
SUPERPIXELS, AREA, HIGHEST = 600, 1_000, 0.3


@checks_arguments
def extract_regions(image: ArrayLike, *, pixels: bool = False, scale: float | None = None) -> Regions:
    """Tile a grey or colour image with superpixels, or with its pixels.

    Parameters
    ----------
    image : (height, width) or (height, width, 3)
        Any real type and range.
    pixels
        Make every pixel an element.
    scale
        Read the image this many times smaller. By default, one of more than a quarter megapixel is reduced to that.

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
    array, _ = checked(image, scale, MOST_CELLS)
    shape = array.shape[0], array.shape[1]
    planes = opponent_planes(array, scale or max(1.0, math.sqrt(shape[0] * shape[1] / COARSE_PIXELS)))
    height, width = planes.shape[1:]
    basin, patches, energy, contours = first_patches(planes)
    steps = [(level, parent) for level, _, parent in rounds(patches, fitted("borders"))]
    parent: Ints = np.arange(len(patches.inside))
    while steps and steps[0][0] <= HIGHEST and parent.max() >= max(SUPERPIXELS, basin.size / AREA):
        parent = steps.pop(0)[1][parent]

    maps = np.zeros((5, height, width), np.float32)
    maps[: len(planes)], maps[3], maps[4] = planes, energy, _drawn(contours, height, width, filled=True)
    superpixels: Ints = parent.astype(np.int32)[basin]
    superpixels = sharpened(superpixels, planes, means(superpixels, planes))
    tiles = np.arange(basin.size, dtype=np.int32).reshape(basin.shape) if pixels else superpixels
    pairs, _, seam = seams(tiles)
    boundary = joining_levels(steps, superpixels.take(pairs) if pixels else pairs)
    inside = means(tiles, maps)
    return Regions(tiles, shape, inside[:, :3], inside[:, 3], inside[:, 4], pairs, np.bincount(seam) * 1.0, boundary)


def extract_pixels(image: ArrayLike, *, scale: float | None = None) -> Regions:
    """The same with every pixel as an element."""
    return extract_regions(image, pixels=True, scale=scale)


def first_patches(planes: Floats) -> tuple[Ints, Patches, Floats, tuple[Contour, ...]]:
    """The basins of an image's `opponent_planes`, their patches, the edge energy, and the contours."""
    candidates, (height, width) = find_candidates(planes), planes.shape[1:]
    strength, energy = judge(candidates), candidates.field[0]
    basin = basins(energy)
    contours = find_contours(select(candidates, strength, (height, width), 1.0)).contours
    cue = np.zeros((height, width), np.float32)
    for step in (-1, 0, 1):
        x, y = np.rint(candidates.points[:, :2] + step * candidates.points[:, [edges.TX, edges.TY]]).astype(int).T
        np.maximum.at(cue, (y.clip(0, height - 1), x.clip(0, width - 1)), strength.astype(np.float32))
    lines = _drawn(contours, height, width, filled=False)
    coarse = edges.gradient_field(halve(halve(candidates.planes)))[0]
    coarse = np.asarray(Image.fromarray(coarse).resize((width, height), Image.Resampling.BILINEAR))
    edge_maps = [energy, coarse, cue, lines, *blur(np.array([cue, lines]), 1.5)]
    return basin, describe(basin, candidates.planes, candidates.field, edge_maps), energy, contours


def _drawn(contours: tuple[Contour, ...], height: int, width: int, filled: bool) -> Floats:
    """The greatest salience of the contours through each cell or, if `filled`, of the closed ones round it."""
    canvas = Image.new("F", (width, height))
    pen = ImageDraw.Draw(canvas)
    for contour in sorted(contours, key=lambda contour: contour.salience):
        if len(contour.points) > 2 and (contour.closed or not filled):
            (pen.polygon if filled else pen.line)((contour.points + 0.5).ravel().tolist(), contour.salience)
    return np.asarray(canvas)
