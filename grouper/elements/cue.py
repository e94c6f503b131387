"""The boundary cue: the probability that an edgelet lies on an outline and not in texture or noise.

Colour and edge energy are compared across each edgelet at four scales, and a network with one small
hidden layer weighs them. `scripts/fit/cue.py` fits its weights, which are in `fitted/cue.json`.
"""

import numpy as np

from grouper.elements.edges import MAGNITUDE, WIDTH, parallel, probe
from grouper.imaging.planes import halve
from grouper.model import Floats, Ints

LEVELS = 4
ACROSS = (-1.5, 0, 1.5)


def describe(planes: Floats, field: Floats, edgelets: Floats, chain: Ints) -> Floats:
    """The cue's inputs, one row for each feature and one column for each edgelet."""
    rows = [*along_chain(edgelets, chain), edgelets[:, WIDTH] > 0, np.full(len(edgelets), np.sqrt(field[0].mean()))]
    for level in range(1, LEVELS + 1):
        planes, field = halve(planes), halve(field)
        left, centre, right = probe(planes, edgelets, ACROSS, shrink=0.5**level)
        rows += [*np.sqrt(abs(right - left)), *np.zeros((3 - len(planes), len(edgelets)))]
        rows += [np.sqrt(abs(left + right - 2 * centre).sum(axis=0)), *energies(field, edgelets, level)]
    return np.array(rows, np.float32)


def along_chain(edgelets: Floats, chain: Ints) -> list[Floats]:
    """Each edgelet's magnitude, the mean on its chain, and how short that is."""
    magnitude, length = edgelets[:, MAGNITUDE], np.bincount(chain)
    return [np.sqrt(magnitude), np.sqrt(np.bincount(chain, magnitude) / length)[chain], (length**-0.5)[chain]]


def energies(field: Floats, edgelets: Floats, level: int) -> list[Floats]:
    """A pyramid level's energy on the calmer side, on the other and at each edgelet; then how parallel each is."""
    probed = probe(field, edgelets, ACROSS, shrink=0.5**level)
    energy = probed[:, 0]
    calm = energy[0] < energy[2]
    return [
        row
        for left, centre, right in (np.sqrt(energy), parallel(probed, edgelets) / (energy + 1e-3))
        for row in (np.where(calm, left, right), np.where(calm, right, left), centre)
    ]
