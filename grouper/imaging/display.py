"""Images of any depth, at a size and in a range fit to use."""

import numpy as np
from PIL import Image

from grouper.model import Floats


def single(channel: np.ndarray, least: float, most: float) -> Floats:
    """A channel as float32. Wider types are first brought from `least` and `most` to 0 and 1, to keep their detail."""
    if channel.itemsize > 2:
        channel = (channel.astype(np.float64) - least) / ((most - least) or 1)
    return channel.astype(np.float32)


def levels(image: np.ndarray, side: int) -> Floats:
    """The image with no side longer than `side`, as (height, width, 1 or 3) values from 0 to 1."""
    shrink = -(-max(image.shape[:2]) // side)
    channels = np.moveaxis(np.atleast_3d(image), 2, 0)
    least, most = float(image.min()), float(image.max())
    small = np.dstack([np.asarray(Image.fromarray(single(c, least, most)).reduce(shrink)) for c in channels])
    low, high = np.quantile(small[::2, ::2], [0.001, 0.999])
    if high <= low:
        low, high = small.min(), small.max()
    return np.asarray(np.clip((small - low) / (high - low), 0, 1) if high > low else np.ones_like(small), np.float32)
