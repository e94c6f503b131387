"""Random views of an example: cut, turned, resized, and lit in another way."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from scipy import ndimage
from torch.nn import functional

from grouper.training.targets import Example, Maps

OVERHANG = 14
"""A view may reach this far past the frame, into a reflection, as the network does when it reads an image."""


@dataclass(frozen=True)
class Variety:
    """How much the views of a set differ. `warped`, `inverted`, `recoloured` and `degraded` are shares of the views."""

    zoom: float = 1.4  # The greatest enlargement, and reduction.
    turn: float = np.pi  # The greatest angle. Photographs have an upright.
    warped: float = 0.65  # The others keep their pixels, and with them the grain of their noise.
    inverted: float = 0.0
    recoloured: float = 0.5
    degraded: float = 0.3
    light: float = 1.0  # The strength of changes in contrast, offset and gamma.
    aimed: float = 0.0  # The share of views that are sure to show something to find.
    whole: bool = False  # Whether a view shows nearly all of the image, squeezed into a square.


def log_uniform(rng: np.random.Generator, low: float, high: float) -> float:
    """A number whose logarithm is spread evenly."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def one_of[T](rng: np.random.Generator, choices: Sequence[T]) -> T:
    """One of some things, each as likely."""
    return choices[int(rng.integers(len(choices)))]


def _rotation(angle: float) -> np.ndarray:
    return np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])


def _placement(rng: np.random.Generator, shape: tuple[int, ...], side: int, variety: Variety) -> np.ndarray:
    """The matrix that takes a step (x, y) in the view to a step in the image."""
    mirror = np.diag([rng.choice([-1, 1]), 1])
    if variety.whole:
        squeeze = np.diag(np.array(shape[::-1]) / side * rng.uniform(0.72, 1.08, 2))
        return squeeze @ _rotation(rng.uniform(-variety.turn, variety.turn)) @ mirror
    angle = rng.uniform(-variety.turn, variety.turn)
    if rng.random() >= variety.warped:
        return _rotation(np.pi / 2 * round(angle / (np.pi / 2))).round() @ mirror
    stretch = np.diag(np.exp(rng.normal(0, 0.15 * np.log(variety.zoom), 2)))
    return log_uniform(rng, 1 / variety.zoom, variety.zoom) * _rotation(angle) @ stretch @ mirror


def _centre(rng: np.random.Generator, example: Example, reach: np.ndarray, variety: Variety) -> np.ndarray:
    """A point (x, y) between four pixels. Views that would overhang far are pushed in, so the frame is often seen."""
    size = np.array(example.planes.shape[:0:-1])
    reach = np.minimum(reach, size / 2)
    if variety.whole:
        return rng.uniform(reach, size - reach) + rng.normal(0, 0.02, 2) * size
    if rng.random() < variety.aimed and len(example.marks):
        centre = rng.choice(example.marks) + 0.7 * rng.uniform(-reach, reach)
    else:
        centre = rng.uniform(reach / 3, size - reach / 3)
    reach = reach - rng.uniform(0, OVERHANG, 2)
    return centre.clip(reach, size - reach).round()


def _sampled(layers: list[np.ndarray], matrix: np.ndarray, centre: np.ndarray, side: int) -> np.ndarray:
    """A square view of each layer, reflected where it overhangs."""
    reach = np.abs(matrix).sum(axis=1) * side / 2 + 2
    left, top = np.maximum(centre - reach, 0).astype(int)
    right, bottom = np.ceil(centre + reach).astype(int)
    window = torch.stack([torch.from_numpy(layer[top:bottom, left:right]).float() for layer in layers])

    size = np.array([window.shape[2], window.shape[1]])
    steps = torch.arange(side)[:, None] - (side - 1) / 2
    across, down = torch.tensor(matrix.T * 2 / size, dtype=torch.float32)
    middle = torch.tensor((centre - (left, top)) * 2 / size - 1, dtype=torch.float32)
    grid = (steps * across + middle)[None] + (steps * down)[:, None]
    return functional.grid_sample(window[None], grid[None], padding_mode="reflection", align_corners=False)[0].numpy()


