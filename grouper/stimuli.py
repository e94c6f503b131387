"""Stimuli with known groups. True labels run from 1 at the front."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import ndimage

from grouper.errors import GrouperError
from grouper.model import Edgelets, Floats, Ints

Stimulus = tuple[np.ndarray | Edgelets, Ints]


def synthesize(name: str, *, rng: int | np.random.Generator = 0) -> Stimulus:
    """An 8-bit grey image or a display of bars, and the true label of each pixel or bar.

    The images are "layers", "discs" and "blob". The displays are "singleton", "coherent", "incoherent-figure",
    "incoherent-ground", "scattered", "size", and "uniform", in which nothing pops out.
    """
    if name not in STIMULI:
        raise GrouperError(f"unknown stimulus {name!r}; choose from {', '.join(STIMULI)}")
    return STIMULI[name](np.random.default_rng(rng))


def _plane(side: int) -> np.ndarray:
    """Each pixel as a complex number, from -1 to 1 on both axes."""
    axis = np.linspace(-1, 1, side)
    return axis + 1j * axis[:, None]


def _picture(shades: Floats, noise: float, rng: np.random.Generator) -> np.ndarray:
    return (255 * np.clip(shades + rng.normal(0, noise, shades.shape), 0, 1)).round().astype(np.uint8)


def _layers(rng: np.random.Generator) -> Stimulus:
    """Two to four ellipses and rectangles along an arc, each hiding a part of the next."""
    count, z, bearing = int(rng.integers(2, 5)), _plane(160), rng.uniform(0, 7)
    labels = np.full(z.shape, count + 1)
    for layer in range(count, 0, -1):
        own = (z - 0.36 * np.exp(1j * (bearing + 1.25 * layer))) * np.exp(1j * rng.uniform(0, 7))
        across, along = np.abs([own.real, own.imag]) / rng.uniform(0.27, 0.38, (2, 1, 1))
        labels[(np.hypot if rng.random() < 0.5 else np.maximum)(across, along) < 1] = layer
    shades = rng.permutation(np.linspace(0.12, 0.88, count + 1))
    return _picture(ndimage.gaussian_filter(shades[labels - 1], 0.6), 0.025, rng), labels


def _discs(rng: np.random.Generator) -> Stimulus:
    """Four like discs, far apart, that only their common contrast with the ground can unite."""
    centres = 0.55 * np.exp(1j * (np.arange(4) * np.pi / 2 + rng.uniform(0, 7)))
    inside = (np.abs(_plane(40)[..., None] - centres) < 0.24).any(axis=2)
    return _picture(np.where(inside, 0.65, 0.35), 0.012, rng), 2 - inside


def _blob(rng: np.random.Generator) -> Stimulus:
    """An object of two shades on a ground of two others."""
    z = _plane(160) - complex(*rng.uniform(-0.15, 0.15, 2))
    outline = 0.5 + sum(0.06 * np.cos(wave * np.angle(z) + rng.uniform(0, 7)) for wave in (2, 3, 5))
    inside = np.abs(z) < outline
    shades = np.where(inside, np.where(z.real > 0.1, 0.92, 0.75), np.where(z.imag > 0.2, 0.15, 0.38))
    return _picture(ndimage.gaussian_filter(shades, 0.6), 0.02, rng), 2 - inside


def _display(
    rng: np.random.Generator, patch: int, turn: float = 0, scattered: int = 0, growth: float = 1
) -> tuple[Edgelets, Ints]:
    """A lattice of bars in which a square `patch` is turned and grown. The bars labelled `scattered` vary widely."""
    place = np.argwhere(np.ones((13, 13)))
    within = place - rng.integers(2, 8, 2)
    labels = 2 - ((within >= 0) & (within < patch)).all(axis=1) if patch else np.ones(len(place), int)
    figure = (labels == 1) & (patch > 0)
    degrees = turn * figure + (labels == scattered) * rng.uniform(-45, 45, len(place)) + rng.normal(0, 3, len(place))
    xy, length = 24 * (place + 1) + rng.normal(0, 2, place.shape), rng.normal(12, 0.3, len(place)) * growth**figure
    return Edgelets.from_arrays(xy, np.radians(degrees + rng.uniform(0, 180)) % np.pi, length=length), np.asarray(
        labels
    )


def _scattered(rng: np.random.Generator) -> Stimulus:
    """Three lone targets, as unlike one another as they are unlike the ground."""
    bars, _ = _display(rng, 0)
    targets, turn = rng.choice(len(bars), 3, replace=False), np.zeros(len(bars))
    turn[targets] = np.radians([45, 90, 135])
    return replace(bars, angle=(bars.angle + turn) % np.pi), np.where(turn > 0, 1, 2)


STIMULI: dict[str, Callable[[np.random.Generator], Stimulus]] = {
    "layers": _layers,
    "discs": _discs,
    "blob": _blob,
    "singleton": partial(_display, patch=1, turn=50),
    "coherent": partial(_display, patch=4, turn=90),
    "incoherent-figure": partial(_display, patch=4, turn=90, scattered=1),
    "incoherent-ground": partial(_display, patch=4, turn=90, scattered=2),
    "scattered": _scattered,
    "size": partial(_display, patch=1, growth=1.8),
    "uniform": partial(_display, patch=0),
}
