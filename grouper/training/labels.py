"""A user's masks or scribbles: the check that they can teach something, and the size of what they show."""

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image
from scipy import ndimage
from skimage.measure import label

from grouper.errors import GrouperError
from grouper.model import Ints
from grouper.model.arrays import as_array

UNMARKED, GROUND, TARGET = 0, 1, 2
"""The values in a picture of scribbles."""


def checked_labels(labels: ArrayLike, shape: tuple[int, ...], *, scribbles: bool) -> Ints:
    """The labels of an image of this shape, as whole numbers."""
    values = as_array(labels, "the labels")
    if values.ndim != 2 or values.dtype.kind not in "biuf":
        raise GrouperError(f"the labels must be numbers of shape (height, width), not {values.dtype} {values.shape}")
    if values.shape != shape[:2]:
        sizes = "{1} x {0} pixels, but their image is {3} x {2}".format(*values.shape, *shape)
        raise GrouperError(f"the labels are {sizes}")
    if not np.isfinite(values).all() or values.min() < 0 or (values % 1).any():
        raise GrouperError("the labels must be whole numbers from 0 up")
    if not values.any():
        raise GrouperError("the labels are empty: every pixel is 0")
    if scribbles and values.max() > TARGET:
        raise GrouperError(f"scribbles are 0 for unmarked, 1 for ground and 2 for the target, not {values.max():g}")
    if values.min() == values.max() and not scribbles:
        raise GrouperError(f"the labels mark nothing: every pixel is {values.max():g}")
    return (values > 127 if _is_soft_mask(values) else values).astype(np.int64)


def _is_soft_mask(values: np.ndarray) -> bool:
    """Whether a picture is black and white, with the greys that smoothing or JPEG leave along its outlines."""
    if values.dtype != np.uint8 or len(np.unique(values)) <= 16:
        return False
    marked = values[values > 32]
    return bool((marked > 223).sum() > 0.4 * len(marked))


def typical_half_width(labels: Ints) -> float:
    """The median, over the objects, of the greatest distance from inside one to its rim."""
    objects = label(labels)
    interior = (objects > 0) & (ndimage.minimum_filter(objects, 3) == ndimage.maximum_filter(objects, 3))
    if not interior.any() or interior.all():
        return 1.0
    deepest = np.zeros(objects.max() + 1)
    np.maximum.at(deepest, objects, ndimage.distance_transform_edt(interior))
    return float(np.median(deepest[1:])) + 0.5


def is_drawing(labels: Ints) -> bool:
    """Whether labels are thin lines, and not filled regions."""
    drawn = labels > 0
    return bool(ndimage.minimum_filter(drawn, 5).sum() <= 0.05 * drawn.sum())


def reduced(labels: Ints, shape: tuple[int, ...]) -> Ints:
    """Labels at a smaller size, in which thin lines stay unbroken."""
    if labels.shape == shape:
        return labels
    small = np.array(Image.fromarray(labels.astype(np.int32)).resize((shape[1], shape[0]), Image.Resampling.NEAREST))
    if is_drawing(labels):
        rows, columns = np.nonzero(labels)
        small[rows * shape[0] // labels.shape[0], columns * shape[1] // labels.shape[1]] = labels[rows, columns]
    return small
