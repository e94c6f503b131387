"""Read local copies of data sets. BSDS500 is laid out as images/SPLIT/*.jpg and groundTruth/SPLIT/*.mat."""

from collections.abc import Container, Iterator
from pathlib import Path

import imageio.v3 as iio
import numpy as np

import grouper


def photographs(
    root: Path, split: str, field: str = "Boundaries", without: Container[str] = ()
) -> Iterator[tuple[np.ndarray, list[np.ndarray]]]:
    """Each photograph but those named in `without`, with each person's "Boundaries" or "Segmentation"."""
    for path in sorted(path for path in (root / "images" / split).glob("*.jpg") if path.stem not in without):
        annotation = root / "groundTruth" / split / f"{path.stem}.mat"
        yield iio.imread(path), grouper.read_truth(annotation, regions=field == "Segmentation")


def segmentations(root: Path, split: str) -> Iterator[np.ndarray]:
    """The regions that the first person drew on each photograph."""
    for path in sorted((root / "groundTruth" / split).glob("*.mat")):
        yield grouper.read_truth(path, regions=True)[0]


def with_masks(root: Path) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each picture in images/ with the grey mask of the same stem in masks/."""
    for path in sorted((root / "images").iterdir()):
        yield iio.imread(path), iio.imread(next((root / "masks").glob(f"{path.stem}.*")), mode="L")


def ridge_pictures(root: Path) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Each picture in images/, its mask from masks/, and the labelled part from fields/. Both may be absent."""
    for path in sorted((root / "images").iterdir()):
        image = iio.imread(path)
        mask, field = (next((root / folder).glob(f"{path.stem}.*"), None) for folder in ("masks", "fields"))
        yield (
            image,
            iio.imread(mask, mode="L") > 0 if mask else np.zeros(image.shape[:2], bool),
            iio.imread(field, mode="L") > 0 if field else np.ones(image.shape[:2], bool),
        )


def owned_borders(root: Path) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Each photograph, with the rows and columns a few pixels to the near and to the far side of people's borders.

    Two channels of a mask each hold one person's direction to the nearer side, as 1 + degrees / 2.
    """
    for path in sorted((root / "images").iterdir()):
        mask = iio.imread(root / "masks" / f"{path.stem}.png")
        y, x, person = np.nonzero(mask[..., :2])
        angle = np.radians(2.0 * (mask[y, x, person] - 1))
        step, last = 4 * np.c_[np.sin(angle), np.cos(angle)], np.subtract(mask.shape[:2], 1)
        near, far = (np.rint(np.c_[y, x] + way * step).astype(int).clip(0, last).T for way in (1, -1))
        yield iio.imread(path), near, far
