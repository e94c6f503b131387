"""A second look at each edgelet, given what the first made of those round it.

Likely neighbours ahead and behind carry a faint stretch, and likely ones to the sides suppress it.
"""

import numpy as np

from grouper.elements.edges import TX, TY, X, Y, parallel, probe
from grouper.imaging.perceptron import Perceptron
from grouper.imaging.planes import halve
from grouper.model import Floats

LEVELS = 4
# An edgelet that is less likely than this at first sight gets no second look.
HOPELESS = 0.04
# At the edgelet, to either side, and ahead and behind.
ASIDE, AHEAD = (0, 1.7, -1.7, 0, 0), (0, 0, 0, 2.5, -2.5)


def reconsider(network: Perceptron, points: Floats, features: Floats, strength: Floats) -> Floats:
    """Each edgelet's probability after a second look."""
    hopeful, revised = np.flatnonzero(strength > HOPELESS), strength.copy()
    if len(hopeful):
        revised[hopeful] = network(describe(points[hopeful], features.take(hopeful, axis=1), strength[hopeful]))
    return revised


def describe(points: Floats, features: Floats, strength: Floats) -> Floats:
    """The first look's `features` and verdict, then the likely edgelets round each one at four scales."""
    column, row = (np.rint(points[:, axis].clip(0) / 2).astype(int) for axis in (X, Y))
    height, width = row.max() + 8, column.max() + 8
    tx, ty, weight = points[:, TX], points[:, TY], strength**2
    parts = weight, weight * (ty * ty - tx * tx), -weight * 2 * tx * ty
    field = np.array([np.bincount(row * width + column, part, height * width) for part in parts], np.float32)
    field = field.reshape(3, height, width)
    best = np.partition(strength, len(strength) * 19 // 20)[len(strength) * 19 // 20]
    rows = [*features, np.log(strength / (1.001 - strength)), np.full(len(points), best)]
    for level in range(1, LEVELS + 1):
        field = halve(field) if level > 1 else field
        probed = probe(field, points, ASIDE, AHEAD, 0.5**level)
        for here, *round_ in np.sqrt(probed[:, 0]), np.sqrt(parallel(probed, points).clip(0)):
            rows += [here, *(pick(*pair) for pair in (round_[:2], round_[2:]) for pick in (np.minimum, np.maximum))]
    return np.array(rows, np.float32)
