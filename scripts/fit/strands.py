"""Generated curves that cross and have gaps, on which a fit measures how whole its contours are."""

from collections.abc import Iterable

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

import grouper
from grouper.evaluation.overlaps import covering

FINE = 3


def _walk(rng: np.random.Generator, start: complex, length: float, bend: float, jag: float) -> np.ndarray:
    """A path that goes both ways from `start`, in steps of 3."""
    steps = int(length / 3) + 2
    heading = rng.uniform(0, 7) + np.cumsum(rng.normal(0, bend, steps)) + rng.normal(0, bend) * np.arange(steps) / 2
    path = np.cumsum(3 * np.exp(1j * (heading + ndimage.gaussian_filter1d(rng.normal(0, jag, steps), 0.8))))
    return path - path[steps // 2] + start


def _ink(paths: list[np.ndarray], side: int, widths: np.ndarray, depths: np.ndarray) -> np.ndarray:
    canvas = Image.new("F", (FINE * side, FINE * side))
    for path, width, depth in zip(paths, widths, depths, strict=True):
        points = FINE * (np.c_[path.real, path.imag] + 0.5) - 0.5
        ImageDraw.Draw(canvas).line(np.rint(points).ravel().tolist(), float(depth), round(FINE * width), "curve")
    return np.asarray(canvas.reduce(FINE))


def strands(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """A few dark curves that cross and have gaps, and each one's number along its centre."""
    side, count = 200, rng.integers(2, 5)
    places, bend = rng.uniform(50, 150, (count, 2)) @ [1, 1j], rng.choice([0, 0.015, 0.03])
    paths = [_walk(rng, place, rng.uniform(120, 300), bend, rng.choice([0, 0, 0, 0.4])) for place in places]
    if rng.random() < 0.3:
        paths[0] = places[0] + rng.uniform(20, 50) * np.exp(2j * np.pi * np.arange(61) / 60)
    ink, labels = np.zeros((side, side)), np.zeros((side, side), int)
    for label, path in enumerate(paths, 1):
        cut, gap = rng.integers(12, len(path) - 20), rng.choice([0, 2, 4, 7])
        parts = [path[: cut + 1], path[cut + gap :]]
        ink = np.maximum(ink, _ink(parts, side, np.full(2, rng.uniform(1.3, 3.3)), np.full(2, rng.uniform(0.6, 1))))
        labels[_ink([path], side, np.array([1.3]), np.ones(1)) > 0.3] = label
    return rng.choice([0, 0.05, 0.15]) * rng.normal(size=ink.shape) - ink, labels


def wholeness(scenes: Iterable[tuple[grouper.Edgelets, np.ndarray]]) -> float:
    """From 0 to 1, how well the contours of some edgelets cover the curves in the labels from `strands`."""
    coverings = []
    for edgelets, curves in scenes:
        distance, nearest = ndimage.distance_transform_edt(curves == 0, return_indices=True)
        owner = ndimage.map_coordinates(curves[tuple(nearest)] * (distance < 1.5), edgelets.xy.T[::-1], order=0)
        labels = grouper.find_contours(edgelets).labels[owner > 0]
        each_alone = -np.arange(len(labels))
        coverings.append(covering(np.where(labels, labels, each_alone), owner[owner > 0]) if len(labels) else 0)
    return float(np.mean(coverings))
