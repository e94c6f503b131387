"""Moving single nodes to the groups where they fit best."""

from typing import NamedTuple

import numpy as np

from grouper.jit import kernel, prefetch
from grouper.model import Floats, Ints
from grouper.solvers.communities.description import fit
from grouper.solvers.communities.ties import Ties
from grouper.solvers.phase.hermitian import unsigned_indices

SWEEPS = 8
# A move must gain this much.
LEAST_GAIN = 1e-9
# A group's figures lie side by side, and fill one line of the processor's cache: the sums of its friendly and hostile
# degrees, its `Terms`, the tie of the node at hand, and whether that node has listed it.
PULL, PUSH, REWARD, PRICE, PRIOR, TIE, LISTED = range(7)
COLUMNS = 8
AHEAD = 12


class Terms(NamedTuple):
    """What each group offers a node: ``reward * (tie - resolution * friendly chance + hostile chance) + prior``.

    The tie is the node's net weight to the group. The two chances are the weights that its degrees would give.
    """

    reward: Floats
    resolution: Floats
    prior: Floats


def at_resolution(ties: Ties, labels: Ints, resolution: float, rng: np.random.Generator) -> Ints:
    """Labels that are a local optimum of signed modularity. A higher resolution gives smaller groups."""
    k = int(labels.max()) + 1
    return _moved(ties, labels, Terms(np.ones(k), np.full(k, resolution), np.zeros(k)), rng)


def to_likeliest(ties: Ties, labels: Ints, groups: Ties, rng: np.random.Generator) -> Ints:
    """Labels with each node in its likeliest group, under the rates and sizes that the `groups` have now."""
    fitted = fit(groups.friendly)
    contrast = np.maximum(np.log(fitted.rates / fitted.between), 1e-6)
    # At this resolution, modularity and the likelihood rise together.
    resolution = fitted.between * np.expm1(contrast) / contrast
    return _moved(ties, labels, Terms(contrast / groups.friendly.dispersion, resolution, np.log(groups.size)), rng)


def compact(labels: Ints) -> Ints:
    """Labels renumbered from 0 without gaps."""
    used = np.bincount(labels) > 0
    return np.asarray((np.cumsum(used, dtype=np.int32) - 1)[labels])


def _moved(ties: Ties, labels: Ints, terms: Terms, rng: np.random.Generator) -> Ints:
    labels = labels.astype(np.uint32)
    net, friendly, hostile = ties.net, ties.friendly, ties.hostile
    k = len(terms.reward)
    groups = np.zeros((k, COLUMNS))
    groups[:, PULL], groups[:, PUSH] = np.bincount(labels, friendly.degree, k), np.bincount(labels, hostile.degree, k)
    groups[:, REWARD], groups[:, PRIOR] = terms.reward, terms.prior
    groups[:, PRICE] = terms.resolution * friendly.rate
    first = int(rng.integers(len(labels)))
    starts, columns = unsigned_indices(net)
    _move(starts, columns, net.data, friendly.degree, hostile.degree, groups, hostile.rate, first, labels)
    return compact(labels)


@kernel
def _move(
    starts: Ints,
    columns: Ints,
    weights: Floats,
    pull: Floats,
    push: Floats,
    groups: Floats,
    rebate: float,
    first: int,
    labels: Ints,
) -> None:
    """Go round the nodes from `first`, and move each in place to the best of its neighbours' groups.

    `pull` and `push` are friendly and hostile degrees. A node is visited again only once a neighbour has moved.
    """
    n, last = len(labels), len(columns) - 1
    nearby, settled = np.zeros(len(groups) + 1, np.uint32), np.zeros(n, np.bool_)
    for _ in range(SWEEPS):
        for turn in range(first, first + n):
            node = turn if turn < n else turn - n
            if settled[node]:
                continue
            settled[node] = True

            home = labels[node]
            nearby[0], groups[home, LISTED], count = home, 1.0, 1
            for entry in range(starts[node], starts[node + 1]):
                # In a large network, waiting for memory would take most of the time.
                prefetch(labels, columns[min(entry + 2 * AHEAD, last)])
                prefetch(groups, COLUMNS * np.int64(labels[columns[min(entry + AHEAD, last)]]))
                if columns[entry] != node:
                    group = labels[columns[entry]]
                    groups[group, TIE] += weights[entry]
                    nearby[count] = group
                    count += groups[group, LISTED] == 0
                    groups[group, LISTED] = 1.0

            groups[home, PULL] -= pull[node]
            groups[home, PUSH] -= push[node]
            best, most = home, -np.inf
            for place in range(count):
                group = nearby[place]
                friendly = groups[group, PRICE] * pull[node] * groups[group, PULL]
                hostile = rebate * push[node] * groups[group, PUSH]
                gain = groups[group, REWARD] * (groups[group, TIE] - friendly + hostile) + groups[group, PRIOR]
                if gain > most + LEAST_GAIN:
                    best, most = group, gain
                groups[group, TIE] = groups[group, LISTED] = 0.0
            groups[best, PULL] += pull[node]
            groups[best, PUSH] += push[node]

            if best != home:
                labels[node] = best
                for entry in range(starts[node], starts[node + 1]):
                    settled[columns[entry]] &= (labels[columns[entry]] == best) & (weights[entry] >= 0)
