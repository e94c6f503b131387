"""Pictures side by side, for the manual."""

import io
from pathlib import Path

import imageio.v3 as iio
import numpy as np
from PIL import Image

import grouper
from grouper.imaging.display import levels

ROOT = Path(__file__).parents[2]
DATA = ROOT / "data"


def fitted(picture: Image.Image, height: int) -> np.ndarray:
    size = round(picture.width * height / picture.height), height
    return np.asarray(picture.convert("RGB").resize(size, Image.Resampling.LANCZOS))


def plain(image: np.ndarray, height: int) -> np.ndarray:
    """An image before any grouping."""
    shown = image if image.dtype == np.uint8 else np.uint8(255 * levels(image, 1000)[..., 0])
    return fitted(Image.fromarray(shown), height)


def drawn(result, image: np.ndarray | None, height: int) -> np.ndarray:
    """A result over its image."""
    buffer = io.BytesIO()
    grouper.draw(result, image).savefig(buffer, dpi=200)
    return fitted(Image.open(buffer), height)


def write(name: str, *rows: list[np.ndarray]) -> None:
    pixels = np.vstack(
        [np.hstack([np.pad(one, ((3, 3), (3, 3), (0, 0)), constant_values=255) for one in row]) for row in rows]
    )
    iio.imwrite(ROOT / f"docs/{name}.jpg", pixels, quality=86, subsampling=0)
