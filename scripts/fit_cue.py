"""Fit the boundary cue on the BSDS500 training photographs and on random drawings.

Usage: python scripts/fit_cue.py PATH_TO_BSDS500. Rewrites grouper/elements/cue.json.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from bsds import photographs
from drawings import drawing
from scipy.spatial import KDTree
from scipy.special import expit

from grouper.elements import find_candidates
from grouper.elements.edges import MAGNITUDE

HIDDEN = 24
DRAWINGS = 1500
EPOCHS = 20
BATCH = 1024
TOLERANCE = 3.5
PROVENANCE = (
    "Fitted by scripts/fit_cue.py on generated drawings and on the train split of BSDS500, labelled by the Berkeley "
    "Segmentation Data Set's annotators (Martin, Fowlkes, Tal and Malik 2001; Arbelaez, Maire, Fowlkes and Malik 2011)."
)


def examples(image: np.ndarray, truths: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Features and targets. Each true pixel votes for one edgelet nearby, so that the double of an edge is clutter."""
    points, features, _ = find_candidates(image, *image.shape[:2])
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


def fit(features: np.ndarray, targets: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Minimise the cross-entropy with Adam. Returns the weights for raw features, each row's bias last."""
    mean, spread = features.mean(axis=0, dtype=float), features.std(axis=0, dtype=float)
    inputs = np.c_[(features - mean) / spread, np.ones(len(features))].astype(np.float32)
    hidden, output = rng.normal(0, 0.15, (HIDDEN, inputs.shape[1])), rng.normal(0, 0.15, HIDDEN + 1)
    moments = [(np.zeros_like(weights), np.zeros_like(weights)) for weights in (hidden, output)]
    for epoch in range(EPOCHS):
        rate, loss = 0.004 * (1 - epoch / EPOCHS) ** 2, 0.0
        for batch in np.array_split(rng.permutation(len(inputs)), len(inputs) // BATCH):
            x = inputs[batch]
            units = np.c_[np.maximum(x @ hidden.T, 0), np.ones(len(x))]
            odds = units @ output
            loss += (np.logaddexp(0, odds) - targets[batch] * odds).sum()
            error = (expit(odds) - targets[batch]) / len(x)
            slopes = (np.outer(error, output[:-1]) * (units[:, :-1] > 0)).T @ x, error @ units
            for weights, slope, (first, second) in zip((hidden, output), slopes, moments, strict=True):
                slope += 2e-5 * weights
                first += 0.1 * (slope - first)
                second += 0.01 * (slope**2 - second)
                weights -= rate * first / (np.sqrt(second) + 1e-8)
        print(f"epoch {epoch + 1}: cross-entropy {loss / len(inputs):.4f}", flush=True)
    raw = hidden[:, :-1] / spread
    return np.c_[raw, hidden[:, -1] - raw @ mean], output


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bsds", type=Path)
    rng = np.random.default_rng(0)
    features, targets = map(np.concatenate, zip(*training_set(parser.parse_args().bsds, rng), strict=True))
    hidden, output = fit(features, targets, rng)
    fitted = {"provenance": PROVENANCE, "hidden": hidden.round(4).tolist(), "output": output.round(4).tolist()}
    (Path(__file__).parent.parent / "grouper/elements/cue.json").write_text(json.dumps(fitted) + "\n")


if __name__ == "__main__":
    main()
