"""Random drawings with known outlines, which teach the boundary cue what photographs do not."""

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage
from skimage.morphology import thin
from skimage.segmentation import find_boundaries

# Drawings are made this many times too large and then reduced, for smooth edges.
FINE = 3


def _outline(rng: np.random.Generator, side: int, radius: float) -> list[tuple[float, float]]:
    corners = rng.choice([3, 4, 4, 4, 6, 10, 60, 60, 60])
    turn = np.linspace(0, 2 * np.pi, corners + 1) + np.pi / 4
    radii = radius * (np.where(np.arange(corners + 1) % 2, 0.5, 1) if corners == 10 else 1)
    z = radii * (np.cos(turn) + 1j * rng.choice([1, rng.uniform(0.5, 1)]) * np.sin(turn))
    z = z * np.exp(1j * rng.choice([0, rng.uniform(0, 7)])) + complex(*rng.uniform(0.1, 0.9, 2)) * side
    return [(FINE * point.real, FINE * point.imag) for point in z]


def drawing(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """An image of shapes, strokes, cells or nothing at all, with blur and noise; and its true boundaries."""
    side = int(rng.choice([32, 64, 128, 200, 300]))
    kind = rng.choice(["shapes", "strokes", "both", "cells", "nothing"], p=[0.3, 0.25, 0.15, 0.18, 0.12])
    count = {"nothing": 0, "cells": side**2 // rng.integers(400, 3000) + 1}.get(kind, rng.choice([1, 1, 2, 4, 8]))
    labels, centres = (Image.new("I", (FINE * side, FINE * side)) for _ in range(2))
    stroked = [False]
    for label in range(1, count + 1):
        radius = rng.uniform(4.5, 12) if kind == "cells" else np.exp(rng.uniform(np.log(5), np.log(side / 2)))
        points = _outline(rng, side, radius)
        stroked.append(kind == "strokes" or (kind == "both" and rng.random() < 0.5))
        if stroked[-1]:
            points = points[: rng.choice([len(points), len(points) // 2 + 1])]
            ImageDraw.Draw(labels).line(points, label, int(FINE * rng.choice([1, 1, 2, 3])), "curve")
            ImageDraw.Draw(centres).line(points, 1, FINE)
        else:
            ImageDraw.Draw(labels).polygon(points, label)
            ImageDraw.Draw(centres).polygon(points, 0)
    fine = np.asarray(labels)

    colours = rng.random((count + 1, rng.choice([1, 3])))
    near = np.abs(colours - colours[0]).max(axis=1) < 0.12
    colours[1:][near[1:]] = (colours[0] + 0.5) % 1
    if kind == "cells" or rng.random() < 0.3:
        colours[1:] = colours[-1]
        fine = np.where(np.array(stroked)[fine], fine, (fine > 0) * (np.r_[np.argmin(stroked[1:] or [0])][0] + 1))
    image = colours[fine].reshape(side, FINE, side, FINE, -1).mean(axis=(1, 3))
    blur = rng.choice([0, 0, 0.7] if any(stroked) else [0, 0, 0.7, 1.5, 2.5])
    image = ndimage.gaussian_filter(image, (blur, blur, 0))
    noise = ndimage.gaussian_filter(rng.normal(size=image.shape), (*[rng.choice([0, 0, 0.7, 1.2])] * 2, 0))
    level = 1 if kind == "nothing" else np.ptp(image, axis=(0, 1)).max() * rng.choice([0, 0, 0.02, 0.05, 0.12, 0.2])
    image += noise * level * noise.std() ** -0.5

    middle = np.s_[FINE // 2 :: FINE, FINE // 2 :: FINE]
    regions = np.where(np.array(stroked)[fine], 0, fine)[middle]
    truth = (find_boundaries(regions) | (np.asarray(centres)[middle] > 0)).astype(bool)
    return image, thin(truth)
