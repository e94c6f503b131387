"""Fit and store the package's small networks."""

import json
from pathlib import Path

import numpy as np
from scipy.special import expit

from grouper.perceptron import Perceptron

EPOCHS = 20
BATCH = 1024
BSDS500 = (
    "the train split of BSDS500, labelled by the Berkeley Segmentation Data Set's annotators "
    "(Martin, Fowlkes, Tal and Malik 2001; Arbelaez, Maire, Fowlkes and Malik 2011)"
)


def fit(
    features: np.ndarray, targets: np.ndarray, units: int, rng: np.random.Generator, decay: float = 2e-5
) -> Perceptron:
    """Minimise the cross-entropy with Adam. `features` has a row for each example."""
    mean, spread = features.mean(axis=0, dtype=float), features.std(axis=0, dtype=float)
    inputs = np.c_[(features - mean) / spread, np.ones(len(features))].astype(np.float32)
    hidden, output = rng.normal(0, 0.15, (units, inputs.shape[1])), rng.normal(0, 0.15, units + 1)
    moments = [(np.zeros_like(weights), np.zeros_like(weights)) for weights in (hidden, output)]
    for epoch in range(EPOCHS):
        rate, loss = 0.004 * (1 - epoch / EPOCHS) ** 2, 0.0
        for batch in np.array_split(rng.permutation(len(inputs)), len(inputs) // BATCH):
            x = inputs[batch]
            active = np.c_[np.maximum(x @ hidden.T, 0), np.ones(len(x))]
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
    """Write grouper/fitted/NAME.json."""
    weights = {key: value.astype(float).round(4).tolist() for key, value in vars(network).items()}
    content = {"provenance": f"Fitted by scripts/fit_{name.partition('.')[0]}.py on {data}.", **weights}
    (Path(__file__).parent.parent / f"grouper/fitted/{name}.json").write_text(json.dumps(content) + "\n")
