"""Ridges whose geometry is known: as pictures, and as finished contours. A point is x + iy."""

from itertools import pairwise

import numpy as np
from scipy import ndimage

from grouper import Contour, Contours, Edgelets
from grouper.solvers.baselines import uncertified


def cover(lines, shape):
    """The share of each pixel under straight lines (start, end, width) with square ends."""
    at = np.arange(shape[1]) + 1j * np.arange(shape[0])[:, None]
    covered = np.zeros(shape)
    for start, end, width in lines:
        offset = (at - (start + end) / 2) * abs(end - start) / (end - start)
        along = np.clip(abs(end - start) / 2 - abs(offset.real) + 0.5, 0, 1)
        aside = np.clip(width / 2 - abs(offset.imag) + 0.5, 0, 1)
        covered = np.maximum(covered, along * aside)
    return covered


def photograph(lines, shape, rng, noise=0.04):
    """Such lines, dark and slightly blurred, in noise."""
    return rng.normal(1 - ndimage.gaussian_filter(cover(lines, shape), 0.6), noise)


def traced(paths, widths=3.0, shape=(200, 200)):
    """The `Contours` of ridges that run exactly through the corners of each path."""
    contours = []
    for label, (corners, width) in enumerate(zip(paths, np.broadcast_to(widths, len(paths)), strict=True), 1):
        sides = [np.linspace(a, b, int(abs(b - a) / 2.5) + 1, endpoint=False) for a, b in pairwise(corners)]
        z = np.concatenate([*sides, corners[-1:]])
        bridged = np.zeros(len(z) - 1, bool)
        contours.append(Contour(label, np.c_[z.real, z.imag], bridged, corners[0] == corners[-1], 1.0, float(width)))
    xy = np.concatenate([np.zeros((0, 2)), *(contour.points for contour in contours)])
    labels = np.repeat(np.arange(1, len(paths) + 1), [len(contour.points) for contour in contours])
    width = np.array([contour.width for contour in contours], float)[labels - 1]
    plain = vars(Edgelets.from_arrays(xy, np.zeros(len(xy))))
    edgelets = Edgelets(**plain | {"spacing": 2.5, "shape": shape, "width": width, "shade": "dark", "kind": "ridges"})
    groups = uncertified(labels, np.ones(len(labels)), np.ones(len(paths)))
    return Contours(**vars(groups), contours=tuple(contours), edgelets=edgelets)
