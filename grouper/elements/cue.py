"""The boundary cue: the probability that an edgelet lies on an outline and not in texture or noise.

Colour and edge energy are compared across each edgelet at four scales, and a network with one small
hidden layer weighs them. `scripts/fit_cue.py` fits its weights, which are in `fitted/cue.json`.
"""

import math

import numpy as np

from grouper.elements.edges import MAGNITUDE, TX, TY, WIDTH, X, Y
from grouper.elements.planes import halve, sample
from grouper.jit import kernel
from grouper.model import Floats, Ints

LEVELS = 4
PER_LEVEL = 10


def describe(planes: Floats, field: Floats, edgelets: Floats, chain: Ints) -> Floats:
    """The cue's inputs, one row for each feature and one column for each edgelet."""
    features = np.empty((5 + LEVELS * PER_LEVEL, len(edgelets)), np.float32)
    magnitude = edgelets[:, MAGNITUDE]
    length = np.bincount(chain)[chain]
    features[0] = np.sqrt(magnitude)
    features[1] = np.sqrt(np.bincount(chain, magnitude)[chain] / length)
    features[2] = length**-0.5
    features[3] = edgelets[:, WIDTH] > 0
    features[4] = np.sqrt(field[0].mean())
    for level in range(LEVELS):
        planes, field = halve(planes), halve(field)
        _compare_sides(planes, field, edgelets, 0.5 ** (level + 1), features[5 + level * PER_LEVEL :])
    return features


@kernel
def _compare_sides(planes: Floats, field: Floats, edgelets: Floats, shrink: float, out: Floats) -> None:
    """Compare one pyramid level at each edgelet (row 1 of the samples) and to either side of it (rows 0 and 2)."""
    colour, energy = np.zeros((3, 3), np.float32), np.zeros((3, 3), np.float32)
    for i in range(len(edgelets)):
        tx, ty = edgelets[i, TX], edgelets[i, TY]
        for row in range(3):
            x, y = edgelets[i, X] * shrink - 1.5 * (row - 1) * ty, edgelets[i, Y] * shrink + 1.5 * (row - 1) * tx
            sample(planes, x, y, colour, row)
            sample(field, x, y, energy, row)
        bend = 0.0
        for c in range(3):
            out[c, i] = math.sqrt(abs(colour[2, c] - colour[0, c]))
            bend += abs(colour[0, c] + colour[2, c] - 2 * colour[1, c])
        out[3, i] = math.sqrt(bend)
        calm = 0 if energy[0, 0] < energy[2, 0] else 2
        for place in range(3):
            row = calm if place == 0 else 2 - calm if place == 1 else 1
            parallel = energy[row, 1] * (ty * ty - tx * tx) - energy[row, 2] * 2 * tx * ty
            out[4 + place, i] = math.sqrt(energy[row, 0])
            out[7 + place, i] = parallel / (energy[row, 0] + 1e-3)
