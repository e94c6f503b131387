"""Position, size and shape of every region of a label image at once, in time linear in the pixels."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from grouper.model import Bools, Floats, Ints

# An image is worked through in bands of about this many pixels, which bounds the memory.
BAND = 4_000_000
# The steps, in rows and columns, along which a perimeter's crossings are counted: from 0 to 135 degrees.
STEPS = ((0, 1), (1, 1), (1, 0), (1, -1))


class Pixels(NamedTuple):
    """Some pixels, each with its group from 0."""

    group: Ints
    rows: Ints
    columns: Ints


class Moments(NamedTuple):
    """For each shape its area, its centre as x and y, and the 2 x 2 covariance of x and y. All are in pixels."""

    area: Floats
    centre: Floats
    covariance: Floats

    def ellipses(self, width: float, height: float) -> tuple[Floats, Floats, Floats]:
        """The two axes of the ellipse with the same moments, and the longer one's angle, for pixels of this size."""
        xx = self.covariance[:, 0, 0] * width**2
        yy = self.covariance[:, 1, 1] * height**2
        xy = self.covariance[:, 0, 1] * width * height
        gap = np.hypot(xx - yy, 2 * xy)
        major = np.sqrt(8 * (xx + yy + gap))
        minor = np.sqrt(8 * np.maximum(xx + yy - gap, 0))
        return major, minor, np.arctan2(2 * xy, xx - yy) / 2


def labelled_pixels(labels: Ints) -> Iterator[Pixels]:
    """The pixels that are not 0, band by band."""
    for top, bottom in _bands(labels):
        band = labels[top:bottom]
        rows, columns = np.nonzero(band)
        yield Pixels(band[rows, columns].astype(np.intp) - 1, rows + top, columns)


def moments(labels: Ints, count: int) -> Moments:
    """The moments of the labels from 1 to `count`."""
    sums = np.zeros((6, count))
    for group, rows, columns in labelled_pixels(labels):
        x, y = columns.astype(float), rows.astype(float)
        for total, values in zip(sums, (None, x, y, x * x, x * y, y * y), strict=True):
            total += np.bincount(group, values, count)
    return from_sums(sums)


def from_sums(sums: Floats) -> Moments:
    """The moments of shapes whose integrals of 1, x, y, xx, xy and yy are the rows of `sums`."""
    area = sums[0]
    x, y, xx, xy, yy = sums[1:] / np.where(area == 0, 1, area)
    covariance = np.array([[xx - x * x, xy - x * y], [xy - x * y, yy - y * y]])
    return Moments(np.abs(area), np.c_[x, y], np.moveaxis(covariance, 2, 0))


def perimeters(labels: Ints, count: int, width: float, height: float) -> Floats:
    """Each label's perimeter, holes included, for pixels of this size.

    By Crofton's formula it is half the integral, over all lines, of how often the line crosses the outline.
    """
    angles = np.array([np.arctan2(down * height, across * width) for down, across in STEPS])
    round_once = np.r_[angles[-1] - np.pi, angles, np.pi]
    shares = (round_once[2:] - round_once[:-2]) / 2
    total = np.zeros(count)
    for (down, across), share in zip(STEPS, shares, strict=True):
        line_spacing = width * height / np.hypot(down * height, across * width)
        # A line leaves a region as often as it enters, so this is half of the crossings.
        total += share * line_spacing * _exits(labels, count, down, across)
    return total


def on_frame(labels: Ints, count: int) -> Bools:
    """Which labels have a pixel in the outermost row or column."""
    rim = np.r_[labels[0], labels[-1], labels[:, 0], labels[:, -1]]
    return np.bincount(rim, minlength=count + 1)[1:] > 0


def _exits(labels: Ints, count: int, down: int, across: int) -> Ints:
    """For each label, how many of its pixels have something else one step on."""
    exits = np.zeros(count + 1, np.int64)
    width = labels.shape[1]
    for top, bottom in _bands(labels):
        band = labels[top:bottom]
        padded = np.pad(labels[top : bottom + 1], ((0, 1), (1, 1)))
        onward = padded[down : down + len(band), 1 + across : 1 + across + width]
        exits += np.bincount(band[band != onward], minlength=count + 1)
    return exits[1:]


def _bands(labels: Ints) -> list[tuple[int, int]]:
    height, width = labels.shape
    rows = max(BAND // width, 1)
    return [(top, min(top + rows, height)) for top in range(0, height, rows)]
