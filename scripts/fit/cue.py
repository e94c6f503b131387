"""Fit the boundary cue on the BSDS500 training photographs and on random drawings.

Usage: python -m scripts.fit.cue PATH_TO_BSDS500. Rewrites cue.json and cue.context.json in grouper/imaging/fitted.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from grouper.elements import find_candidates
from grouper.imaging.planes import opponent_planes
from scripts.datasets import photographs
from scripts.fit.drawings import drawing
from scripts.fit.perceptrons import BSDS500, Scene, fit_two_looks, votes

DRAWINGS = 1500
TOLERANCE = 3.5


def scene(image: np.ndarray, truths: list[np.ndarray], taken: int | None = None) -> Scene:
    points, features, *_ = find_candidates(opponent_planes(image))
    drawn = np.array([votes(points, truth, TOLERANCE) for truth in truths])
    return Scene(points.copy(), features, (drawn.mean(axis=0) + drawn.max(axis=0)) / 2, taken)


def scenes(root: Path, rng: np.random.Generator) -> Iterator[Scene]:
    for index, (image, truths) in enumerate(photographs(root, "train")):
        yield scene(image, truths)
        if index % 3 == 0:
            yield scene(image.mean(axis=2), truths)
    for _ in range(DRAWINGS):
        image, truth = drawing(rng)
        # The same number from each drawing, so that small clean ones count as much as large noisy ones.
        yield scene(image, [truth], 400)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bsds", type=Path)
    rng = np.random.default_rng(0)
    fit_two_looks("cue", list(scenes(parser.parse_args().bsds, rng)), f"generated drawings and on {BSDS500}", rng)


if __name__ == "__main__":
    main()
