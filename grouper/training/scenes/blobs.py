"""Fields of separate, touching or packed objects: nuclei, particles, grains and cells within walls."""

from dataclasses import dataclass

import numpy as np

from grouper.training.augment import log_uniform, one_of
from grouper.training.scenes.camera import covered, photographed, swell, texture, tint, turned
from grouper.training.scenes.outlines import FORMS, bent_coordinates, distance_inside
from grouper.training.targets import Example, Maps, line_profile, ridge_profile

_MOST_BLOBS = 70


@dataclass(frozen=True)
class Field:
    """For each pixel, the number of the nearest object, the distance inside it, and that over the object's largest."""

    owner: np.ndarray
    distance: np.ndarray
    depth: np.ndarray


class _Canvas:
    """Shapes that share out what they overlap."""

    def __init__(self, rng: np.random.Generator, side: int, radius: float) -> None:
        self.rng, self.side = rng, side
        self.x, self.y = bent_coordinates(rng, side, radius)
        self.first = np.full((side, side), -99, np.float32)
        self.second = self.first.copy()
        self.owner = np.zeros((side, side), np.intp)
        self.count = 0

    def add(self, centre: np.ndarray, form: str, short: float, long: float, overlap: float) -> None:
        """Add a shape, unless another lies deeper in it than `overlap` times its short half axis."""
        x, y = centre.tolist()
        reach = 1.5 * long + 7
        box = tuple(slice(max(int(middle - reach), 0), max(int(middle + reach), 0)) for middle in (y, x))
        first = self.first[box]
        if first.size == 0:
            return
        distance = distance_inside(self.rng, self.x[box] - x, self.y[box] - y, form, short, long)
        if np.minimum(distance, first).max() > overlap * short:
            return
        self.count += 1
        self.owner[box][distance > first] = self.count
        np.maximum(self.second[box], np.minimum(distance, first), out=self.second[box])
        np.maximum(first, distance, out=first)

    def field(self) -> Field:
        distance = np.minimum(self.first, (self.first - self.second) / 2 + 99 * (self.first < 0))
        largest = np.ones(self.count + 1, np.float32)
        np.maximum.at(largest, self.owner.ravel(), distance.ravel())
        return Field(self.owner, distance, np.maximum(distance, 0) / largest[self.owner])


def _scattered(rng: np.random.Generator, side: int, radius: float, elongation: float) -> Field:
    canvas = _Canvas(rng, side, radius)
    forms = FORMS if rng.random() < 0.15 else [one_of(rng, FORMS)]
    spread = one_of(rng, [0.08, 0.15, 0.25, 0.5])
    clumping = one_of(rng, [0, 0.3, 0.5, 0.8])
    overlap = rng.uniform(0.05, 0.35) if clumping else -0.1
    count = log_uniform(rng, 0.06, 1.3) * side**2 / (np.pi * radius**2 * elongation)
    centre, last = rng.uniform(0, side, 2), radius
    for _ in range(int(np.clip(count, 2, _MOST_BLOBS * rng.uniform(0.2, 1)))):
        short = max(radius * float(np.exp(rng.normal(0, spread))), 2.5)
        if rng.random() < clumping:
            angle = rng.uniform(0, 2 * np.pi)
            centre = centre + (last + short) * rng.uniform(0.78, 1.02) * np.array([np.cos(angle), np.sin(angle)])
        else:
            centre = rng.uniform(0, side, 2)
        canvas.add(centre, one_of(rng, forms), short, short * elongation ** rng.uniform(0.5, 1.2), overlap)
        last = short
    return canvas.field()


def _packed(rng: np.random.Generator, side: int, radius: float) -> Field:
    canvas = _Canvas(rng, side, radius)
    pitch, jitter, swollen = 2 * radius, rng.uniform(0.05, 0.3), one_of(rng, [1.05, 1.25, 1.8, 1.8])
    stretch = log_uniform(rng, 1, 2) if swollen > 1.5 else 1
    rows, columns = np.mgrid[-side : side : 0.87 * pitch, -side : side : stretch * pitch]
    columns[::2] += stretch * pitch / 2
    centres = np.stack(turned(columns.ravel(), rows.ravel(), rng.uniform(0, np.pi)), axis=1) + side / 2
    centres += rng.normal(0, jitter * pitch, centres.shape)
    for centre in centres[(np.abs(centres - side / 2) < side / 2 + radius).all(axis=1)]:
        size = float(swollen * stretch * radius * rng.uniform(0.93, 1.07))
        canvas.add(centre, "ellipse", size, size, overlap=1 - 0.4 / (swollen * stretch))
    return canvas.field()


