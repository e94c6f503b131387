"""From a map of probabilities to evenly spaced, sub-pixel points along its crests."""

from typing import NamedTuple

import numpy as np

from grouper.elements.walking import walk
from grouper.imaging.planes import blur
from grouper.model import Bools, Floats, Ints

SMOOTHING = 0.8
# A crest must fall away by this share of its height within a pixel, which the rounding noise on a plateau does not.
FLATTEST = 1e-3
# The greatest squared slope along a crest, over its height times its curvature. At a line's end this is 0.6.
STEEPEST = 1.5
# A tip is fading out if it has less than this share of its neighbour's height.
FADING = 0.9


class Crests(NamedTuple):
    """Points `SPACING` apart. Each unbroken stretch is a chain, whose points are consecutive and face one way.

    Attributes
    ----------
    xy : (n, 2)
    tangent : (n, 2)
        Unit vectors.
    strength : (n,)
        The map's height.
    chain : (n,)
        The chain's number, which never falls from one point to the next.
    """

    xy: Floats
    tangent: Floats
    strength: Floats
    chain: Ints

    @property
    def angle(self) -> Floats:
        """The tangent, in radians from +x toward +y."""
        return np.arctan2(self.tangent[:, 1], self.tangent[:, 0])

    @property
    def normal(self) -> Floats:
        """Unit vectors at `angle` + 90 degrees."""
        return np.c_[-self.tangent[:, 1], self.tangent[:, 0]]

    def subset(self, chosen: Bools) -> Crests:
        """The points that a mask picks."""
        return Crests(self.xy[chosen], self.tangent[chosen], self.strength[chosen], self.chain[chosen])


def find_crests(heights: Floats, least: float, smoothing: float = SMOOTHING) -> Crests:
    """The crests of a (height, width) map that rise above `least`.

    They are located on a copy that is blurred by `smoothing` pixels. A broad crest needs about half its own sigma.
    """
    return evenly_spaced(*crest_pixels(heights, least, smoothing), heights.shape)[0]


def evenly_spaced(xy: Floats, tangent: Floats, strength: Floats, shape: tuple[int, ...]) -> tuple[Crests, Ints]:
    """The crests through the `crest_pixels` of a map of this shape, and the pixel that each point came from."""
    points, source, chain = walk(xy, tangent, strength, shape)
    return Crests(points[:, :2], points[:, 2:], strength[source], chain), source


def with_steady_tips(crests: Crests) -> Crests:
    """A crest fades out in a round cap, which has no direction. So each end of a chain takes its neighbour's."""
    chain, tangent = crests.chain, crests.tangent.copy()
    is_inner = (np.diff(chain, prepend=-1) == 0) & (np.diff(chain, append=-1) == 0)
    inner = np.flatnonzero(is_inner)
    for side in (-1, 1):
        beside_tip = inner[~is_inner[inner + side]]
        is_fading = crests.strength[beside_tip + side] < FADING * crests.strength[beside_tip]
        tangent[beside_tip[is_fading] + side] = crests.tangent[beside_tip[is_fading]]
    return crests._replace(tangent=tangent)


def crest_pixels(heights: Floats, least: float, smoothing: float = SMOOTHING) -> tuple[Floats, Floats, Floats]:
    """The position, tangent and height of the crest in each pixel that has one.

    A pixel has one if it is a maximum along the image axis that is nearer to the crest's normal. A parabola along
    that axis gives the position (Devernay's method).
    """
    smooth = blur(np.ascontiguousarray(heights[None], np.float32), smoothing)[0]
    y, x = _axis_maxima(smooth, least / 4)
    tangent = _tangents(smooth, y, x)
    dx = (abs(tangent[:, 1]) > abs(tangent[:, 0])).astype(np.int64)
    dy = 1 - dx

    before, here, after = (smooth[y + step * dy, x + step * dx].astype(float) for step in (-1, 0, 1))
    strength = np.max([heights[y + step * dy, x + step * dx] for step in (-1, 0, 1)], axis=0).astype(float)
    bend = before - 2 * here + after
    kept = (here > before) & (here >= after) & (bend < -FLATTEST * here) & (strength > least)
    # The outer flank of a curved crest has maxima too, but there the map falls steeply along the supposed tangent.
    slope = (smooth[y + dx, x + dy] - smooth[y - dx, x - dy]) / 2
    kept &= slope**2 < -STEEPEST * here * bend

    shift = 0.5 * (before - after)[kept] / bend[kept]
    xy = np.c_[x[kept] + shift * dx[kept], y[kept] + shift * dy[kept]]
    return xy, tangent[kept], strength[kept]


def _axis_maxima(smooth: Floats, least: float) -> tuple[Ints, Ints]:
    """The rows and columns of the inner pixels that are maxima along a row or a column."""
    here = smooth[1:-1, 1:-1]
    in_row = (here > smooth[1:-1, :-2]) & (here >= smooth[1:-1, 2:])
    in_column = (here > smooth[:-2, 1:-1]) & (here >= smooth[2:, 1:-1])
    y, x = np.nonzero((in_row | in_column) & (here > least))
    return y + 1, x + 1


def _tangents(smooth: Floats, y: Ints, x: Ints) -> Floats:
    """The direction in which the map curves down least: the eigenvector of the Hessian's greater eigenvalue."""
    xx_less_yy = smooth[y, x - 1] + smooth[y, x + 1] - smooth[y - 1, x] - smooth[y + 1, x]
    mixed = (smooth[y + 1, x + 1] + smooth[y - 1, x - 1] - smooth[y + 1, x - 1] - smooth[y - 1, x + 1]) / 4
    angle = np.arctan2(2 * mixed, xx_less_yy, dtype=float) / 2
    return np.c_[np.cos(angle), np.sin(angle)]


def sample(planes: Floats, xy: Floats) -> Floats:
    """Bilinear values of (..., height, width) planes at n points, as (..., n). The border is repeated outward."""
    height, width = planes.shape[-2:]
    x, y = xy[:, 0].clip(0, width - 1), xy[:, 1].clip(0, height - 1)
    left, top = x.astype(np.int64), y.astype(np.int64)
    right, bottom = np.minimum(left + 1, width - 1), np.minimum(top + 1, height - 1)
    across, down = x - left, y - top
    upper = (1 - across) * planes[..., top, left] + across * planes[..., top, right]
    lower = (1 - across) * planes[..., bottom, left] + across * planes[..., bottom, right]
    return np.asarray((1 - down) * upper + down * lower)


def along_chains(values: Floats, chain: Ints, reach: int) -> Floats:
    """The mean of (..., n) values over each point and up to `reach` others each way on its chain."""
    place = np.arange(len(chain))
    first = np.maximum(place - reach, np.searchsorted(chain, chain))
    stop = np.minimum(place + reach + 1, np.searchsorted(chain, chain, side="right"))
    totals = np.cumulative_sum(values, axis=-1, dtype=float, include_initial=True)
    return np.asarray((totals[..., stop] - totals[..., first]) / (stop - first))
