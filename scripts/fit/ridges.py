"""Fit the ridge cue on generated curves and on every other photograph of a set of cracks.

Usage: python -m scripts.fit.ridges PATH_TO_CRACKFOREST, which holds images/ and masks/.
Rewrites ridges.json and ridges.context.json in grouper/imaging/fitted. The second, fourth, ... photographs stay unseen.
"""

import argparse
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from skimage.morphology import skeletonize
from skimage.transform import resize

from grouper.elements.valleys import Valleys
from grouper.imaging.planes import light, opponent_planes
from scripts.datasets import with_masks
from scripts.fit.curves import curves
from scripts.fit.perceptrons import CRACKFOREST, Scene, fit_two_looks, votes

PICTURES = 1500
TOLERANCE = 3.0


def scene(image: np.ndarray, centres: np.ndarray, taken: int | None = None) -> Scene:
    valleys = Valleys(light(opponent_planes(image)))
    return Scene(valleys.points.copy(), valleys.features(), votes(valleys.points, centres, TOLERANCE, 2), taken)


def scenes(root: Path, rng: np.random.Generator) -> Iterator[Scene]:
    for _ in range(PICTURES):
        yield scene(*curves(rng), 900)
    for image, mask in islice(with_masks(root), 0, None, 2):
        for zoom in (0.75, 1, 1, 1.3):
            shape = np.rint(np.multiply(mask.shape, zoom))
            yield scene(resize(image, shape), skeletonize(resize(1.0 * (mask > 0), shape) > 0.4))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cracks", type=Path)
    rng = np.random.default_rng(0)
    fit_two_looks(
        "ridges", list(scenes(parser.parse_args().cracks, rng)), f"generated curves and on {CRACKFOREST}", rng
    )


if __name__ == "__main__":
    main()
