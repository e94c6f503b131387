"""Random shapes and curves, as each pixel's distance from them."""

from dataclasses import dataclass

import numpy as np

from grouper.training.augment import log_uniform
from grouper.training.scenes.camera import coordinates, swell, turned

FORMS = ("ellipse", "ellipse", "ellipse", "capsule", "polygon", "box")


def bent_coordinates(rng: np.random.Generator, side: int, size: float) -> tuple[np.ndarray, np.ndarray]:
    """Coordinates in which regular shapes of about this radius are, more often than not, irregular."""
    x, y = coordinates(side)
    for wavelength, chance in ((4 * size, 0.6), (max(size, 6), 0.25)):
        if rng.random() < chance:
            amplitude = wavelength * rng.uniform(0.02, 0.085)
            x = x + amplitude * swell(rng, side, wavelength)
            y = y + amplitude * swell(rng, side, wavelength)
    return x, y


def distance_inside(
    rng: np.random.Generator, x: np.ndarray, y: np.ndarray, form: str, short: float, long: float
) -> np.ndarray:
    """How far inside a shape each pixel lies, negative outside. The shape has these half axes, about the origin."""
    along, across = turned(x, y, rng.uniform(0, 2 * np.pi))
    if form == "capsule":
        beyond = np.maximum(np.abs(along) - (long - short), 0)
        return short - np.sqrt(beyond**2 + across**2)
    if form == "box":
        return np.minimum(long - np.abs(along), short - np.abs(across))
    if form == "polygon":
        count = int(rng.integers(3, 9))
        angles = (np.arange(count) + rng.uniform(-0.25, 0.25, count)) * 2 * np.pi / count
        cosines, sines = (
            np.cos(angles).astype(np.float32)[:, None, None],
            np.sin(angles).astype(np.float32)[:, None, None],
        )
        reach = min(0.4 + 0.1 * count, 1) * np.hypot(long * cosines, short * sines)
        return (reach - cosines * along - sines * across).min(axis=0)
    level = np.sqrt((along / long) ** 2 + (across / short) ** 2) + 1e-6
    slope = np.sqrt((along / long**2) ** 2 + (across / short**2) ** 2) + 1e-6 / short
    return np.minimum(level * (1 - level) / slope, short)


@dataclass(frozen=True)
class Curve:
    """For each pixel, its distance `aside` from a curve, its place `along` it, and how far it is `within` the ends."""

    aside: np.ndarray
    along: np.ndarray
    within: np.ndarray


def _wander(rng: np.random.Generator, steps: np.ndarray, wavelength: float) -> np.ndarray:
    waves = [np.sin(2 * np.pi * steps / (wavelength * rng.uniform(0.6, 1.6)) + rng.uniform(0, 7)) for _ in range(3)]
    return wavelength * np.mean(waves, axis=0)


def random_curve(
    rng: np.random.Generator, side: int, start: np.ndarray, width: float, wiggle: float, *, fork: bool = False
) -> Curve:
    """A line through `start`, or a fork that begins there. With no `wiggle` it is straight."""
    x, y = coordinates(side)
    along, across = turned(x - float(start[0]), y - float(start[1]), rng.uniform(0, 2 * np.pi))
    if not fork and rng.random() < 0.08:
        radius = rng.uniform(8 + 2 * width, 60 + 2 * width)
        return Curve(np.abs(np.hypot(along, across - radius) - radius), along, np.full_like(along, side))

    steps = np.arange(-2 * side, 2 * side)
    course = 0.16 * wiggle * _wander(rng, steps, log_uniform(rng, 40, 300) + 5 * width)
    offset = course + 0.1 * wiggle * rng.choice([0, 1]) * _wander(rng, steps, rng.uniform(8, 20) + 2 * width)
    offset -= offset[2 * side]
    place = (4 * (along + 2 * side)).astype(np.intp)
    fine_steps = (np.arange(16 * side) + 0.5) / 4 - 2 * side
    offsets = np.interp(fine_steps, steps, offset).astype(np.float32)
    slopes = np.interp(fine_steps, steps, np.hypot(1, np.gradient(course))).astype(np.float32)
    aside = np.abs(across - offsets[place]) / slopes[place]

    back, forth = (rng.uniform(8, 70) + 2 * width if rng.random() < 0.45 else 2 * side for _ in range(2))
    within = np.minimum(along + (0 if fork else back), forth - along)
    if rng.random() < 0.15:
        gap = rng.uniform(3, 12) + width / 2
        within = np.minimum(within, np.abs(along - rng.uniform(-50, 50)) - gap)
    return Curve(aside, along, within)