def _bricks(rng: np.random.Generator, side: int, radius: float) -> Field:
    """Oblongs in courses, as in a wall or a plant's stem."""
    along, across = turned(*bent_coordinates(rng, side, 3 * radius), one_of(rng, [0, np.pi / 2, rng.uniform(0, np.pi)]))
    length = 2 * radius * log_uniform(rng, 1, 4)
    course, up = np.divmod(across, 2 * radius)
    course = (course - course.min()).astype(int)
    brick, on = np.divmod(along + rng.uniform(0, length, course.max() + 1).astype(np.float32)[course], length)
    distance = np.minimum(np.minimum(up, 2 * radius - up), np.minimum(on, length - on)).astype(np.float32)
    owner = np.unique(1000 * course + brick, return_inverse=True)[1] + 1
    return Field(owner, distance, distance / np.float32(radius))


def _tissue(rng: np.random.Generator, side: int, channels: int) -> np.ndarray:
    """A ground of broad patches, each with a shade and a grain of its own."""
    patch = covered(swell(rng, side, rng.uniform(100, 200)) * rng.uniform(5, 30))
    grain = rng.uniform(0.03, 0.15) * texture(rng, side)
    return patch * (rng.uniform(-1, 1) * tint(rng, channels, 0.7) + grain)


def _each(rng: np.random.Generator, field: Field, channels: int = 1) -> np.ndarray:
    """A normal random number for each object, spread over its pixels."""
    return rng.standard_normal((channels, field.owner.max() + 1), np.float32)[:, field.owner]


def _surfaces(rng: np.random.Generator, field: Field, radius: float) -> np.ndarray:
    """A brightness of about 1 that is flat, domed, hollow, lit from one side or textured."""
    side = len(field.owner)
    light = np.ones((side, side), np.float32)
    dome = np.sqrt(field.depth * (2 - field.depth).clip(0))
    if rng.random() < 0.4:
        light += rng.uniform(-0.7, 0.7) * (dome - 0.8)
    if rng.random() < 0.15:
        down, across = np.gradient(dome)
        slope = turned(down, across, rng.uniform(0, 2 * np.pi))[0]
        light += rng.uniform(0.2, 0.7) * (radius * slope).clip(-1.3, 1.3)
    if rng.random() < 0.55:
        light += log_uniform(rng, 0.04, 0.3) * texture(rng, side, log_uniform(rng, 0.5, 0.6 + radius / 6))
    if radius > 9 and rng.random() < 0.2:
        spots = (3 * swell(rng, side, radius * rng.uniform(0.4, 0.9)) - 4).clip(0, 1)
        light += rng.uniform(-0.8, 0.9) * spots * (field.depth > 0.25)
    return light


def _maps(field: Field, inside: np.ndarray) -> Maps:
    return {"inside": inside, "depth": field.depth, "wall": line_profile(field.distance)}


def _with_contours(maps: Maps) -> Maps:
    return maps | {"boundary": maps["wall"], "edge": maps["wall"]}


