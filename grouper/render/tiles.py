"""Regions over their image."""

from itertools import islice

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.patheffects import withStroke
from scipy import ndimage

from grouper.geometry.outlines import outlines
from grouper.imaging.display import levels
from grouper.model import Floats, Ints, Partition, Regions
from grouper.render.colours import group_colours, shows_depth
from grouper.render.layers import BACKDROP_SIDE
from grouper.render.pictures import show_picture

# No more tiles than this get an outline, and no more layers a number.
MOST_OUTLINES, MOST_NUMBERS = 5_000, 40


def draw_tiles(
    axes: Axes, regions: Regions, found: Partition | None, image: np.ndarray | None, view: str | None
) -> None:
    """Outlined elements; or tinted groups, numbered depth layers, or a figure on its faded ground."""
    light = regions.colour[:, :1].clip(0, 1).astype(np.float32)
    picture = light[regions.tiles] if image is None else levels(image, BACKDROP_SIDE)
    labels = regions.tiles if found is None else (found.element_labels - 1)[regions.tiles]
    depth = found is not None and shows_depth(found, view)
    if found is not None and len(found) > 1:
        at = regions.paint(found.element_labels - 1, picture.shape[:2])
        if depth and len(found) == 2:
            picture = np.where(at[..., None] == 0, picture, 0.72 + 0.25 * picture.mean(axis=2, keepdims=True))
        else:
            share = 0.62 if depth else 0.3
            picture = (1 - share) * picture + (share * group_colours(found, view)).astype(np.float32).take(at, axis=0)
    height, width = regions.shape
    show_picture(axes, (255 * picture).astype(np.uint8), height, width)
    if labels.max() < (MOST_OUTLINES if found or len(regions) < labels.size else 0):
        figure = depth and labels.max() == 1
        shapes = islice(outlines(labels, regions.shape), 1 if figure else None)
        rings = [ring for polygons in shapes for polygon in polygons for ring in polygon]
        ink, pen = ("#e6194b", 1.3) if figure else ("white", 0.9 if found else 0.4)
        axes.add_collection(LineCollection(rings, colors=ink, linewidths=pen, joinstyle="round"), autolim=False)
    if depth and 2 <= labels.max() < MOST_NUMBERS:
        for label, (x, y) in enumerate(_middles(labels) * [width, height] - 0.5, 1):
            halo = [withStroke(linewidth=2.5, foreground="black")]
            axes.text(x, y, str(label), color="white", size=11, ha="center", va="center", path_effects=halo)


def _middles(labels: Ints) -> Floats:
    """For each label, the point furthest inside it, as x and y from 0 to 1."""
    interior = ndimage.minimum_filter(labels, 3, mode="constant", cval=-1) == ndimage.maximum_filter(labels, 3)
    places = ndimage.maximum_position(
        ndimage.distance_transform_cdt(interior), labels + 1, np.arange(labels.max() + 1) + 1
    )
    return np.asarray(((np.array(places) + 0.5) / labels.shape)[:, ::-1])
