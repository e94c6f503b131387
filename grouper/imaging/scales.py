"""Which arrays are images, and the finest scale at which each is read."""

import math

import numpy as np
from numpy.typing import ArrayLike

from grouper.errors import GrouperError
from grouper.model.arrays import as_array

# An image is never read at more than this many pixels.
FINE_PIXELS = 32_000_000


def checked(image: ArrayLike, scale: float | None, most_pixels: int = FINE_PIXELS) -> tuple[np.ndarray, float]:
    """The image as an array, and the finest scale at which it has at most `most_pixels`."""
    pixels = as_array(image, "an image")
    # More channels than rows or columns mean that the channels, or the pages of a stack, come first.
    channels_last = pixels.ndim == 3 and pixels.shape[2] <= max(4, min(pixels.shape[:2]) - 1)
    if not (pixels.ndim == 2 or channels_last) or pixels.size == 0:
        raise GrouperError(f"an image must have shape (height, width) or (height, width, channels), not {pixels.shape}")
    if pixels.dtype.kind not in "biuf":
        raise GrouperError(f"an image must hold real numbers, not {pixels.dtype.name}")
    finest = max(1.0, math.sqrt(pixels.shape[0] * pixels.shape[1] / most_pixels))
    if scale is not None and not finest <= scale < math.inf:
        raise GrouperError(f"the scale must be at least {math.ceil(100 * finest) / 100:g} for this image")
    return pixels, finest