def scattered_blobs(rng: np.random.Generator, side: int) -> Example:
    """Objects of 3 to 60 px in radius on a ground."""
    radius = log_uniform(rng, 3, 18) if rng.random() < 0.65 else log_uniform(rng, 12, 60)
    elongation = log_uniform(rng, 1.6, 5 if radius < 12 else 2) if rng.random() < 0.25 else one_of(rng, [1, 1.2, 1.5])
    field = _scattered(rng, side, radius, float(elongation))
    channels = 3 if rng.random() < 0.4 else 1
    inside = np.where(field.distance > 0, 1, covered(field.distance)).astype(np.float32)
    inside -= (0.5 - field.distance).clip(0, 0.5) * (field.distance > 0) * _beside_ground(field)

    spread = float(one_of(rng, [0.03, 0.15, 0.3, 0.6]))
    brightness = np.exp(spread * _each(rng, field).clip(-1.6, 2))
    colour = tint(rng, channels) + (channels > 1) * rng.uniform(0, 0.3) * _each(rng, field, channels)
    if rng.random() < 0.06:
        brightness *= np.sign(_each(rng, field) + 0.4)
    light = inside * brightness * colour * _surfaces(rng, field, radius)
    rimmed = radius > 5 and rng.random() < 0.3
    if rimmed:
        rim = line_profile(field.distance - rng.uniform(0, 1), rng.uniform(0.6, 1 + radius / 25))
        light = light * rng.uniform(0, 1) + float(one_of(rng, [-1, 1])) * rng.uniform(0.6, 1.2) * rim
    if rng.random() < 0.2:
        glow = np.exp(np.minimum(field.distance, 0) / rng.uniform(1, 2.5)) * (1 - inside)
        light += rng.uniform(-0.5, 0.35) * glow
    faintest = float(np.exp(-1.2 * spread))
    rough = rng.random() < 0.5
    if rough:
        roughness = faintest * log_uniform(rng, 0.03, 0.12 + min(radius, 15) / 80)
        light += roughness * tint(rng, channels) * texture(rng, side) * (1 - 0.7 * inside)
    in_tissue = radius < 12 and rng.random() < 0.25
    if in_tissue:
        light += _tissue(rng, side, channels)
    light = light * (1 if rng.random() < 0.55 else -1) + (channels > 1) * 2 * tint(rng, channels, 0.15)

    noise = faintest * min(0.12 + radius / 35, 0.6) * (0.5 if rimmed else 1)
    planes = photographed(rng, light, blur=min(0.6 + radius / 8, 2.5), noise=noise)
    maps = _maps(field, inside)
    if in_tissue:
        return Example(planes, maps)
    if rng.random() < (0.3 if rough else 0.7):
        maps = _with_contours(maps)
    elif elongation < 1.6 and not rimmed and rng.random() < 0.3:
        maps |= dict.fromkeys(("dark_ridge", "bright_ridge"), np.zeros_like(inside))
    return Example(planes, maps)


def _beside_ground(field: Field) -> np.ndarray:
    """The pixels next to the ground, unlike those on a wall between two objects."""
    ground = np.pad(field.distance < 0, 1)
    return ground[:-2, 1:-1] | ground[2:, 1:-1] | ground[1:-1, :-2] | ground[1:-1, 2:]


def packed_blobs(rng: np.random.Generator, side: int) -> Example:
    """Grains or cells that fill the picture, told apart by walls, by their shades, or by both."""
    radius = log_uniform(rng, 7, 45)
    field = (_bricks if rng.random() < 0.15 else _packed)(rng, side, radius)
    channels = 3 if rng.random() < 0.3 else 1
    walled = rng.random() < 0.8
    shades = rng.uniform(0, 0.3) if walled else 0.6
    light = _surfaces(rng, field, radius) * 0.6 + shades * _each(rng, field) + shades / 2 * _each(rng, field, channels)
    width = log_uniform(rng, 1.2, 2 + radius / 5) if walled else 0
    wall = covered(width / 2 - field.distance) if walled else covered(-field.distance - 0.5)
    strength = (1 + rng.uniform(0, 0.35) * swell(rng, side, 2 * radius)).clip(0.25)
    light = light * (1 - wall) + wall * (0.6 - strength * tint(rng, channels))
    dark = rng.random() < 0.6
    planes = photographed(rng, light if dark else -light, blur=1.3, noise=0.25 if walled else 0.1)

    maps = _maps(field, covered(field.distance - max(width / 2 - 0.5, 0) + 0.5 * (not walled)))
    if width < 4 and rng.random() < 0.35:
        maps = _with_contours(maps)
    if walled and field.distance.min() > -1 and rng.random() < 0.7:
        names = ("dark_ridge", "bright_ridge") if dark else ("bright_ridge", "dark_ridge")
        maps |= dict(zip(names, (ridge_profile(field.distance, width), np.zeros_like(wall)), strict=True))
    return Example(planes, maps)
