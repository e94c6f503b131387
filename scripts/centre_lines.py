"""Score traced ridges against the masks that people drew."""

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree
from skimage.morphology import skeletonize

from grouper.evaluation.totals import boundary_figures

# A point is right within this many pixels of the other side's line, or within the true half width if that is more.
TOLERANCE = 3


class CentreLines:
    """The centre lines of a mask. Nothing is scored outside the `field`."""

    def __init__(self, mask: np.ndarray, field: np.ndarray | None = None) -> None:
        line = skeletonize(mask)
        self._tree = KDTree(np.argwhere(line))
        self._tolerance = np.maximum(TOLERANCE, ndimage.distance_transform_edt(mask)[line])
        self._field = np.ones_like(mask) if field is None else field

    def counts(self, lines: np.ndarray) -> np.ndarray:
        """For a picture of thin lines: how many of its points are right, of how many; and the same of the true ones."""
        found = np.argwhere((lines > 0) & self._field)
        if not (len(found) and self._tree.n):
            return np.array([0, len(found), 0, self._tree.n])
        distance, nearest = self._tree.query(found)
        right = distance <= self._tolerance[nearest]
        recalled = KDTree(found).query(self._tree.data)[0] <= self._tolerance
        return np.array([right.sum(), len(found), recalled.sum(), self._tree.n])


def f_measure(counts: list[np.ndarray]) -> float:
    """The F measure of many pictures together."""
    return float(boundary_figures(np.sum(counts, axis=0))["f"])
