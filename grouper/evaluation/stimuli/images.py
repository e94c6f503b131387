"""8-bit grey images, with the true label of each pixel. Regions run from 1 at the front."""

import numpy as np
from scipy import ndimage

from grouper.model import Floats, Ints

type Stimulus = tuple[np.ndarray, Ints]


def _plane(side: int) -> np.ndarray:
    """Each pixel as a complex number, from -1 to 1 on both axes."""
    axis = np.linspace(-1, 1, side)
    return axis + 1j * axis[:, None]


def _picture(shades: Floats, noise: float, rng: np.random.Generator) -> np.ndarray:
    return (255 * np.clip(shades + rng.normal(0, noise, shades.shape), 0, 1)).round().astype(np.uint8)


def layers(rng: np.random.Generator) -> Stimulus:
    """Two to four ellipses and rectangles along an arc, each hiding a part of the next."""
    count, z, bearing = int(rng.integers(2, 5)), _plane(160), rng.uniform(0, 7)
    labels = np.full(z.shape, count + 1)
    for layer in range(count, 0, -1):
        own = (z - 0.36 * np.exp(1j * (bearing + 1.25 * layer))) * np.exp(1j * rng.uniform(0, 7))
        across, along = np.abs([own.real, own.imag]) / rng.uniform(0.27, 0.38, (2, 1, 1))
        labels[(np.hypot if rng.random() < 0.5 else np.maximum)(across, along) < 1] = layer
    shades = rng.permutation(np.linspace(0.12, 0.88, count + 1))
    return _picture(ndimage.gaussian_filter(shades[labels - 1], 0.6), 0.025, rng), labels


def discs(rng: np.random.Generator) -> Stimulus:
    """Four like discs, far apart, that only their common contrast with the ground can unite."""
    centres = 0.55 * np.exp(1j * (np.arange(4) * np.pi / 2 + rng.uniform(0, 7)))
    inside = (np.abs(_plane(40)[..., None] - centres) < 0.24).any(axis=2)
    return _picture(np.where(inside, 0.65, 0.35), 0.012, rng), 2 - inside


def blob(rng: np.random.Generator) -> Stimulus:
    """An object of two shades on a ground of two others."""
    z = _plane(160) - complex(*rng.uniform(-0.15, 0.15, 2))
    outline = 0.5 + sum(0.06 * np.cos(wave * np.angle(z) + rng.uniform(0, 7)) for wave in (2, 3, 5))
    inside = np.abs(z) < outline
    shades = np.where(inside, np.where(z.real > 0.1, 0.92, 0.75), np.where(z.imag > 0.2, 0.15, 0.38))
    return _picture(ndimage.gaussian_filter(shades, 0.6), 0.02, rng), 2 - inside


def fibres(rng: np.random.Generator) -> Stimulus:
    """Three dark arcs that cross and have gaps, in heavy grain. The truth is 1 on them and in their gaps."""
    z, ink, truth = 128 * _plane(256), np.zeros((256, 256)), np.zeros((256, 256), np.int64)
    for bearing in rng.uniform(0, 7) + np.array([0, 2.1, 4.2]):
        radius, width = rng.uniform(150, 400), rng.uniform(2, 4)
        own = z * np.exp(1j * bearing) + radius - rng.uniform(20, 45)
        off, along = np.abs(np.abs(own) - radius), radius * np.angle(own)
        ink = np.maximum(ink, np.clip(width / 2 + 0.5 - off, 0, 1) * (np.abs(along - rng.uniform(-30, 30)) > 6))
        truth[off < 1] = 1
    return _picture(0.6 - 0.25 * ink, 0.07, rng), truth
