"""The part of an image that a mask covers, on a transparent ground."""

from typing import Any

import numpy as np

from grouper.errors import GrouperError
from grouper.geometry.rasters import contour_mask, object_mask, region_mask
from grouper.imaging.display import levels
from grouper.model import Contours, Objects, Segmentation
from grouper.model.arrays import as_array


def contours(found: Contours, image: Any) -> np.ndarray:
    """What the most salient closed contour encloses, or all ridges."""
    return _cut(image, contour_mask(found))


def regions(found: Segmentation, image: Any) -> np.ndarray:
    """The front region."""
    return _cut(image, region_mask(found))


def objects(found: Objects, image: Any) -> np.ndarray:
    """Every object."""
    return _cut(image, object_mask(found))


def _cut(image: Any, mask: np.ndarray) -> np.ndarray:
    """Red, green, blue and alpha in 8 bits. The rest of the image is erased, so that nobody can bring it back."""
    if image is None:
        raise GrouperError("a cutout needs the image that the groups were found in")
    pixels = np.atleast_3d(as_array(image, "the image"))
    if pixels.shape[:2] != mask.shape:
        raise GrouperError(f"the image has shape {pixels.shape[:2]}, but the groups were found in one of {mask.shape}")
    if pixels.dtype != np.uint8 or pixels.shape[2] not in (1, 3):
        shown = levels(pixels, max(mask.shape))
        shown *= 255
        pixels = np.rint(shown, out=shown).astype(np.uint8)
    cutout = np.empty((*mask.shape, 4), np.uint8)
    np.multiply(pixels, mask[..., None] > 0, out=cutout[..., :3])
    cutout[..., 3] = mask
    return cutout
