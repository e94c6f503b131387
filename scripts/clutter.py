"""Edgelet scenes with known figures, in a square of side 256. Outlines are arrays of complex points."""

import numpy as np
from skimage import feature, filters

SIDE = 256
CENTRE = SIDE / 2 * (1 + 1j)


def polygon(corners: int, radii: tuple[float, ...], turn: float = 0.0) -> np.ndarray:
    """A closed outline whose corners take `radii` in turn."""
    return CENTRE + np.resize(radii, corners + 1) * np.exp(1j * (np.linspace(0, 2 * np.pi, corners + 1) + turn))


def sample(outline: np.ndarray, places: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Rows of x, y and angle at `places` from 0 to 1 along an outline, with errors of 0.3 and 0.03 radians."""
    sides = np.diff(outline)
    passed = np.r_[0, abs(sides).cumsum()] / abs(sides).sum()
    z, tangent = np.interp(places, passed, outline), sides[np.digitize(places, passed) - 1]
    return np.c_[z.real, z.imag, np.angle(tangent)] + rng.normal(0, [0.3, 0.3, 0.03], (len(z), 3))


def scatter(count: int, rng: np.random.Generator) -> np.ndarray:
    """Edgelets at random places and angles."""
    return rng.random((count, 3)) * [SIDE, SIDE, np.pi]


def grain(texture: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Edgelets drawn from the Canny edges of a random part of a grey picture."""
    row, column = rng.integers(0, np.subtract(texture.shape, SIDE))
    part = filters.gaussian(texture, 2)[row : row + SIDE, column : column + SIDE]
    pixels = rng.permutation(np.argwhere(feature.canny(part, 0, 0.6, 0.8, use_quantiles=True)))[:count]
    down, across = (slope[tuple(pixels.T)] for slope in np.gradient(part))
    return np.c_[pixels[:, ::-1], np.arctan2(across, -down)]
