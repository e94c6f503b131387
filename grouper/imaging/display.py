"""Images of any depth, at a size and in a range fit to show."""

import numpy as np

from grouper.imaging.intensity import normalised
from grouper.model import Floats


def levels(image: np.ndarray, side: int) -> Floats:
    """The image with no side longer than `side`, as (height, width, 1 or 3) values from 0 to 1. A blank is white."""
    planes = normalised(image, scale=-(-max(image.shape[:2]) // side))
    if not planes.any():
        planes += 1
    return np.moveaxis(planes, 0, 2).clip(0, 1)
