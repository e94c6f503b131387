"""Ridges 1 to 45 px wide, with crossings, forks, ends and gaps, among things that are not ridges."""

import numpy as np

from grouper.training.augment import log_uniform, one_of
from grouper.training.scenes.camera import coordinates, covered, photographed, swell, texture, tint
from grouper.training.scenes.outlines import Curve, bent_coordinates, distance_inside, random_curve
from grouper.training.targets import Example, ridge_profile


def _reflected_border(rng: np.random.Generator, side: int) -> np.ndarray:
    """A strip of something else along an image's frame. Its reflection makes it look like a ridge."""
    x, y = coordinates(side)
    width = log_uniform(rng, 1, 14) + rng.normal(0, 0.03) * (x - side / 2)
    strip = covered(width - np.abs(y - int(rng.integers(4, 12)) + 0.5))
    return rng.uniform(-2.5, 2.5) * np.rot90(strip, int(rng.integers(4)))


def clutter(rng: np.random.Generator, side: int) -> np.ndarray:
    """A strip along the frame, a step edge, or some round spots, of about unit contrast."""
    if rng.random() < 0.3:
        return _reflected_border(rng, side)
    if rng.random() < 0.55:
        x, y = bent_coordinates(rng, side, 25)
        left, top = rng.uniform(-0.3 * side, 1.3 * side, 2).tolist()
        size = side * rng.uniform(0.5, 0.9)
        distance = distance_inside(rng, x - left, y - top, one_of(rng, ["box", "ellipse"]), size, 1.5 * size)
        return rng.uniform(-2, 2) * covered(distance / log_uniform(rng, 1, 6))
    x, y = coordinates(side)
    light = np.zeros_like(x)
    for left, top in rng.uniform(0, side, (rng.integers(1, 9), 2)).tolist():
        distance = log_uniform(rng, 1, 12) - np.sqrt((x - left) ** 2 + (y - top) ** 2)
        light += rng.uniform(-1.5, 1.5) * covered(distance)
    return light


def _body(curve: Curve, width: np.ndarray, profile: str) -> np.ndarray:
    """The contrast of a ridge, which is a half at its width's ends."""
    if profile == "flat":
        across = covered(width / 2 - curve.aside)
    elif profile == "round":
        across = np.sqrt((1 - (curve.aside / (0.56 * width + 0.3)) ** 2).clip(0))
    else:
        across = np.exp2(-(np.minimum(2 * curve.aside / width, 5) ** 2))
    return across * covered(curve.within)


def _start(rng: np.random.Generator, centres: np.ndarray, *, fork: bool) -> np.ndarray:
    """A point anywhere, or for a fork on one of the centre lines so far."""
    if not fork:
        return rng.uniform(0.05, 0.95, 2) * len(centres)
    return one_of(rng, list(np.argwhere(centres > 0.9)))[::-1]


def ridges(rng: np.random.Generator, side: int, ground: np.ndarray | None = None) -> Example:
    """A few ridges on a clean or a textured ground. A given `ground` has a grain of unit variance."""
    typical = log_uniform(rng, 1.2, 8) if rng.random() < 0.68 else log_uniform(rng, 7, 45)
    wiggle = 0 if rng.random() < 0.3 else rng.uniform(0.2, 1.6)
    profile = one_of(rng, ["flat", "flat", "round", "soft"])
    uneven = 0 if rng.random() < 0.4 else rng.uniform(0.05, 0.3)
    spread = one_of(rng, [0, 0.2, 0.45])
    both_kinds = rng.random() < 0.1

    # Kind 0 has the scene's main polarity, and kind 1 the other.
    bodies, centres = np.zeros((2, 2, side, side), np.float32)
    log_width = np.zeros((side, side), np.float32)
    swelling = np.exp(uneven * swell(rng, side, 25 + 4 * typical))
    for number in range(rng.integers(1, 3 + int(26 / (typical + 2)))):
        kind = int(both_kinds and rng.random() < 0.4)
        mean_width = float(np.clip(typical * np.exp(rng.normal(0, spread)), 1, 45))
        if number and typical > 10 and rng.random() < 0.5:
            mean_width = rng.uniform(1.5, 6)
        fork = rng.random() < 0.45 and centres[kind].max() > 0.9
        curve = random_curve(rng, side, _start(rng, centres[kind], fork=fork), mean_width, wiggle, fork=fork)
        width = mean_width * swelling
        strength = float(np.exp(-min(abs(rng.normal(0, spread)), 0.9)))

        centre = ridge_profile(curve.aside, width) * covered(curve.within / 2)
        centre *= 1 - (bodies[kind] > 0.4) * (log_width > np.log(3 * mean_width)) * (not fork)
        log_width = np.where(centre > centres.max(axis=0), np.log(width), log_width)
        np.maximum(centres[kind], centre, out=centres[kind])
        np.maximum(bodies[kind], strength * _body(curve, width, profile), out=bodies[kind])

    channels = 3 if rng.random() < 0.3 else 1
    fading = (1 + uneven * swell(rng, side, log_uniform(rng, 6, 60))).clip(0.3)
    light = (bodies[0] - bodies[1]) * fading * tint(rng, channels)
    margin = min(0.12 + 0.06 * typical, 0.5) * float(np.exp(-spread))  # Broad ridges stand out of more noise.
    if ground is not None:
        light += margin * rng.uniform(0.5, 1.1) * ground
    elif rng.random() < 0.6:
        shown = 1 - rng.uniform(0, 1) * bodies.max(axis=0)
        light += margin * rng.uniform(0.1, 1) * tint(rng, channels, 0.2) * texture(rng, side) * shown
    if rng.random() < 0.5:
        light += (
            clutter(rng, side) * tint(rng, channels) * (1 - one_of(rng, [0, 0.8]) * bodies.max(axis=0)).astype("f4")
        )
    dark = rng.random() < 0.5
    light = (-light if dark else light) + (channels > 1) * 2 * tint(rng, channels, 0.2)
    planes = photographed(rng, light, blur=min(0.6 + typical / 5, 2), noise=margin)
    maps = {"dark_ridge": centres[int(not dark)], "bright_ridge": centres[int(dark)], "ridge_width": log_width}
    return Example(planes, maps)
