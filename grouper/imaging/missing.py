"""Pixels that hold no data."""

import numpy as np
from PIL import Image

from grouper.model import Floats

# Maps and height models mark gaps with this value, or with one near the largest that a float can hold.
FILL = -9999
HUGE = 1e30


def is_missing(values: np.ndarray) -> np.ndarray:
    """Which values are NaN, infinite or a customary fill."""
    if values.dtype.kind == "f":
        huge = min(HUGE, float(np.finfo(values.dtype).max))
        return ~((values >= -huge) & (values <= huge)) | (values == FILL)
    return values == FILL if values.dtype.kind == "i" else np.zeros(values.shape, bool)


def no_data(image: np.ndarray) -> np.ndarray | None:
    """The (height, width) mask of pixels that have no data in any channel, or None if there are none."""
    if image.dtype.kind not in "fi":
        return None
    mask = np.ones(image.shape[:2], bool)
    for channel in np.moveaxis(np.atleast_3d(image), 2, 0):
        mask &= is_missing(channel)
        if not mask.any():
            return None
    return mask


def filled(weighted: Floats, weights: Floats) -> Floats:
    """A plane, given as its values times their weights from 0 to 1, with its gaps filled smoothly from their rims."""
    if weights.size == 1:
        return weighted / np.maximum(weights, 1e-30)
    # One known pixel among four is enough to make the coarser pixel known.
    coarse_weights = _halved(weights)
    gain = np.minimum(4, 1 / np.maximum(coarse_weights, 1e-30))
    coarse = filled(_halved(weighted) * gain, coarse_weights * gain)

    height, width = weights.shape
    box = (0, 0, width / 2, height / 2)
    guess = np.asarray(Image.fromarray(coarse).resize((width, height), Image.Resampling.BILINEAR, box))
    return np.asarray(weighted + (1 - weights) * guess, np.float32)


def _halved(plane: Floats) -> Floats:
    return np.asarray(Image.fromarray(plane).reduce(2))
