"""Random pictures of dark curves with known centre lines, which teach the ridge cue."""

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.spatial import Voronoi
from skimage.morphology import thin

FINE = 3


def _noise(rng: np.random.Generator, side: int, sigma: float) -> np.ndarray:
    field = ndimage.gaussian_filter(rng.normal(size=(side, side)), sigma)
    return (field - field.mean()) / field.std()


def _walk(rng: np.random.Generator, start: complex, length: float, bend: float, jag: float) -> np.ndarray:
    """A path that goes both ways from `start`, in steps of 3."""
    steps = int(length / 3) + 2
    heading = rng.uniform(0, 7) + np.cumsum(rng.normal(0, bend, steps)) + rng.normal(0, bend) * np.arange(steps) / 2
    path = np.cumsum(3 * np.exp(1j * (heading + ndimage.gaussian_filter1d(rng.normal(0, jag, steps), 0.8))))
    return path - path[steps // 2] + start


def _paths(rng: np.random.Generator, side: int) -> list[np.ndarray]:
    kind = rng.choice(["cracks", "fibres", "cells", "rings", "none"], p=[0.35, 0.35, 0.1, 0.08, 0.12])
    places = rng.uniform(0, side, (rng.choice([1, 1, 2, 3, 6, 12]) if kind != "none" else 0, 2)) @ [1, 1j]
    if kind == "cells":
        cells = Voronoi(rng.uniform(-side, 2 * side, (rng.integers(40, 250), 2)))
        return [
            cells.vertices[ends].clip(-9 * side, 9 * side) @ [1, 1j] for ends in cells.ridge_vertices if -1 not in ends
        ]
    if kind == "rings":
        return [place + rng.uniform(10, 50) * np.exp(2j * np.pi * np.arange(61) / 60) for place in places]
    bend, jag = (0.05, rng.uniform(0.3, 1)) if kind == "cracks" else (rng.choice([0, 0.02, 0.07]), 0)
    return [_walk(rng, place, side * rng.uniform(0.4, 2), bend, jag) for place in places[: 3 if jag else None]]


def _ink(paths: list[np.ndarray], side: int, widths: np.ndarray, depths: np.ndarray) -> np.ndarray:
    canvas = Image.new("F", (FINE * side, FINE * side))
    for path, width, depth in zip(paths, widths, depths, strict=True):
        points = FINE * (np.c_[path.real, path.imag] + 0.5) - 0.5
        ImageDraw.Draw(canvas).line(np.rint(points).ravel().tolist(), float(depth), round(FINE * width), "curve")
    return np.asarray(canvas.reduce(FINE))


def curves(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Cracks, fibres, membranes or nothing, among grain, specks, stains, steps and bright lines; and their centres."""
    side = int(rng.choice([64, 128, 200, 200]))
    paths, width = _paths(rng, side), np.exp(rng.uniform(0, np.log(rng.choice([4, 11]))))
    count = len(paths)
    ink = _ink(paths, side, width * rng.uniform(0.8, 1.25, count), rng.uniform(rng.choice([0.3, 0.8]), 1, count))
    ink = ink * np.exp(rng.choice([0, 0, 0.25, 0.5]) * _noise(rng, side, rng.uniform(1.5, 8)))
    grain = rng.choice([0, 0.03, 0.1, 0.2, 0.35, 0.5]) if count else 0.3
    sigma = rng.choice([0, 0, 0.6, 0.9, 1.3])
    ground = grain * min(width / 2, 1.3) / (1 + sigma) * _noise(rng, side, sigma)
    if rng.random() < 0.4:
        ground = ground * np.exp(0.35 * _noise(rng, side, 20)) + 0.3 * grain * _noise(rng, side, 2.5)
    for sign in (1, -1):
        if rng.random() < 0.3:
            specks = ndimage.gaussian_filter(
                1.0 * (rng.random((side, side)) < rng.uniform(0, 0.004)), rng.uniform(1, 3)
            )
            ground += sign * rng.uniform(0.3, 1.5) * specks / (specks.max() + 1e-9)
    if rng.random() < 0.25:
        ground += rng.normal(0, 0.7) * (_noise(rng, side, 22) > rng.uniform(0, 1))
    if rng.random() < 0.2:
        bright = _paths(rng, side)[:3]
        ground += _ink(bright, side, rng.uniform(1, 8, len(bright)), rng.uniform(0.3, 1.5, len(bright))) * (ink == 0)
    if rng.random() < 0.35:
        # A mottled patch, such as a stain, worn paint or debris.
        patch = ndimage.gaussian_filter(1.0 * (_noise(rng, side, rng.uniform(8, 40)) > rng.uniform(0, 2)), 1.5)
        mottle = sum(rng.random() * _noise(rng, side, blob) for blob in (0.8, 1.6, 3.2, 6))
        mottle = np.tanh(mottle * rng.uniform(0.5, 2) + rng.normal(0, 0.8))
        patch *= ndimage.gaussian_filter(ink, 4) < 0.02 if rng.random() < 0.7 else 0.3
        ground += patch * (rng.uniform(0.2, 1.2) * mottle + rng.normal(0, 0.6))
    ground += rng.choice([0, 0.1, 0.5]) * _noise(rng, side, 30)
    image = ground - ndimage.gaussian_filter(ink, rng.choice([0, 0.6, width / 3]))
    return image, thin(_ink(paths, side, np.full(count, 1.3), np.ones(count)) > 0.3)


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
    return rng.choice([0, 0.05, 0.15]) * _noise(rng, side, 0) - ink, labels
