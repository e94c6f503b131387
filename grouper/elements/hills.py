"""The network's maps of separate objects, cut into hills: one for each peak of depth."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from grouper.elements.basins import basins, seams
from grouper.model import Floats, Ints
from grouper.model.arrays import pieces
from grouper.model.objects import LIKELY

# A pixel that is less likely than this to be inside an object is ground.
INSIDE = 0.55
# The log odds that two hills are one object: to start with, for a pass as high as their summits, and for a sure wall.
EVEN, BY_PASS, BY_WALL = 0.7, 3.0, -6.0


class Maps(NamedTuple):
    """For each pixel, from 0 to 1: whether it is inside an object, how deep it lies there, and whether on a rim."""

    inside: Floats
    depth: Floats
    wall: Floats


class Hills:
    """The hills of some maps, and what the seams between them say.

    Attributes
    ----------
    labels : (height, width)
        The number of the peak that each pixel climbs to, from the top left. Ground is 0.
    pairs, together : (m, 2), (m,)
        Hills that touch, numbered from 0, and how likely the two are one object.
    """

    def __init__(self, maps: Maps) -> None:
        self.maps = maps
        self.labels = _climbed(maps)
        self.count = int(self.labels.max())
        self._seams = seams(self.labels)
        self._seam_length = np.bincount(self._seams.seam)
        self._wall = np.bincount(self._seams.seam, maps.wall.take(self._seams.cells).max(axis=0)) / self._seam_length
        touching = self._seams.pairs[:, 0] > 0
        self.pairs = self._seams.pairs[touching] - 1
        log_odds = EVEN + BY_PASS * self._pass_heights()[touching] + BY_WALL * self._wall[touching]
        self.together = 1 / (1 + np.exp(-log_odds))

    def _pass_heights(self) -> Floats:
        """For each seam, its highest point over the lower of the two summits."""
        inside = self.labels > 0
        summits = np.zeros(self.count + 1, np.float32)
        np.maximum.at(summits, self.labels[inside], self.maps.depth[inside])
        passes = np.zeros(len(self._seams.pairs), np.float32)
        np.maximum.at(passes, self._seams.seam, self.maps.depth.take(self._seams.cells).min(axis=0))
        return np.asarray(passes / (summits[self._seams.pairs].min(axis=1) + 1e-9))

    @cached_property
    def piece(self) -> Ints:
        """For the ground and then each hill, the number of its likely object, from 1."""
        first, second = self.pairs[self.together >= LIKELY].T
        return np.r_[0, pieces(self.count, first, second) + 1]

    @cached_property
    def crispness(self) -> Floats:
        """For the ground and then each likely object, the mean of `wall` along its rim.

        It is about 0.7 where the network sees an object well, and falls when the object is too large for it.
        """
        sides = self.piece[self._seams.pairs]
        length = self._seam_length * (sides[:, 0] != sides[:, 1])
        count = self.piece.max() + 1
        walled = np.bincount(sides.ravel(), (length * self._wall).repeat(2), count)
        crispness = walled / np.maximum(np.bincount(sides.ravel(), length.repeat(2), count), 1)
        crispness[0] = 0
        return np.asarray(crispness)


def _climbed(maps: Maps) -> Ints:
    inside = maps.inside > INSIDE
    # Ground lies below every hill, so that no climb leads across it.
    peak = basins(np.where(inside, -maps.depth, np.float32(1)))[inside]
    used = np.bincount(peak) > 0
    labels = np.zeros(inside.shape, np.int32)
    labels[inside] = used.cumsum()[peak]
    return labels
