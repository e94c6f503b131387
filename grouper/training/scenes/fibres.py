"""Many thin lines close together: bundles, meshes, and lines that end just short of one another."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from grouper.training.augment import log_uniform
from grouper.training.scenes.camera import covered, photographed, texture, turned
from grouper.training.scenes.outlines import bent_coordinates
from grouper.training.targets import Example, line_profile, ridge_profile


class Segment(NamedTuple):
    """A line that runs from `back` to `forth` along its `angle`, and `aside` from a point, which is x + iy."""

    point: complex
    angle: float
    aside: float
    back: float
    forth: float


def _anywhere(rng: np.random.Generator, side: int) -> tuple[complex, float]:
    """A point and an angle. Lines often follow the rows or the columns."""
    angle = rng.uniform(0, 2 * np.pi) if rng.random() < 0.7 else np.pi / 2 * int(rng.integers(4))
    return complex(*rng.uniform(0.1, 0.9, 2) * side), angle


def _end(rng: np.random.Generator, side: int) -> float:
    return rng.uniform(15, 70) if rng.random() < 0.5 else 2 * side


def _bundle(rng: np.random.Generator, side: int, width: float) -> Iterator[Segment]:
    point, angle = _anywhere(rng, side)
    pitch, splay = width * rng.uniform(2, 5) + 1.5, rng.choice([0, 0.02])
    count = int(rng.integers(3, 12))
    for place in range(count):
        aside = pitch * (place - count / 2 + rng.uniform(-0.1, 0.1))
        yield Segment(point, angle + rng.normal(0, splay), aside, -_end(rng, side), _end(rng, side))


def _mesh(rng: np.random.Generator, side: int, width: float) -> Iterator[Segment]:
    for _ in range(int(rng.uniform(40, 130) / (width + 2))):
        yield Segment(*_anywhere(rng, side), 0, -_end(rng, side), _end(rng, side))


def _near_misses(rng: np.random.Generator, side: int, width: float) -> Iterator[Segment]:
    """Pairs of lines that end side by side, and lines that stop short of another."""
    for _ in range(rng.integers(2, 5)):
        point, angle = _anywhere(rng, side)
        gap = width * rng.uniform(1.8, 4) + 1
        if rng.random() < 0.5:
            yield Segment(point, angle, 0, -_end(rng, side), 0)
            yield Segment(point, angle, gap, rng.uniform(-4, 4), _end(rng, side))
        else:
            yield Segment(point, angle, 0, -_end(rng, side), _end(rng, side))
            yield Segment(point, angle + rng.uniform(1, 2.1), 0, gap, gap + _end(rng, side))


def fibres(rng: np.random.Generator, side: int) -> Example:
    """Lines of one width on a fairly clean ground. Thin ones are contours too."""
    width = log_uniform(rng, 1, 6)
    x, y = bent_coordinates(rng, side, 40)
    arrangement = (_bundle, _mesh, _near_misses)[rng.integers(3)]
    light, centres, strokes = np.zeros((3, side, side), np.float32)
    spread = rng.choice([0, 0.3])
    for point, angle, offset, back, forth in arrangement(rng, side, width):
        along, across = turned(x - point.real, y - point.imag, angle)
        aside, within = np.abs(across - offset), np.minimum(along - back, forth - along)
        body = covered(width / 2 - aside) * covered(within)
        np.maximum(light, float(np.exp(-spread * rng.uniform(0, 2))) * body, out=light)
        np.maximum(centres, ridge_profile(aside, width) * covered(within / 2), out=centres)
        np.maximum(strokes, line_profile(aside) * covered(within / 2), out=strokes)

    light += rng.choice([0, 0.08]) * texture(rng, side)
    dark = rng.random() < 0.5
    planes = photographed(rng, (-light if dark else light)[None], blur=1, noise=0.15)
    nothing = np.zeros_like(centres)
    maps = {"dark_ridge": centres if dark else nothing, "bright_ridge": nothing if dark else centres}
    maps["ridge_width"] = np.full_like(centres, np.log(width))
    if width < 3.5 and rng.random() < 0.4:
        maps |= {"boundary": strokes, "edge": strokes}
    return Example(planes, maps)
