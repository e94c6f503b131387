"""Branches meet the ridges that they lead to. An edgelet has only two links, so grouping stops just short of a fork.

A bridge needs evidence: the two ridges touch, or faint edgelets lie all along it. Points here are x + iy.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from grouper.model import Complexes, Contour, Edgelets, Floats, Ints

# A tip reaches this many spacings beyond the widths of the two ridges.
REACH = 8.0
# A step to the side costs this many steps ahead, and a bridge turns by at most this many radians from its contour.
ASIDE = 2.5
SHARPEST = 1.1
# Within this many pixels of another end it turns half as much, so that lines which end side by side stay apart.
END = 10.0
# A tip's heading is taken over this many spacings.
HEADING = 5.0
# An edgelet is evidence for what lies within its half width and this many spacings: along it, and across it.
ALONG, ACROSS = 1.0, 0.3
NEAREST = 6
# A tip within this many spacings of the frame runs on to it.
FRAME = 1.5
# The most pixels between the points at which a contour can be met.
STEP = 1.0


class Tip(NamedTuple):
    """An open end of a contour: 0 for its first point, and -1 for its last."""

    contour: int
    end: int
    place: complex
    heading: complex
    reach: float


class _Scene:
    """The contours as closely spaced points, and the edgelets that may bear a bridge out."""

    def __init__(self, contours: list[Contour], edgelets: Edgelets) -> None:
        assert edgelets.width is not None
        self.lines = [_resampled(contour.points) for contour in contours]
        sizes = [len(line) for line in self.lines]
        self.points = np.concatenate(self.lines)
        self.owner = np.repeat(np.arange(len(sizes)), sizes)
        self._first = np.cumsum([0, *sizes])
        self._tree = KDTree(_xy(self.points))
        self._edgelets = KDTree(edgelets.xy)
        self._spacings, self._widths = edgelets.spacings, edgelets.width
        # Each scale is searched by itself, or fine edgelets would hide a broad ridge whose centre is further off.
        rows = [np.flatnonzero(self._spacings == spacing) for spacing in np.unique(self._spacings)]
        self._scales = [(own, KDTree(edgelets.xy[own])) for own in rows]
        self._size = np.array(edgelets.extent[2:])
        self._places, self._angles = edgelets.xy @ [1, 1j], edgelets.angle

    def tip(self, contour: int, end: int) -> Tip:
        """One end of a contour."""
        inward = self.lines[contour][:: -1 if end else 1]
        own = self._edgelets.query(_xy(inward[0]))[1]
        behind = inward[min(round(HEADING * self._spacings[own] / STEP), len(inward) - 1)]
        heading = np.sign(inward[0] - behind)
        reach = REACH * self._spacings[own] + self._widths[own]
        near = self._near(inward[:1])[0]
        touched = near[abs(self._places[near] - inward[0]) < reach + self._widths[near] / 2]
        return Tip(contour, end, inward[0], heading, reach + self._widths[touched].max(initial=0))

    def _near(self, points: Complexes) -> Ints:
        """For each point, a row of the few nearest edgelets of every scale."""
        ranks = range(1, NEAREST + 1)
        return np.hstack([own[tree.query(_xy(points), ranks[: tree.n])[1]] for own, tree in self._scales])

    def target(self, tip: Tip, without: list[int]) -> int | None:
        """The point that a tip leads to, if there is evidence for one. It is on none of the contours `without`."""
        near = np.array(self._tree.query_ball_point(_xy(tip.place), tip.reach), int)
        own_point = self._first[tip.contour + 1] - 1 if tip.end else self._first[tip.contour]
        just_behind = (self.owner[near] == tip.contour) & (abs(near - own_point) * STEP < 3 * tip.reach)
        near = near[~just_behind & ~np.isin(self.owner[near], without)]
        if not len(near):
            return None

        offset = (self.points[near] - tip.place) * tip.heading.conjugate()
        cost = np.hypot(offset.real, ASIDE * offset.imag)
        first, stop = self._first[self.owner[near]], self._first[self.owner[near] + 1]
        at_end = STEP * np.minimum(near - first, stop - near) < END
        ahead = abs(np.angle(offset)) < np.where(at_end, SHARPEST / 2, SHARPEST)
        if ahead.any():
            best = int(near[ahead][cost[ahead].argmin()])
            if self._borne_out(tip.place, self.points[best]):
                return best
        # A tip that lies on another ridge meets it in any direction.
        nearest = int(near[abs(offset).argmin()])
        own = self._edgelets.query(_xy(self.points[nearest]))[1]
        return nearest if abs(offset).min() < self._widths[own] / 2 + self._spacings[own] else None

    def exit(self, tip: Tip) -> complex | None:
        """Where a tip leaves the image, if it stops just short of the frame, as crests do."""
        heading, place = _xy(tip.heading), _xy(tip.place)
        to_frame = np.where(heading > 0, self._size - 0.5 - place, place + 0.5)
        distance = (to_frame / np.maximum(abs(heading), 1e-9)).min()
        own = self._edgelets.query(place)[1]
        return tip.place + distance * tip.heading if 0.01 < distance < FRAME * self._spacings[own] else None

    def _borne_out(self, start: complex, stop: complex) -> bool:
        """Whether all of a straight bridge lies on ridges, however faint."""
        path = np.linspace(start, stop, int(abs(stop - start) / STEP) + 2)
        near = self._near(path)
        offset = (path[:, None] - self._places[near]) * np.exp(-1j * self._angles[near])
        half, spacing = self._widths[near] / 2, self._spacings[near]
        covered = (abs(offset.real) < half + ALONG * spacing) & (abs(offset.imag) < half + ACROSS * spacing)
        return bool(covered.any(axis=1).all())


def meet(contours: list[Contour], edgelets: Edgelets) -> tuple[Contour, ...]:
    """The contours, each open end bridged to the ridge that it leads to."""
    scene = _Scene(contours, edgelets)
    met = list(contours)
    landings: list[list[tuple[int, complex]]] = [[] for _ in contours]
    for index, contour in enumerate(contours):
        if contour.closed or len(contour.points) < 3:
            continue
        for end in (0, -1):
            tip = scene.tip(index, end)
            # Two ends that face each other need only one bridge.
            joined = [other for other, place in landings[index] if abs(place - tip.place) < tip.reach / 3]
            target = scene.target(tip, joined)
            if target is not None:
                landings[scene.owner[target]].append((index, scene.points[target]))
                met[index] = _extended(met[index], end, scene.points[target], bridged=True)
            elif (leaving := scene.exit(tip)) is not None:
                met[index] = _extended(met[index], end, leaving, bridged=False)
    return tuple(met)


def _xy(points: Complexes | complex) -> Floats:
    return np.stack([np.asarray(points).real, np.asarray(points).imag], axis=-1)


def _resampled(points: Floats) -> Complexes:
    """Points on a polyline, at most `STEP` apart, from its first to its last."""
    corners = points @ [1, 1j]
    along = np.r_[0, abs(np.diff(corners)).cumsum()]
    return np.asarray(np.interp(np.linspace(0, along[-1], int(along[-1] / STEP) + 2), along, corners))


def _extended(contour: Contour, end: int, point: complex, bridged: bool) -> Contour:
    """A contour with one more step, from one end to a point."""
    if end == 0:
        return replace(contour, points=np.vstack([_xy(point), contour.points]), bridged=np.r_[bridged, contour.bridged])
    return replace(contour, points=np.vstack([contour.points, _xy(point)]), bridged=np.r_[contour.bridged, bridged])
