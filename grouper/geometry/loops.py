"""Closed polylines that enclose their true area. A ring repeats its first point at the end."""

import numpy as np
lazy import shapely

from grouper.geometry.polygons import integrals
from grouper.model import Bools, Floats


def untangled(ring: Floats, bridged: Bools) -> tuple[Floats, Bools]:
    """A ring through the same points that does not cross itself and turns from +x toward +y; and its bridges.

    Where two segments cross, the stretch between them is reversed. That shortens the ring, so it comes to an end.
    """
    ring, bridged = ring.copy(), bridged.copy()
    while crossing := _crossing(ring):
        first, second = crossing
        ring[first + 1 : second + 1] = ring[second:first:-1].copy()
        bridged[first + 1 : second] = bridged[first + 1 : second][::-1].copy()
        bridged[[first, second]] = bridged[first] | bridged[second]
    if integrals(ring - ring[0])[0] < 0:
        return ring[::-1].copy(), bridged[::-1].copy()
    return ring, bridged


def _crossing(ring: Floats) -> tuple[int, int] | None:
    """The numbers, in order, of two segments that cross."""
    if shapely.is_simple(shapely.linestrings(ring)):
        return None
    segments = shapely.linestrings(np.stack([ring[:-1], ring[1:]], axis=1))
    pairs = shapely.STRtree(segments).query(segments, predicate="crosses")
    return (int(pairs[:, 0].min()), int(pairs[:, 0].max())) if pairs.size else None


def unshrunk(ring: Floats) -> Floats:
    """A ring of evenly spaced points on a curve, moved outward by as much as its chords cut off.

    A chord of length s on a curvature k lies s^2 k / 12 inside the curve on average, and s^2 k is the points' second
    difference.
    """
    points = ring[:-1]
    steps = np.diff(ring, axis=0)
    lengths = np.linalg.norm(steps, axis=1, keepdims=True)
    headings = steps / np.maximum(lengths, 1e-12)
    second_difference = (headings - np.roll(headings, 1, axis=0)) * np.minimum(lengths, np.roll(lengths, 1, axis=0))
    moved = points - second_difference / 12
    return np.vstack([moved, moved[:1]])
