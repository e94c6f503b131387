"""Separate objects over their image."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke
from PIL import Image

from grouper.geometry.pixel_shapes import moments
from grouper.geometry.rasters import borders
from grouper.imaging.display import levels
from grouper.model import Ints
from grouper.render.colours import distinct
from grouper.render.pictures import show_picture

# The longer side of the picture, in pixels and in inches.
SIDE, INCHES = 1200, 6
# The share of an object's colour in its inside.
TINT = 0.2
# No more objects than this get their number.
MOST_NUMBERS = 150


def draw_objects(axes: Axes, labels: Ints, image: np.ndarray | None, *, numbered: bool) -> None:
    """Each label tinted and outlined in its colour, and with its number if there is room."""
    height, width = labels.shape
    zoom = SIDE / max(height, width)
    size = max(round(width * zoom), 1), max(round(height * zoom), 1)
    shown = np.asarray(Image.fromarray(labels.astype(np.int32, copy=False)).resize(size, Image.Resampling.NEAREST))
    picture = _backdrop(image, size)

    count = int(labels.max())
    inside = shown > 0
    edge = borders(shown) | borders(shown[::-1, ::-1])[::-1, ::-1]
    share = np.where(edge[inside], 1, TINT)[:, None]
    colours = 255 * distinct(count)[shown[inside] - 1]
    picture[inside] = (1 - share) * picture[inside] + share * colours
    show_picture(axes, picture, height, width)
    if numbered and count <= MOST_NUMBERS:
        _number(axes, labels, count, points_per_pixel=72 * INCHES / max(height, width))


def _backdrop(image: np.ndarray | None, size: tuple[int, int]) -> np.ndarray:
    """The image as 8-bit RGB of this width and height, or white."""
    if image is None:
        return np.full((size[1], size[0], 3), 255, np.uint8)
    shades = (255 * levels(image, 2 * SIDE)).astype(np.uint8)
    picture = Image.fromarray(shades[..., 0] if shades.shape[2] == 1 else shades)
    return np.array(picture.resize(size, Image.Resampling.BILINEAR).convert("RGB"))


def _number(axes: Axes, labels: Ints, count: int, points_per_pixel: float) -> None:
    shapes = moments(labels, count)
    halo = [withStroke(linewidth=1.2, foreground="black")]
    sizes = np.clip(0.45 * np.sqrt(shapes.area) * points_per_pixel, 3.5, 9)
    for label, ((x, y), size) in enumerate(zip(shapes.centre, sizes, strict=True), 1):
        axes.text(x, y, str(label), color="white", size=size, ha="center", va="center", path_effects=halo)
