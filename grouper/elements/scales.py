"""The scales at which an image is read."""

import math
from collections.abc import Iterator

import numpy as np

from grouper.elements.edges import TX, TY, X, Y
from grouper.model import MAX_EDGELETS, Floats

# A large image is first read at this many pixels.
COARSE_PIXELS = 250_000
# With more edgelets than this, the next finer scale could pass the limit.
CROWDED = MAX_EDGELETS // 8


def coarse_to_fine(image: np.ndarray, scale: float | None, finest: float) -> Iterator[float]:
    """The stated scale or else, in halves, those from `COARSE_PIXELS` down to the finest."""
    if scale is None:
        scale = math.sqrt(image.shape[0] * image.shape[1] / COARSE_PIXELS)
        while scale > 1.4 * finest:
            yield scale
            scale /= 2
        scale = finest
    yield scale


def placed(points: Floats, cells: tuple[int, ...], shape: tuple[int, ...]) -> tuple[Floats, Floats]:
    """The positions and angles, in an image of `shape`, of points found in a copy of the shape `cells`."""
    xy = (points[:, [X, Y]] + 0.5) * [shape[1] / cells[1], shape[0] / cells[0]] - 0.5
    return np.ascontiguousarray(xy), np.arctan2(points[:, TY], points[:, TX], dtype=float)
