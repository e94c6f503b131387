"""Pictures of nothing: noise, sparse counts, JPEG blocks, vignettes, and surfaces without a ridge."""

import numpy as np

from grouper.training.augment import log_uniform
from grouper.training.scenes.camera import compressed, coordinates, photographed, stretched, swell, texture
from grouper.training.scenes.lines import clutter
from grouper.training.targets import Example

_CONTOURS, _RIDGES, _CELLS = ("boundary", "edge"), ("dark_ridge", "bright_ridge"), ("inside", "depth", "wall")


def _vignette(rng: np.random.Generator, side: int) -> np.ndarray:
    """A smooth fall of light from 1 to 0."""
    x, y = coordinates(side)
    left, top = rng.uniform(-side, 2 * side, 2).tolist()
    light = -((x - left) ** 2 + rng.uniform(0.5, 2) * (y - top) ** 2)
    return (light - light.min()) / np.ptp(light)


def _nothing(rng: np.random.Generator, side: int) -> np.ndarray:
    shape = (3 if rng.random() < 0.35 else 1, side, side)
    noise = rng.standard_normal(shape, np.float32)
    match rng.choice(["noise", "counts", "blocks", "steps", "steps", "enlarged"] * 2 + ["uniform", "grain", "flat"]):
        case "noise":
            return noise + rng.choice([0, 1]) * log_uniform(rng, 0.3, 30) * _vignette(rng, side)
        case "uniform":
            return rng.random(shape)
        case "counts":
            return rng.poisson(log_uniform(rng, 0.005, 4), shape[1:])[None] * 1.0
        case "blocks":
            levels = rng.uniform(60, 200) + log_uniform(rng, 0.5, 6) * noise + rng.uniform(0, 3) * swell(rng, side, 150)
            return np.roll(compressed(levels / 255, int(rng.integers(40, 92))), rng.integers(0, 8, 2), axis=(1, 2))
        case "steps":
            return np.round(log_uniform(rng, 3, 40) * _vignette(rng, side) + rng.choice([0, 0, 0.1]) * noise[:1])
        case "enlarged":
            return swell(rng, side, log_uniform(rng, 3, 16))[None]
        case "grain":
            return texture(rng, side, rng.uniform(0.4, 1))[None]
    return np.zeros(shape)


def blank(rng: np.random.Generator, side: int) -> Example:
    """A picture in which no map should find anything."""
    contrast = log_uniform(rng, 0.01, 1) if rng.random() < 0.45 else rng.uniform(0.7, 1.2)
    planes = contrast * stretched(rng, _nothing(rng, side)) + (1 - contrast) * rng.beta(0.6, 0.6)
    names = _CONTOURS + _RIDGES + _CELLS + (("figure",) if rng.random() < 0.3 else ())
    return Example(planes.clip(-1, 2).astype(np.float32), dict.fromkeys(names, np.zeros((side, side), np.float32)))


def sound_surface(rng: np.random.Generator, side: int) -> Example:
    """A texture with steps and spots, but no ridge."""
    light = log_uniform(rng, 0.02, 0.6) * texture(rng, side)
    for _ in range(rng.integers(0, 3)):
        light += clutter(rng, side)
    planes = photographed(rng, light[None], blur=1.5, noise=0.3)
    return Example(planes, dict.fromkeys(_RIDGES, np.zeros((side, side), np.float32)))
