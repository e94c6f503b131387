"""Fit the boundary cue on the BSDS500 training photographs and on random drawings.

Usage: python scripts/fit_cue.py PATH_TO_BSDS500. Rewrites grouper/fitted/cue.json.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from bsds import photographs
from drawings import drawing
from fitting import BSDS500, fit, store
from scipy.spatial import KDTree

from grouper.elements import find_candidates
from grouper.elements.edges import MAGNITUDE
from grouper.elements.planes import opponent_planes

HIDDEN = 24
DRAWINGS = 1500
TOLERANCE = 3.5


def examples(image: np.ndarray, truths: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Features and targets. Each true pixel votes for one edgelet nearby, so that the double of an edge is clutter."""
    points, features, *_ = find_candidates(opponent_planes(image))
    votes = np.zeros((len(truths), len(points) + 1))
    merit = np.append(np.log(points[:, MAGNITUDE]), 0)
    for vote, truth in zip(votes, truths if len(points) else [], strict=False):
        distance, near = KDTree(points[:, :2]).query(np.argwhere(truth)[:, ::-1], 5, distance_upper_bound=TOLERANCE)
        vote[near[np.arange(len(near)), np.argmin(distance - merit[near], axis=1)]] = 1
    return features.T, (votes.mean(axis=0) + votes.max(axis=0))[:-1] / 2


def training_set(root: Path, rng: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for index, (image, truths) in enumerate(photographs(root, "train")):
        yield examples(image, truths)
        if index % 3 == 0:
            yield examples(image.mean(axis=2), truths)
    for _ in range(DRAWINGS):
        image, truth = drawing(rng)
        features, targets = examples(image, [truth])
        # The same number from each drawing, so that small clean ones count as much as large noisy ones.
        chosen = rng.choice(len(targets), 400 if len(targets) else 0, replace=len(targets) < 400)
        yield features[chosen], targets[chosen]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bsds", type=Path)
    rng = np.random.default_rng(0)
    features, targets = map(np.concatenate, zip(*training_set(parser.parse_args().bsds, rng), strict=True))
    store("cue", fit(features, targets, HIDDEN, rng), f"generated drawings and on {BSDS500}")


if __name__ == "__main__":
    main()
