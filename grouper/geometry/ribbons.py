"""Ridges painted at their widths."""

import math

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from grouper.jit import kernel
from grouper.model import Contour, Contours, Floats

# A width is the median over this many points in a row, so that a fork or a speck makes no bulge.
SMOOTHING = 7
# A narrower line would fall between the centres of pixels.
LEAST_RADIUS = 0.71


def paint_ridges(found: Contours, image: np.ndarray) -> None:
    """Set the pixels that lie within half a ridge's own width of its centre line to 255."""
    grouped = found.edgelets.subset(found.labels > 0)
    assert grouped.width is not None
    tree = KDTree(grouped.xy)
    for contour in found.contours:
        widths = ndimage.median_filter(grouped.width[tree.query(contour.points)[1]], SMOOTHING, mode="mirror")
        radii = np.minimum(widths / 2, _room(contour, image.shape))
        _paint(image, np.ascontiguousarray(contour.points), np.maximum(radii, LEAST_RADIUS))


def _room(contour: Contour, shape: tuple[int, ...]) -> Floats:
    """How far each point is from a tip, along the contour. No disc may reach past one, unless it is on the frame."""
    along = np.r_[0, np.linalg.norm(np.diff(contour.points, axis=0), axis=1).cumsum()]
    room = np.full(len(along), np.inf)
    for (x, y), distance in ((contour.points[0], along), (contour.points[-1], along[-1] - along)):
        on_frame = min(x, y, shape[1] - 1 - x, shape[0] - 1 - y) < 2
        if not (contour.closed or on_frame):
            room = np.minimum(room, distance)
    return room


@kernel
def _paint(image: np.ndarray, points: Floats, radii: Floats) -> None:
    """Sweep a disc along each segment, with its radius going evenly from one end's to the other's."""
    height, width = image.shape
    for i in range(len(points) - 1):
        x, y = points[i, 0], points[i, 1]
        dx, dy = points[i + 1, 0] - x, points[i + 1, 1] - y
        reach = max(radii[i], radii[i + 1]) + math.hypot(dx, dy)
        for row in range(max(int(y - reach), 0), min(int(y + reach) + 1, height)):
            for column in range(max(int(x - reach), 0), min(int(x + reach) + 1, width)):
                share = ((column - x) * dx + (row - y) * dy) / (dx * dx + dy * dy + 1e-12)
                share = min(max(share, 0.0), 1.0)
                radius = radii[i] + share * (radii[i + 1] - radii[i])
                if (column - x - share * dx) ** 2 + (row - y - share * dy) ** 2 <= radius**2:
                    image[row, column] = 255