def _moved(rng: np.random.Generator, example: Example, side: int, variety: Variety) -> Example:
    shape, channels = example.planes.shape[1:], len(example.planes)
    matrix = _placement(rng, shape, side, variety)
    centre = _centre(rng, example, np.abs(matrix).max(axis=1) * side / 2, variety)
    layers = _sampled([*example.planes, *example.maps.values()], matrix, centre, side)
    maps = dict(zip(example.maps, layers[channels:], strict=True))

    zoom = float(abs(np.linalg.det(matrix)) ** -0.5)
    if "ridge_width" in maps:
        maps["ridge_width"] += np.log(zoom)
    if "front_x" in maps:
        # A reflected copy would have its vectors the wrong way round.
        steps = np.arange(side, dtype=np.float32) - (side - 1) / 2
        seen = np.ones((side, side), bool)
        for (across, down), middle, size in zip(matrix.tolist(), centre.tolist(), shape[::-1], strict=True):
            seen &= np.abs(middle - size / 2 + across * steps + down * steps[:, None]) < size / 2
        x, y = maps["front_x"] * seen, maps["front_y"] * seen
        for name, (from_x, from_y) in zip(("front_x", "front_y"), (zoom * matrix.T).tolist(), strict=True):
            maps[name] = from_x * x + from_y * y
    return Example(layers[:channels], maps)


def _recoloured(rng: np.random.Generator, planes: np.ndarray, variety: Variety) -> np.ndarray:
    grey = planes.mean(axis=0, keepdims=True)
    if len(planes) == 3 and rng.random() < 0.3:
        return grey
    if len(planes) == 3 and variety.inverted and rng.random() < 0.6:
        planes = planes[rng.permutation(3)]
    gains = np.exp(rng.normal(0, 0.3 if variety.inverted else 0.08, (3, 1, 1))).astype(np.float32)
    return gains / gains.mean() * (grey + rng.uniform(0.5, 1.4) * (planes - grey))


def _relit(rng: np.random.Generator, planes: np.ndarray, strength: float) -> np.ndarray:
    gamma = float(np.exp(rng.normal(0, 0.22 * strength)))
    planes = np.sign(planes) * np.abs(planes) ** gamma
    contrast = float(np.exp(strength * np.clip(rng.normal(-0.15, 0.4), -1.3, 0.45)))
    level = float(planes.mean())
    return (planes - level) * contrast + level + rng.normal(0, 0.08 * strength)


def _degraded(rng: np.random.Generator, planes: np.ndarray) -> np.ndarray:
    if rng.random() < 0.35:
        blur = rng.uniform(0.4, 1.2)
        planes = ndimage.gaussian_filter(planes, (0, blur, blur), truncate=2.5)
    noise = log_uniform(rng, 0.02, 0.4) * float(planes.std())
    return planes + noise * rng.standard_normal(planes.shape, np.float32)


def _swapped_polarity(maps: Maps) -> Maps:
    other = {"dark_ridge": "bright_ridge", "bright_ridge": "dark_ridge"}
    return {other.get(name, name): target for name, target in maps.items()}


def view_of(rng: np.random.Generator, example: Example, side: int, variety: Variety) -> Example:
    """A random square view of an example, in float32."""
    view = _moved(rng, example, side, variety)
    planes, maps = view.planes, view.maps
    if rng.random() < variety.recoloured:
        planes = _recoloured(rng, planes, variety)
    if rng.random() < 0.8:
        planes = _relit(rng, planes, variety.light)
    if rng.random() < variety.degraded:
        planes = _degraded(rng, planes)
    if rng.random() < variety.inverted:
        planes, maps = 1 - planes, _swapped_polarity(maps)
    return Example(planes.clip(-1, 2), maps)
