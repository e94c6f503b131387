"""Fit and store the package's small networks."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.spatial import KDTree
from scipy.special import expit

from grouper.elements import context
from grouper.elements.edges import MAGNITUDE
from grouper.imaging.perceptron import Perceptron

EPOCHS = 20
BATCH = 1024
BSDS500 = (
    "the train split of BSDS500, labelled by the Berkeley Segmentation Data Set's annotators "
    "(Martin, Fowlkes, Tal and Malik 2001; Arbelaez, Maire, Fowlkes and Malik 2011)"
)
CRACKFOREST = "CrackForest's photographs 001, 007, ... 115, labelled by its authors (Shi, Cui, Qi, Meng and Chen 2016)"


class Scene(NamedTuple):
    """An image's candidate edgelets with their features and targets, and how many to learn from (None for all)."""

    points: np.ndarray
    features: np.ndarray
    targets: np.ndarray
    taken: int | None


def votes(points: np.ndarray, truth: np.ndarray, tolerance: float, bias: float = 1) -> np.ndarray:
    """1 for the one near and strong edgelet that each true pixel picks, so that the double of an edge is clutter."""
    voted, merit = np.zeros(len(points) + 1), bias * np.append(np.log(points[:, MAGNITUDE]), 0)
    if len(points):
        distance, near = KDTree(points[:, :2]).query(np.argwhere(truth)[:, ::-1], 5, distance_upper_bound=tolerance)
        voted[near[np.arange(len(near)), np.argmin(distance - merit[near], axis=1)]] = 1
    return voted[:-1]


def fit_two_looks(name: str, scenes: list[Scene], data: str, rng: np.random.Generator) -> None:
    """Fit and store a cue, and the network that reconsiders its verdicts in context."""

    def fitted_on(scenes: list[Scene]) -> Perceptron:
        blocks = []
        for _, features, targets, taken in scenes:
            count = len(targets)
            chosen = rng.choice(count, taken, replace=count < taken) if taken and count else np.arange(count)
            blocks.append(np.c_[features.T[chosen], targets[chosen].astype(np.float32)])
        table = np.vstack(blocks)
        return fit(table[:, :-1], table[:, -1], 24, rng)

    first, again = fitted_on(scenes), []
    for points, features, targets, taken in scenes:
        strength = first(features)
        if (kept := strength > context.HOPELESS).any():
            described = context.describe(points[kept], features[:, kept], strength[kept])
            again.append(Scene(points[kept], described, targets[kept], taken and min(taken // 2, 5 * kept.sum())))
    store(name, first, data)
    store(f"{name}.context", fitted_on(again), data)


def fit(
    features: np.ndarray, targets: np.ndarray, units: int, rng: np.random.Generator, decay: float = 2e-5
) -> Perceptron:
    """Minimise the cross-entropy with Adam. `features` has a row for each example."""
    mean, spread = features.mean(axis=0, dtype=float), features.std(axis=0, dtype=float)
    inputs, targets = np.ones((len(features), len(mean) + 1), np.float32), targets.astype(np.float32)
    inputs[:, :-1] = (features - mean.astype(np.float32)) / spread.astype(np.float32)
    hidden, output = (rng.normal(0, 0.15, size).astype(np.float32) for size in ((units, len(mean) + 1), units + 1))
    moments = [(np.zeros_like(weights), np.zeros_like(weights)) for weights in (hidden, output)]
    for epoch in range(EPOCHS):
        rate, loss = 0.004 * (1 - epoch / EPOCHS) ** 2, 0.0
        for batch in np.array_split(rng.permutation(len(inputs)), len(inputs) // BATCH):
            x = inputs[batch]
            active = np.c_[np.maximum(x @ hidden.T, 0), x[:, -1]]
            odds = active @ output
            loss += (np.logaddexp(0, odds) - targets[batch] * odds).sum()
            error = (expit(odds) - targets[batch]) / len(x)
            slopes = (np.outer(error, output[:-1]) * (active[:, :-1] > 0)).T @ x, error @ active
            for weights, slope, (first, second) in zip((hidden, output), slopes, moments, strict=True):
                slope += decay * weights
                first += 0.1 * (slope - first)
                second += 0.01 * (slope**2 - second)
                weights -= rate * first / (np.sqrt(second) + 1e-8)
    print(f"{len(inputs):,} examples, cross-entropy {loss / len(inputs):.4f}", flush=True)
    raw = hidden[:, :-1] / spread
    return Perceptron(np.c_[raw, hidden[:, -1] - raw @ mean].astype(np.float32), output.astype(np.float32))


def store(name: str, network: Perceptron, data: str) -> None:
    """Write a network's weights."""
    store_numbers(name, {key: value.astype(float).round(4).tolist() for key, value in vars(network).items()}, data)


def store_numbers(name: str, numbers: dict[str, Any], data: str) -> None:
    """Write grouper/imaging/fitted/NAME.json."""
    content = {"provenance": f"Fitted by scripts/fit_{name.partition('.')[0]}.py on {data}.", **numbers}
    (Path(__file__).parents[2] / f"grouper/imaging/fitted/{name}.json").write_text(json.dumps(content) + "\n")
