"""Which images can be read, and at which scales."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from grouper.elements.edges import TX, TY, X, Y
from grouper.errors import GrouperError
from grouper.model import MAX_EDGELETS, Floats
from grouper.model.arrays import as_array

# A large image is first read at this many pixels, and never at more than the second figure.
COARSE_PIXELS = 250_000
FINE_PIXELS = 32_000_000
# With more edgelets than this, the next finer scale could pass the limit.
CROWDED = MAX_EDGELETS // 8


def checked(image: ArrayLike, scale: float | None, most_pixels: int = FINE_PIXELS) -> tuple[np.ndarray, float]:
    """The image as an array, and the finest scale at which it has at most `most_pixels`."""
    pixels = as_array(image, "an image")
    if not (pixels.ndim == 2 or (pixels.ndim == 3 and pixels.shape[2] in (1, 3))) or pixels.size == 0:
        raise GrouperError(f"an image must have shape (height, width) or (height, width, 3), not {pixels.shape}")
    if pixels.dtype.kind not in "biuf" or (pixels.dtype.kind == "f" and not np.isfinite(pixels).all()):
        raise GrouperError("the image holds NaN, infinite or complex values")
    finest = max(1.0, math.sqrt(pixels.shape[0] * pixels.shape[1] / most_pixels))
    if scale is not None and not finest <= scale < math.inf:
        raise GrouperError(f"the scale must be at least {math.ceil(100 * finest) / 100:g} for this image")
    return pixels, finest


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
