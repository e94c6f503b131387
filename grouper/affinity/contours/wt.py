"""Williams and Thornber's measure: a contour is the path of a particle whose heading diffuses."""

import numpy as np

from grouper.model import Floats

# After a distance x at diffusion rate T, the walk's turn v has variance T x, and its departure u
# from a circular arc has variance T x / 12. The rates are for straight, gently bent and wiggly contours.
BENDS = np.array([[0, rate / 12, 0, rate] for rate in (0.03**2, 0.22**2, 0.68**2)], float)

# The pairwise measure's one rate and its decay length, with the spacing as the unit of length.
DIFFUSION = 0.1
DECAY = 2.0


def transition(r: Floats, a: Floats, b: Floats, diffusion: float = DIFFUSION, decay: float = DECAY) -> Floats:
    """P(j | i) at unit speed, for a chord of length r > 0 and tangents at angles a and b to it.

    With p = (2 + cos(b - a)) / 3, q = r (cos a + cos b) and T the diffusion rate, the density at time t is

        3 exp(-6 (p t^2 - q t + r^2) / (T t^3) - t / decay) / sqrt(pi^3 T^3 t^7 / 2).

    It is integrated by steepest descent about the best root of 7 T t^3 / 12 = p t^2 - 2 q t + 3 r^2.
    """
    p, q, c = (2 + np.cos(b - a)) / 3, r * (np.cos(a) + np.cos(b)), r * r
    lead = 7 * diffusion / 12
    t = _cubic_roots(-p / lead, 2 * q / lead, -3 * c / lead)
    with np.errstate(all="ignore"):
        exponent = -6 * (p * t**2 - q * t + c) / (diffusion * t**3) - t / decay
        density = 3 * np.exp(exponent) / np.sqrt(np.pi**3 * diffusion**3 * t**7 / 2)
        width = np.sqrt(2 * np.pi * t**5 / (12 * (3 * c - q * t) / diffusion + 7 * t**3 / 2))
        peaks = np.isfinite(density * width)
        best = np.where(peaks, density, -1).argmax(axis=0)
        return np.take_along_axis(np.where(peaks, density * width, 0), best[None], axis=0)[0]


def _cubic_roots(b: Floats, c: Floats, d: Floats) -> Floats:
    """The three roots of t^3 + b t^2 + c t + d by Cardano's formula, with NaN for those that are not real."""
    p, q = c - b * b / 3, 2 * b**3 / 27 - b * c / 3 + d
    root = np.sqrt(q * q / 4 + p**3 / 27 + 0j)
    w = (-q / 2 - np.copysign(1, q) * root) ** (1 / 3) * np.exp(2j * np.pi / 3 * np.arange(3))[:, None]
    t = w - p / (3 * w) - b / 3
    return np.where(abs(t.imag) < 1e-6 * (1 + abs(t.real)), t.real, np.nan)
