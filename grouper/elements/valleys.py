"""The floors of thin dark lines: where they are, what the ridge cue knows of them, and how wide they are."""

from functools import cached_property

import numpy as np

from grouper.elements import cue
from grouper.elements.edges import WEAKEST, crests, point_grid, probe
from grouper.elements.spacing import space_evenly
from grouper.imaging.planes import blur, halve
from grouper.jit import kernel
from grouper.model import Floats, Ints

SIGMAS = (1.0, 1.7, 2.9, 5.0)
# A clean image counts as having this much grain, as a share of its range.
LEAST_GRAIN = 0.004
# Widths are looked for this far to either side, in steps of half a cell.
PROFILE = np.arange(-14, 14.1, 0.5)


def blocks(rows: np.ndarray) -> list[np.ndarray]:
    """At least one part of `rows`, each so small that what is worked out for it stays in the processor's cache."""
    return np.array_split(rows, 1 + len(rows) // 8192)


class Valleys:
    """The valleys of one (1, height, width) plane with a range of about 1.

    `points` are evenly spaced edgelets, as in `edges`. Depths are in units of `grain`, by default the plane's own.
    """

    def __init__(self, plane: Floats, grain: float | None = None) -> None:
        smooth = [blur(plane, sigma) for sigma in SIGMAS]
        grain = grain or float(np.median(abs(smooth[0][:, ::2, ::2] - smooth[2][:, ::2, ::2]))) + LEAST_GRAIN
        for level in smooth:
            level /= grain
        self._smooth, self._plane, self.shape = smooth, plane, plane.shape[1:]
        field = np.zeros((3, *plane.shape[1:]), np.float32)
        for level, sigma in zip(self._smooth, SIGMAS, strict=True):
            _add_curvature(level[0], np.float32(sigma), field)
        # The direction is pooled over scales and neighbours, since grain turns each one's own.
        field[:1], field[1:] = blur(field[:1], 0.7) * np.float32(3 * WEAKEST), blur(field[1:], 1.5)
        field[1:] *= field[0] / np.sqrt(field[1] ** 2 + field[2] ** 2 + np.float32(1e-24))
        self._field = field
        points = crests(self._field)
        self.points: Floats
        self._chain: Ints
        self.points, self._chain = space_evenly(points, point_grid(points, *plane.shape[1:]))

    @cached_property
    def _surroundings(self) -> tuple[list[Floats], list[tuple[Floats, Floats]]]:
        """What each point's chain is like, and the pyramids of the field and of the ground."""
        levels = [(self._field, self._smooth[-1])]
        for _ in range(cue.LEVELS):
            levels.append((halve(levels[-1][0]), halve(levels[-1][1])))
        return cue.along_chain(self.points, self._chain), levels[1:]

    def features(self, chosen: Ints | slice = slice(None)) -> Floats:
        """The ridge cue's inputs, with a column for each chosen point."""
        points, (chains, levels) = self.points[chosen], self._surroundings
        rows = [row[chosen] for row in chains]
        for plane, sigma in zip(self._smooth, SIGMAS, strict=True):
            aside, ahead = np.meshgrid(np.array([-1.8, 0, 1.8]) * sigma, np.array([-2, -1, 0, 1, 2]) * (sigma + 2))
            left, floor, right = probe(plane, points, aside, ahead).reshape(5, 3, len(points)).swapaxes(0, 1)
            left, right = left - floor, right - floor
            depth = np.minimum(left, right)
            banks = left.mean(axis=0), right.mean(axis=0)
            pairs = (left[2], right[2]), banks, (depth[1], depth[3]), (depth[0], depth[4])
            rows += [np.arcsinh(pick(*pair)) for pair in pairs for pick in (np.minimum, np.maximum)]
        floor = probe(self._smooth[0], points, 0)[0, 0]
        for level, (field, ground) in enumerate(levels, 1):
            sides = probe(ground, points, (-2, 2), shrink=0.5**level)[:, 0] - floor
            rows += [*cue.energies(field, points, level), np.arcsinh(sides.min(axis=0)), np.arcsinh(sides.max(axis=0))]
        return np.array(rows, np.float32)

    def widths(self, points: Floats) -> Floats:
        """The full width at half depth of the valley at each point."""
        return np.concatenate([self._widths(block) for block in blocks(points)])

    def _widths(self, points: Floats) -> Floats:
        aside, ahead = np.meshgrid(PROFILE, (-1.5, 0, 1.5))
        profile = probe(self._plane, points, aside, ahead).reshape(3, len(PROFILE), len(points)).mean(axis=0)
        middle, each, width = len(PROFILE) // 2, np.arange(len(points)), np.zeros(len(points))
        for side in (profile[middle:], profile[middle::-1]):
            rise = side - side[0]
            # The bank is where the rise over the distance's fourth root is greatest, and so short of the next line.
            top = 1 + (rise[1:] / PROFILE[middle + 1 :, None] ** 0.25).argmax(axis=0)
            half = np.maximum(rise[np.minimum(top + 1, middle), each], rise[top, each]).clip(1e-9) / 2
            past = np.maximum((rise >= half).argmax(axis=0), 1)
            below, above = rise[past - 1, each], rise[past, each]
            width += (past - 1 + ((half - below) / np.maximum(above - below, 1e-9)).clip(0, 1)) / 2
        return width


@kernel
def _add_curvature(plane: Floats, sigma: np.float32, field: Floats) -> None:
    """Keep the greater of `field[0]` and this scale's depth, and add its doubled direction to `field[1:]`.

    The depth is the Hessian's greater eigenvalue, less a part of the slope, which is what a step has beside it.
    """
    height, width = plane.shape
    half, gain = np.float32(0.5), sigma * np.sqrt(sigma)
    for y in range(height):
        above, row, below = plane[max(y - 1, 0)], plane[y], plane[min(y + 1, height - 1)]
        for x in range(1, width - 1):
            xx, yy = row[x - 1] + row[x + 1] - row[x] - row[x], above[x] + below[x] - row[x] - row[x]
            cosine, sine = xx - yy, half * (below[x + 1] - below[x - 1] - above[x + 1] + above[x - 1])
            dx, dy = half * (row[x + 1] - row[x - 1]), half * (below[x] - above[x])
            gap, slope = np.sqrt(cosine * cosine + sine * sine), np.sqrt(dx * dx + dy * dy)
            depth = max(gain * half * (xx + yy + gap - slope / sigma), np.float32(0))
            field[0, y, x] = max(field[0, y, x], depth)
            field[1, y, x] += gain * depth * cosine
            field[2, y, x] += gain * depth * sine
