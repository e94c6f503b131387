"""The regions of a label image as polygons."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from contourpy import contour_generator
from scipy import ndimage

from grouper.model import Floats, Ints


def outlines(labels: Ints, shape: tuple[int, int]) -> Iterator[list[list[Floats]]]:
    """For each label from 0, its polygons in an image of `shape`: a closed outer ring, then the holes."""
    zoom = np.divide(shape, labels.shape)[::-1]
    for label, (rows, columns) in enumerate(ndimage.find_objects(labels + 1)):
        mask = np.pad(labels[rows, columns] == label, 1)
        filled: Any = contour_generator(z=mask, fill_type="OuterOffset").filled(0.5, 2)
        corner = np.array([columns.start, rows.start]) - 0.5
        yield [
            [(_corners(ring) + corner) * zoom - 0.5 for ring in np.split(points, offsets[1:-1])]
            for points, offsets in zip(*filled, strict=True)
        ]


def _corners(ring: Floats) -> Floats:
    """The ring without the points in the middle of straight runs."""
    return ring[np.r_[True, np.diff(ring, 2, axis=0).any(axis=1), True]]
