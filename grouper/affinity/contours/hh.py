"""Hérault and Horaud's measure: neighbours on a contour lie on a common, gently curved circle."""

import numpy as np

from grouper.model import Floats

# Cocircularity bounds u, and smoothness bounds v, by the same amount at every distance.
BENDS = np.array([[u**2, 0, v**2, 0] for u, v in ((0.01, 0.03), (0.06, 0.22), (0.18, 0.68))], float)

# The pairwise measure's tolerance for departures from a circle, and its range in spacings.
TOLERANCE = 0.1
RANGE = 2.0


def cocircularity(r: Floats, a: Floats, b: Floats, tolerance: float = TOLERANCE, reach: float = RANGE) -> Floats:
    """The product of cocircularity, smoothness and proximity, for undirected tangents at a and b to a chord r.

    With D = a + b, these are (1 - D^2 / pi^2) exp(-D^2 / tolerance); (1 - |a| (pi - |a|) / pi^2) times the
    same in b; and exp(-r^2 / (2 reach^2)).
    """
    a, b, departure = ((angle + np.pi / 2) % np.pi - np.pi / 2 for angle in (a, b, a + b))
    circle = (1 - departure**2 / np.pi**2) * np.exp(-(departure**2) / tolerance)
    smooth = (1 - abs(a) * (np.pi - abs(a)) / np.pi**2) * (1 - abs(b) * (np.pi - abs(b)) / np.pi**2)
    return circle * smooth * np.exp(-(r**2) / (2 * reach**2))
