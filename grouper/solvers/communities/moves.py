"""Moving single nodes to the groups where they fit best."""

from typing import NamedTuple

import numpy as np

from grouper.jit import kernel
from grouper.model import Floats, Ints
from grouper.solvers.communities.description import fit
from grouper.solvers.communities.ties import Ties

SWEEPS = 8
# A move must gain this much.
LEAST_GAIN = 1e-9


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
    labels = labels.astype(np.int32)
    net, friendly, hostile = ties.net, ties.friendly, ties.hostile
    rows = net.indptr.astype(np.int32, copy=False), net.indices.astype(np.int32, copy=False), net.data
    # The sums of each group's degrees.
    k = len(terms.reward)
    totals = np.bincount(labels, friendly.degree, k), np.bincount(labels, hostile.degree, k)
    terms = terms._replace(resolution=terms.resolution * friendly.rate)
    first = int(rng.integers(len(labels)))
    _move(*rows, friendly.degree, hostile.degree, *totals, *terms, hostile.rate, first, labels)
    return compact(labels)


@kernel
def _move(
    starts: Ints,
    columns: Ints,
    weights: Floats,
    pull: Floats,
    push: Floats,
    group_pull: Floats,
    group_push: Floats,
    reward: Floats,
    price: Floats,
    prior: Floats,
    rebate: float,
    first: int,
    labels: Ints,
) -> None:
    """Go round the nodes from `first`, and move each in place to the best of its neighbours' groups.

    `pull` and `push` are friendly and hostile degrees. A node is visited again only once a neighbour has moved.
    """
    n, k = len(labels), len(reward)
    tie, listed, nearby = np.zeros(k), np.zeros(k, np.bool_), np.zeros(k, np.int32)
    settled = np.zeros(n, np.bool_)
    for turn in range(SWEEPS * n):
        node = (first + turn) % n
        if settled[node]:
            continue
        settled[node] = True

        home = labels[node]
        nearby[0], listed[home], count = home, True, 1
        for entry in range(starts[node], starts[node + 1]):
            if columns[entry] != node:
                group = labels[columns[entry]]
                tie[group] += weights[entry]
                if not listed[group]:
                    nearby[count], listed[group] = group, True
                    count += 1

        group_pull[home] -= pull[node]
        group_push[home] -= push[node]
        best, most = home, -np.inf
        for place in range(count):
            group = nearby[place]
            chance = price[group] * pull[node] * group_pull[group] - rebate * push[node] * group_push[group]
            gain = reward[group] * (tie[group] - chance) + prior[group]
            if gain > most + LEAST_GAIN:
                best, most = group, gain
            tie[group], listed[group] = 0.0, False
        group_pull[best] += pull[node]
        group_push[best] += push[node]

        if best != home:
            labels[node] = best
            for entry in range(starts[node], starts[node + 1]):
                if labels[columns[entry]] != best or weights[entry] < 0:
                    settled[columns[entry]] = False
