"""Small fitted networks with one hidden layer. Their weights are in `fitted/`, with where they came from."""

import json
from dataclasses import dataclass
from functools import cache
from importlib import resources
from typing import Any

import numpy as np

from grouper.jit import kernel
from grouper.model import Floats


@dataclass(frozen=True, eq=False)
class Perceptron:
    """The weights of each hidden unit, and of the output. The last weight of each row is its bias."""

    hidden: Floats
    output: Floats

    def __call__(self, features: Floats) -> Floats:
        """A probability for each column of `features`."""
        return 0.5 + 0.5 * np.tanh(_log_odds(np.ascontiguousarray(features, np.float32), self.hidden, self.output) / 2)


@cache
def numbers(name: str) -> Any:
    """One of the files of fitted numbers that ship with the package."""
    return json.loads(resources.files("grouper.imaging").joinpath("fitted", f"{name}.json").read_text("utf-8"))


@cache
def fitted(name: str) -> Perceptron:
    """One of the networks among them."""
    weights = numbers(name)
    return Perceptron(np.array(weights["hidden"], np.float32), np.array(weights["output"], np.float32))


@kernel
def _log_odds(features: Floats, hidden: Floats, output: Floats) -> Floats:
    """output . relu(hidden . features)."""
    count = features.shape[1]
    total, unit = np.zeros(count), np.empty(1024, np.float32)
    for start in range(0, count, len(unit)):
        part = total[start : start + len(unit)]
        for h in range(len(hidden)):
            for i in range(len(part)):
                unit[i] = hidden[h, -1]
            for f in range(len(features)):
                weight, values = hidden[h, f], features[f, start:]
                for i in range(len(part)):
                    unit[i] += weight * values[i]
            for i in range(len(part)):
                part[i] += output[h] * max(unit[i], 0)
        for i in range(len(part)):
            part[i] += output[-1]
    return total
