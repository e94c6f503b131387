"""The generated micrographs in data/: nuclei in two channels, and pollen with masks."""

from pathlib import Path

import imageio.v3 as iio
import numpy as np
import tifffile
from scipy import ndimage

SHAPE = 256, 320
MICRONS = 0.5


def scattered(rng: np.random.Generator, count: int, gap: float) -> np.ndarray:
    """Points (y, x) that are at least `gap` apart."""
    points: list[np.ndarray] = []
    while len(points) < count:
        point = rng.uniform(0, SHAPE)
        if all(np.linalg.norm(point - other) >= gap for other in points):
            points.append(point)
    return np.array(points)


def polar(centre: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's distance and direction from a point."""
    down, across = np.indices(SHAPE) - centre[:, None, None]
    return np.hypot(across, down), np.arctan2(down, across)


def grain(rng: np.random.Generator, size: float) -> np.ndarray:
    """A random texture of unit variance."""
    field = ndimage.gaussian_filter(rng.standard_normal(SHAPE), size)
    return field / field.std()


def nuclei(rng: np.random.Generator, count: int, glowing: float) -> tuple[np.ndarray, np.ndarray]:
    """A DAPI and a GFP channel, in which a share of the nuclei glow; and the nuclei's labels."""
    reach = []
    for centre in scattered(rng, count, gap=21):
        distance, direction = polar(centre)
        oval = 1 + rng.uniform(0.05, 0.2) * np.cos(2 * direction + rng.uniform(0, 2 * np.pi))
        reach.append(distance / (rng.uniform(9.5, 13) * oval))
    labels = np.where(np.min(reach, axis=0) < 1, np.argmin(reach, axis=0) + 1, 0)

    body = np.sqrt((1.3 - np.min(reach, axis=0) ** 2).clip(0))
    dapi = np.r_[0, rng.uniform(350, 900, count)][labels] * body * np.exp(0.1 * grain(rng, 1.3))
    glows = rng.random(count) < glowing
    gfp = np.r_[0, np.where(glows, 600, 40) * rng.uniform(0.7, 1.3, count)][labels] * body
    light = 100 + ndimage.gaussian_filter(np.stack([dapi, gfp]), (0, 1, 1))
    return rng.poisson(light).astype(np.uint16), labels


def pollen(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Spiny grains among smooth ones, and the labels of the spiny ones."""
    shade, labels = np.zeros(SHAPE), np.zeros(SHAPE, np.uint8)
    for centre in scattered(rng, 28, gap=38):
        distance, direction = polar(centre)
        is_spiny = rng.random() < 0.5
        spines = 1 + 0.13 * is_spiny * np.cos(11 * direction + rng.uniform(0, 2 * np.pi))
        inside = distance < rng.uniform(12, 16) * spines
        shade[inside] = rng.uniform(70, 110)
        labels[inside] = (labels.max() + 1) * is_spiny
    light = 205 + 3 * grain(rng, 40) - ndimage.gaussian_filter(shade * np.exp(0.12 * grain(rng, 1.5)), 0.8)
    return rng.normal(light, 3).clip(0, 255).astype(np.uint8), labels


def write_all(data: Path) -> None:
    """Fill `data`/nuclei and `data`/pollen."""
    rng = np.random.default_rng(0)
    for folder in ("nuclei", "pollen/images", "pollen/masks"):
        (data / folder).mkdir(parents=True, exist_ok=True)

    metadata = {"axes": "CYX", "Channel": {"Name": ["DAPI", "GFP"]}, "PhysicalSizeX": MICRONS, "PhysicalSizeY": MICRONS}
    for name, count, glowing in (("control", 62, 0.1), ("treated", 44, 0.6)):
        channels, _ = nuclei(rng, count, glowing)
        fixed = metadata | {"UUID": f"urn:uuid:00000000-0000-4000-8000-{count:012}"}
        tifffile.imwrite(data / f"nuclei/{name}.tif", channels, ome=True, metadata=fixed, compression="zlib")

    for name in "abc":
        image, labels = pollen(rng)
        iio.imwrite(data / f"pollen/images/{name}.png", image)
        iio.imwrite(data / f"pollen/masks/{name}.png", labels)
    iio.imwrite(data / "pollen/new.png", pollen(rng)[0])
