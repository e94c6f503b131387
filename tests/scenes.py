"""Inputs with known answers."""

import numpy as np
from scipy import ndimage

import grouper
from grouper import Fragments, Objects

SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1), (0, 0)], float)


def circle(radius, centre=(128, 128), turns=1.0):
    t = np.linspace(0, 2 * np.pi * turns, 721)
    return radius * np.c_[np.cos(t), np.sin(t)] + centre


def along(line, step=None, count=None, rng=None, noise=(0.3, 0.03)):
    """Rows of x, y and angle on a polyline: exact and `step` apart, or `count` noisy ones at random."""
    line = np.asarray(line, float)
    steps = np.diff(line, axis=0)
    arc = np.r_[0, np.hypot(*steps.T).cumsum()]
    at = np.arange(step / 2, arc[-1], step) if step else rng.uniform(0, arc[-1], count)
    dx, dy = steps[np.searchsorted(arc, at) - 1].T
    rows = np.c_[np.interp(at, arc, line[:, 0]), np.interp(at, arc, line[:, 1]), np.arctan2(dy, dx)]
    return rows if step else rows + rng.normal(0, [noise[0], noise[0], noise[1]], rows.shape)


def clutter(count, rng):
    return rng.uniform(0, [256, 256, np.pi], (count, 3))


def table(*parts):
    rows = np.vstack(parts)
    return grouper.Edgelets.from_arrays(rows[:, :2], rows[:, 2] % np.pi)


def disc(radius=25.0, centre=(47.3, 40.6), shape=(80, 100)):
    """A bright disc with exact grey levels at its edge."""
    y, x = (np.indices((8 * shape[0], 8 * shape[1])) + 0.5) / 8 - 0.5
    return (np.hypot(x - centre[0], y - centre[1]) < radius).reshape(shape[0], 8, shape[1], 8).mean(axis=(1, 3))


def edge_pixels(image):
    """A thin line along the rim of a bright shape, as an edge detector marks it."""
    inside = image > (image.min() + image.max()) / 2
    return inside & ~ndimage.binary_erosion(inside)


def objects_of(labels):
    """The `Objects` whose labels are these, which must run from 1 without a gap."""
    k = int(labels.max())
    fragments = Fragments(labels.astype(np.uint32), np.ones(k), np.ones(k), np.zeros((0, 2), int), np.zeros(0))
    return Objects(np.arange(1, k + 1), np.ones(k), np.full(k, "ess"), np.full(k, ""), *np.ones((2, k)), fragments)
