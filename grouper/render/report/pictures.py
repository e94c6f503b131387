"""A card's picture, and the shapes of its parts on a grid of whole numbers over it."""

import base64
import io
from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
import shapely
from PIL import Image

from grouper.imaging.display import levels
from grouper.model import Floats, Groups
from grouper.render.report.parts import Shape
lazy from grouper.model.features import Features
lazy from grouper.render.blocks import block_corners
lazy from grouper.render.drawing import draw
lazy from grouper.render.nodes import group_hulls
lazy from grouper.render.saving import rastered

# The grid is this many times finer than the largest picture, but has at most this many cells to an image's pixel.
GRID, FINEST = 2, 8
# A line may stray this far from its points: in cells, and in an image's pixels.
STRAY_CELLS, STRAY_PIXELS = 0.7, 0.3
# A drawing needs no more pixels than this along a side.
DRAWING_SIDE = 1200
# The quality of a picture goes with the size that it may have, since both are less in a report of many.
SIDES, QUALITIES = (240, 1600), (35, 85)


class Scene(NamedTuple):
    """A picture, and the shapes on it.

    Attributes
    ----------
    extent
        The picture's left, top, width and height, in the shapes' coordinates.
    zoom
        The cells of the grid to one of those units.
    """

    picture: Image.Image
    shapes: list[Shape]
    extent: Sequence[float]
    zoom: float

    @property
    def size(self) -> list[float]:
        """The grid's width and height."""
        return [round(side * self.zoom, 2) for side in self.extent[2:]]

    def cells(self, points: Floats) -> Floats:
        """Points on the grid."""
        return np.asarray((points - self.extent[:2]) * self.zoom)


def scene_of(found: Groups, source: Any, shapes: list[Shape], side: int) -> Scene:
    """What lies under a result's shapes, with no side longer than `side`: its image, or else a drawing."""
    elements: Any = found.elements
    if elements.kind == "nodes":
        return _matrix(found, source, shapes, side)
    zoom = GRID * side / max(elements.extent[2:])
    picture = _drawing(draw(elements), side) if source is None else _photograph(np.asarray(source), side)
    return Scene(picture, shapes, elements.extent, min(zoom, FINEST) if elements.from_image else zoom)


def address(picture: Image.Image, side: int) -> str:
    """A picture as a `data:` address."""
    file = io.BytesIO()
    picture.save(file, "WEBP", quality=round(np.interp(side, SIDES, QUALITIES)), method=2)
    return f"data:image/webp;base64,{base64.b64encode(file.getvalue()).decode()}"


def traced(scene: Scene, in_pixels: bool) -> list[list[list[int]]]:
    """For each shape its lines, each as x and y of its first cell and then of every step."""
    lines = [line for shape in scene.shapes for line in shape.lines]
    stray = max(STRAY_CELLS, STRAY_PIXELS * scene.zoom * in_pixels)
    steps = iter(_steps([scene.cells(line) for line in lines], stray) if lines else [])
    return [list(islice(steps, len(shape.lines))) for shape in scene.shapes]


def _steps(lines: list[Floats], stray: float) -> list[list[int]]:
    # A line needs two points, and the second of two equal ones does no harm.
    lines = [line if len(line) > 1 else line[[0, 0]] for line in lines]
    owners = np.arange(len(lines)).repeat([len(line) for line in lines])
    whole = shapely.linestrings(np.concatenate(lines), indices=owners)
    simple = shapely.simplify(whole, stray, preserve_topology=False)
    points, owners = shapely.get_coordinates(simple, return_index=True)
    cells = np.split(np.rint(points).astype(int), np.flatnonzero(np.diff(owners)) + 1)
    return [np.diff(line, axis=0, prepend=0).ravel().tolist() for line in cells]


def _photograph(image: np.ndarray, side: int) -> Image.Image:
    shades = (255 * levels(image, 2 * side)).astype(np.uint8)
    return _within(Image.fromarray(shades[..., 0] if shades.shape[2] == 1 else shades), side)


def _drawing(figure: Any, side: int) -> Image.Image:
    return _within(rastered(figure, DRAWING_SIDE / max(figure.get_size_inches())), side)


def _within(picture: Image.Image, side: int) -> Image.Image:
    shrink = min(side / max(picture.size), 1)
    return picture.resize((max(round(shrink * picture.width), 1), max(round(shrink * picture.height), 1)))


def _matrix(found: Any, source: Any, shapes: list[Shape], side: int) -> Scene:
    """The picture that `render` makes, with each group's block, or the hull of its rows, as its shape."""
    figure = draw(found, source)
    picture = _drawing(figure, side)
    width, height = figure.bbox.size
    rings = group_hulls(figure, found, source) if isinstance(source, Features) else block_corners(figure, found)
    blocks = [ring * (1, -1) + (0, height) for ring in rings]
    placed = [shape._replace(lines=[block]) for shape, block in zip(shapes, blocks, strict=False)]
    return Scene(picture, placed + shapes[len(placed) :], (0, 0, width, height), GRID)
