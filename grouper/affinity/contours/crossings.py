"""Where ridges cross or fork, they blur into one for a stretch, and its edgelets lead either way or bend away.

So each knot of touching chains is cut out if its arms pair up into smooth curves, and they are linked across it.
"""

from itertools import combinations

import numpy as np
from scipy.spatial import KDTree

from grouper.affinity.contours.competition import Beliefs
from grouper.affinity.contours.forks import BRANCH, likely_chains
from grouper.model import Bools, Complexes, Edgelets, Floats, Ints
from grouper.model.arrays import pieces

# An arm's course is taken from up to this many edgelets, and from no fewer than the second figure.
ARM, SHORTEST_ARM = 10, 4
MOST_ARMS = 10
# Two arms are one curve if a parabola passes them within this many spacings, as a root mean square.
MISFIT = 0.3


def across_crossings(beliefs: Beliefs, edgelets: Edgelets) -> Beliefs:
    """The beliefs with certain links across every crossing, and without the edgelets inside it."""
    assert edgelets.width is not None
    chain, exits = likely_chains(beliefs)
    exits = exits[np.bincount(chain, beliefs.figure)[chain[exits // 2]] >= BRANCH / 2]
    on, spacing = exits // 2, edgelets.spacing or 1.0
    chain, z = chain[on], edgelets.xy[on] @ np.array([1, 1j]) / spacing
    knot = _knots(z, chain, edgelets.width[on] / spacing)
    arms: dict[int, list[tuple[int, Complexes]]] = {}
    for place in np.flatnonzero((chain[1:] == chain[:-1]) & (knot[1:] != knot[:-1])).tolist():
        tip, step = (place + 1, 1) if knot[place] else (place, -1)
        run = np.arange(tip, min(max(tip + step * ARM, -1), len(z)), step)
        run = run[np.logical_and.accumulate((chain[run] == chain[tip]) & (knot[run] == 0))]
        if len(run) >= SHORTEST_ARM:
            arms.setdefault(knot[tip - step], []).append((exits[tip] ^ (step > 0), z[run]))
    pairs = {number: _paired(own) for number, own in arms.items() if 3 <= len(own) <= MOST_ARMS}
    pairs = {number: own for number, own in pairs.items() if 2 * len(own) >= len(arms[number]) - 1}
    across = np.array([pair for own in pairs.values() for pair in own], np.int64).reshape(-1, 2)
    gone = np.zeros(len(edgelets), bool)
    inside = on[np.isin(knot, list(pairs))]
    gone[inside] = _under_links(edgelets.subset(inside), edgelets.xy[across // 2])
    kept = ~(gone[beliefs.ends // 2] | np.isin(beliefs.ends, across)).any(axis=1)
    ends, probability = np.r_[beliefs.ends[kept], across], np.r_[beliefs.probability[kept], np.ones(len(across))]
    return Beliefs(ends, probability, beliefs.figure * ~gone, beliefs.evidence * ~gone)


def _under_links(edgelets: Edgelets, chords: Floats) -> Bools:
    """Which edgelets lie on one of the (k, 2, 2) chords. The others, such as a ladder's rungs, remain."""
    assert edgelets.width is not None
    points = np.linspace(chords[:, 0], chords[:, 1], 24).reshape(-1, 2)
    return np.asarray(KDTree(points).query(edgelets.xy)[0] < edgelets.width / 2 + edgelets.spacings / 2)


def _knots(z: Complexes, chain: Ints, width: Floats) -> Ints:
    """For edgelets in the order of their chains, the number of the knot that each is in, or 0."""
    n = len(z)
    if n < 2:
        return np.zeros(n, int)
    usual = np.minimum(np.bincount(chain, width)[chain] / np.bincount(chain)[chain], 4)
    a, b = KDTree(np.c_[z.real, z.imag]).query_pairs(1.7 + 0.5 * usual.max(), output_type="ndarray").T
    size = np.bincount(chain)[chain]
    apart = (chain[a] != chain[b]) | (np.minimum(b - a, size[a] - (b - a)) > 8)
    touching = apart & (abs(z[a] - z[b]) < 1.7 + 0.5 * np.maximum(usual[a], usual[b]))
    a, b, place = a[touching], b[touching], np.arange(n)
    contacts = np.r_[-n - 99, np.unique(np.r_[a, b]), 2 * n + 99]
    after = np.searchsorted(contacts, place)
    behind, ahead = (
        np.where(chain[near.clip(0, n - 1)] == chain, abs(near - place), n + 99)
        for near in (contacts[after - 1], contacts[after])
    )
    # A knot takes in one more edgelet all round, and the stretch that two ridges share.
    inside = (np.minimum(behind, ahead) <= 1) | (behind + ahead < 4.5 + 3 * usual)
    steps = np.flatnonzero(inside[1:] & inside[:-1] & (chain[1:] == chain[:-1]))
    return np.asarray((pieces(n, np.r_[a, steps], np.r_[b, steps + 1]) + 1) * inside)


def _paired(arms: list[tuple[int, Complexes]]) -> list[tuple[int, int]]:
    """The ends of arms that continue each other, the smoothest first. An arm's points run from its tip outward."""
    candidates = []
    for (end, one), (other_end, other) in combinations(arms, 2):
        chord = (other[0] - one[0]) / (abs(other[0] - one[0]) or 1)
        inward, outward = (one[0] - one[3]) * chord.conjugate(), (other[3] - other[0]) * chord.conjugate()
        if min(inward.real - abs(inward.imag), outward.real - abs(outward.imag)) > 0:
            points = (np.r_[one, other] - one[0]) * chord.conjugate()
            basis = np.vander(points.real, 3)
            misfit = basis @ np.linalg.lstsq(basis, points.imag)[0] - points.imag
            # Of two curves that fit alike, the straighter is likelier.
            candidates.append((misfit.std() + 0.15 * abs(np.angle(outward / inward)), misfit.std(), end, other_end))
    pairs: list[tuple[int, int]] = []
    for _, misfit, end, other_end in sorted(candidates):
        if misfit < MISFIT and not any(end in pair or other_end in pair for pair in pairs):
            pairs.append((end, other_end))
    return pairs
