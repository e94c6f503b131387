"""What a user's masks or scribbles teach: the maps that the network should give for each preset."""

import numpy as np
from scipy import ndimage
from skimage.measure import label
from skimage.morphology import skeletonize
from skimage.segmentation import expand_labels

from grouper.imaging.network import evidence
from grouper.training.labels import GROUND, TARGET, UNMARKED, is_drawing
from grouper.training.targets import Maps, boundary_of, cell_maps, drawn_lines, ridge_maps

_AGREEMENT = 0.8  # The share of the scribbles on an object that must agree for it to count as labelled.
_SURROUND = 4  # The pixels on each side of a target that are taken for ground.


def _widened(mask: np.ndarray) -> np.ndarray:
    return ndimage.maximum_filter(mask, 2 * _SURROUND + 1)


def _known(labelled: np.ndarray, found: np.ndarray) -> np.ndarray:
    """Weights: 1 where there are labels, and a little on other pixels where the shipped model has `found` nothing."""
    likely_ground = ~labelled & ~_widened(found)
    slight = min(0.3 * labelled.sum() / max(likely_ground.sum(), 1), 0.3)
    return labelled + np.float32(slight) * likely_ground


def cells_from_masks(planes: np.ndarray, labels: np.ndarray) -> Maps:
    """Each connected patch of one value is an object."""
    return cell_maps(label(labels))


def cells_from_scribbles(planes: np.ndarray, marks: np.ndarray, found: np.ndarray) -> Maps:
    """Scribbles have no outlines, so they borrow those of the objects already `found`, where the two agree."""

    def share(pixels: np.ndarray, numbers: np.ndarray) -> np.ndarray:
        """For each object, the share of its scribbled pixels that are among `pixels`."""
        scribbled = np.bincount(numbers[marks != UNMARKED], minlength=found.max() + 1)
        shares = np.bincount(numbers[pixels], minlength=len(scribbled)) / np.maximum(scribbled, 1)
        shares[0] = 0
        return shares

    zones = expand_labels(found, _SURROUND)
    is_fitting = share(marks == np.where(found > 0, TARGET, GROUND), zones) >= _AGREEMENT
    is_target = is_fitting & (share(marks == TARGET, found) >= _AGREEMENT)
    is_ground = share(marks == GROUND, found) >= _AGREEMENT
    maps = cell_maps(np.where(is_target[found], found, 0))

    missed = (marks == TARGET) & ~is_target[zones]
    maps["inside"][missed] = 1
    maps["depth"][missed] = 0.6  # About the mean depth along a stroke through an object.
    labelled = (marks != UNMARKED) | (is_target | is_ground)[zones]
    return maps | {"known": _known(labelled, found > 0)}


def ridges_from_masks(planes: np.ndarray, labels: np.ndarray) -> Maps:
    """The ridges of one image are all darker, or all brighter, than what lies beside them."""
    mask = labels > 0
    beside = _widened(mask) & ~mask
    dark = mask.any() and beside.any() and planes[:, mask].mean() < planes[:, beside].mean()
    return ridge_maps(mask, dark=bool(dark))


def _known_along_lines(marks: np.ndarray, found: np.ndarray) -> Maps:
    return {"known": _known((marks == GROUND) | _widened(marks == TARGET), found > 0)}


def ridges_from_scribbles(planes: np.ndarray, marks: np.ndarray, found: np.ndarray) -> Maps:
    """Strokes follow the ridges but do not show their widths, which stay the shipped model's."""
    width = evidence(planes, ["ridge_width"])["ridge_width"]
    return (
        ridges_from_masks(planes, marks == TARGET) | {"ridge_width": np.log(width)} | _known_along_lines(marks, found)
    )


def _contour_maps(planes: np.ndarray, boundary: np.ndarray) -> Maps:
    """Labels do not say which side is nearer, so that stays as the shipped model has it."""
    front = evidence(planes, ["front_x", "front_y"])
    gain = boundary / np.maximum(np.hypot(*front.values()), 1)
    return {"boundary": boundary, "edge": boundary} | {name: gain * part for name, part in front.items()}


def contours_from_masks(planes: np.ndarray, labels: np.ndarray) -> Maps:
    """Thin lines are the contours themselves; filled regions have them as borders."""
    boundary = drawn_lines(skeletonize(labels > 0)) if is_drawing(labels) else boundary_of([labels])
    return _contour_maps(planes, boundary)


def contours_from_scribbles(planes: np.ndarray, marks: np.ndarray, found: np.ndarray) -> Maps:
    """Strokes follow the contours."""
    return _contour_maps(planes, drawn_lines(skeletonize(marks == TARGET))) | _known_along_lines(marks, found)
