"""Read a local copy of BSDS500, laid out as images/SPLIT/*.jpg and groundTruth/SPLIT/*.mat."""

from collections.abc import Iterator
from pathlib import Path

import imageio.v3 as iio
import numpy as np
from scipy.io import loadmat


def photographs(root: Path, split: str) -> Iterator[tuple[np.ndarray, list[np.ndarray]]]:
    """Each photograph, with the boundary map of each person who labelled it."""
    for path in sorted((root / "images" / split).glob("*.jpg")):
        people = loadmat(root / "groundTruth" / split / f"{path.stem}.mat")["groundTruth"][0]
        yield iio.imread(path), [person["Boundaries"][0, 0] > 0 for person in people]


def segmentations(root: Path, split: str) -> Iterator[np.ndarray]:
    """The regions that the first person drew on each photograph."""
    for path in sorted((root / "groundTruth" / split).glob("*.mat")):
        yield loadmat(path)["groundTruth"].flat[0]["Segmentation"].item()
