"""Flat shapes that overlap, rings with holes, and line drawings."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from grouper.training.augment import log_uniform, one_of
from grouper.training.scenes.camera import covered, photographed, swell, texture, turned, two_toned
from grouper.training.scenes.outlines import FORMS, bent_coordinates, distance_inside, random_curve
from grouper.training.targets import Example, line_profile


def silhouette(mask: np.ndarray) -> np.ndarray:
    """A mask as the scenes take it: each pixel's distance inside the outline."""
    mask = np.pad(mask, max(mask.shape) // 5)
    distance = np.where(mask, ndimage.distance_transform_edt(mask) - 0.5, 0.5 - ndimage.distance_transform_edt(~mask))
    return ndimage.gaussian_filter(distance.astype(np.float32), 0.8)


def _shape(
    rng: np.random.Generator, side: int, size: float, stray: float, silhouettes: Sequence[np.ndarray]
) -> np.ndarray:
    """The distance inside a random shape, whose centre strays from the picture's by up to a share of its side."""
    x, y = bent_coordinates(rng, side, size)
    left, top = (side * (0.5 + rng.uniform(-stray, stray, 2))).tolist()
    x, y = x - left, y - top
    if silhouettes and size > 25 and rng.random() < 0.35:
        model = one_of(rng, silhouettes)
        scale = max(model.shape) / (3.6 * size)
        along, across = turned(scale * x, scale * y, rng.uniform(0, 2 * np.pi))
        places = across + model.shape[0] / 2, along + model.shape[1] / 2
        return ndimage.map_coordinates(model, places, order=1, mode="nearest") / scale
    elongation = 1 if rng.random() < 0.4 else rng.uniform(1, 1.5)
    distance = distance_inside(rng, x, y, one_of(rng, FORMS), size / elongation, size * elongation)
    if size > 18 and rng.random() < 0.35:
        return np.minimum(distance, rng.uniform(6, 0.6 * size) - distance)
    return distance


def _paints(rng: np.random.Generator, count: int) -> np.ndarray:
    """Colours, or greys, of which no two are alike."""
    greys = rng.permutation(count) + rng.uniform(-0.25, 0.25, count)
    paints = (greys / max(count - 1, 1))[:, None]
    if rng.random() < 0.5:
        paints = paints * rng.uniform(0.2, 1) + rng.normal(0, 0.25, (count, 3))
    return paints.astype(np.float32)[..., None, None]


def _surface(rng: np.random.Generator, side: int, roughness: float) -> np.ndarray | float:
    if roughness == 0 or rng.random() < 0.3:
        return 0.0
    return roughness * (rng.uniform(0.3, 1) * texture(rng, side, log_uniform(rng, 0.4, 2)) + swell(rng, side, 120) / 2)


def flat_shapes(rng: np.random.Generator, side: int, silhouettes: Sequence[np.ndarray] = ()) -> Example:
    """Shapes laid one over another. Where there are one or two, they are also the main object."""
    count = int(one_of(rng, [1, 1, 1, 2, 3, 4, 6]))
    paints = _paints(rng, count + 1)
    roughness = 0 if rng.random() < 0.55 else rng.uniform(0.05, 0.3) / count**0.7
    light = paints[0] + np.zeros((side, side), np.float32) + _surface(rng, side, roughness)
    boundary, figure, front_x, front_y = np.zeros((4, side, side), np.float32)
    for paint in paints[1:]:
        size = rng.uniform(18, 60) if count <= 2 else log_uniform(rng, 14, 80)
        distance = _shape(rng, side, size, one_of(rng, [0.1, 0.3]) if count <= 2 else 0.45, silhouettes)
        cover, outline = covered(distance), line_profile(distance)
        light += cover * (paint + _surface(rng, side, roughness) - light)
        boundary = np.maximum(boundary * (1 - cover), outline)
        figure = np.maximum(figure, cover)
        down, across = np.gradient(distance)
        band = line_profile(distance, 1.5)
        hidden = np.maximum(cover, band)
        front_x = front_x * (1 - hidden) + band * across.clip(-1, 1)
        front_y = front_y * (1 - hidden) + band * down.clip(-1, 1)

    maps = {"boundary": boundary, "front_x": front_x, "front_y": front_y}
    if roughness == 0:
        maps["edge"] = boundary
    if count <= 2:
        maps["figure"] = figure
    if count == 1 and roughness == 0 and rng.random() < 0.3:
        return Example(two_toned(rng, figure > 0.5), maps)
    return Example(photographed(rng, light, blur=1.8, noise=0.25 / count), maps)


def line_drawing(rng: np.random.Generator, side: int, silhouettes: Sequence[np.ndarray] = ()) -> Example:
    """Thin strokes, each of which is one boundary along its centre."""
    width = log_uniform(rng, 1, 4.5)
    opaque = rng.random() < 0.5
    aside = np.full((side, side), side, np.float32)
    for _ in range(rng.integers(0, 4)):
        distance = _shape(rng, side, log_uniform(rng, 10, 75), 0.4, silhouettes)
        aside = np.minimum(np.where(opaque & (distance > 0), side, aside), np.abs(distance))
    for _ in range(rng.integers(int(aside.min() > 1), 4)):
        curve = random_curve(rng, side, rng.uniform(0, side, 2), width, one_of(rng, [0, 0.5, 1]))
        aside = np.minimum(aside, np.maximum(curve.aside, -curve.within))

    ink = _paints(rng, 2)
    maps = dict.fromkeys(("boundary", "edge"), line_profile(aside))
    if rng.random() < 0.3:
        return Example(two_toned(rng, aside < width / 2), maps)
    light = ink[0] + covered(width / 2 - aside) * (ink[1] - ink[0]) + _surface(rng, side, one_of(rng, [0, 0.05]))
    return Example(photographed(rng, light, blur=1, noise=0.12), maps)
