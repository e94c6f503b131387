"""Which groups of a similarity matrix are more than patches of one cloud.

Similarities are not independent: two things that are like a third are like each other. So neighbours in pure noise
form communities too, and each must be judged against the entries themselves. Chance is here a Wishart matrix,
as for the correlations of unrelated series, whose length is estimated from the entries' moments.
"""

import numpy as np

from grouper.model import LEAST_EVIDENCE, Floats, Ints
from grouper.solvers.communities.description import log_choose
from grouper.solvers.communities.moves import compact
from grouper.solvers.communities.ties import Ties, membership

# The most nodes that are sampled to compare two groups, and to compare all.
PAIR_SAMPLE, WHOLE_SAMPLE = 300, 800
# The groups were chosen among all nodes, so a split must pay for its labels this many times over.
SELECTION = 1.5
# A small group stands apart from any that gets less than this share of its ties.
THIN = 0.08


def distinct_groups(ties: Ties, similarities: np.ndarray, rows: Ints, labels: Ints) -> tuple[Ints, Floats]:
    """The labels after merging groups that chance could tell apart as well, and each group's evidence.

    `rows` gives each node's row in the `similarities`. If no group beats chance, all labels are 0.
    """
    nothing = np.zeros_like(labels), np.zeros(0)
    tested: set[tuple[int, ...]] = set()
    while labels.max(initial=0) > 1:
        members = _members(labels)
        target = np.arange(len(members) + 1)
        busy: set[int] = set()
        for a, b in _closest_pairs(ties, labels):
            pair = members[a - 1], members[b - 1]
            key = tuple(sorted(int(part) for nodes in pair for part in (nodes[0], -len(nodes))))
            if a in busy or b in busy or key in tested:
                continue
            tested.add(key)
            if _evidence(similarities, [rows[nodes] for nodes in pair], PAIR_SAMPLE, SELECTION)[0] <= 0:
                target[b] = a
                busy |= {a, b}
        if not busy:
            evidence = _evidence(similarities, [rows[nodes] for nodes in members], WHOLE_SAMPLE, 1)
            return (labels, evidence) if evidence.max() >= LEAST_EVIDENCE else nothing
        labels = compact(target)[labels]
    return nothing


def _members(labels: Ints) -> list[Ints]:
    return [*np.split(np.argsort(labels, kind="stable"), np.bincount(labels).cumsum())[1:-1]]


def _closest_pairs(ties: Ties, labels: Ints) -> list[tuple[int, int]]:
    """Each group with the one that it is most tied to for their sizes, the closest pairs first."""
    groups = ties.contract(labels)
    shared, degree = groups.friendly.weights.toarray()[1:, 1:], groups.friendly.degree[1:]
    closeness = shared / np.outer(degree, degree)
    # A patch that is smaller than a node's neighbourhood is well tied to the rest of its cloud.
    is_small = groups.size[1:] < ties.net.nnz / len(ties)
    stands_apart = is_small[:, None] & (shared < THIN * degree[:, None]) & (degree[:, None] <= degree)
    closeness[stands_apart | stands_apart.T] = -1
    np.fill_diagonal(closeness, -1)
    order = np.argsort(-closeness.max(axis=1), kind="stable")
    return [(int(group) + 1, int(closeness[group].argmax()) + 1) for group in order if closeness[group].max() > 0]


def _evidence(similarities: np.ndarray, groups: list[Ints], sample: int, selection: float) -> Floats:
    """Each group's evidence that it differs from the other `groups`, on the scale of `group_evidence`."""
    sizes = np.array([len(rows) for rows in groups], float)
    sampled = [rows[: max(sample // len(groups), 5)] for rows in groups]
    rows = np.concatenate(sampled)
    labels = np.repeat(np.arange(len(groups)), [len(part) for part in sampled])
    block = similarities[np.ix_(rows, rows)]
    means, residual = _split(block, labels)

    # Row g weighs group g against all others, so that a level common to all cancels.
    n = sizes.sum()
    others = (1 - np.eye(len(groups))) * sizes / (n - sizes)[:, None]
    contrast = np.eye(len(groups)) - others
    difference = ((contrast @ means) * contrast).sum(axis=1)
    if len(groups) > 2:
        # Unrelated nodes differ from tight groups too, but are no more like one another than like the rest.
        difference = np.minimum(difference, 2 * (means * contrast).sum(axis=1))
    eigenvalue = difference * sizes * (n - sizes) / n
    surprise = _surprise(np.maximum(eigenvalue, 0), residual[:sample, :sample])
    # The diagonal was filled in from the other entries, and is no evidence of its own.
    smaller = np.minimum(sizes, n - sizes)
    surprise *= 1 - 1 / smaller
    if np.abs(block).max() > 1 + 1e-6:
        # Unlike correlations, such entries may have a long tail. Then a few can show no more than being the largest.
        surprise = np.minimum(surprise, log_choose(n * (n - 1) / 2, smaller * (smaller - 1) / 2))
    return np.asarray(surprise - selection * log_choose(n, sizes))


def _split(block: Floats, labels: Ints) -> tuple[Floats, Floats]:
    """The means between groups, and what is left of the entries without each node's mean to each group."""
    members = membership(labels)
    sizes = np.bincount(labels)
    np.fill_diagonal(block, 0)
    own_mean = (members @ block)[labels, np.arange(len(labels))] / np.maximum(sizes - 1, 1)[labels]
    np.fill_diagonal(block, own_mean)
    to_groups = members @ block / sizes[:, None]
    means = members @ to_groups.T / sizes[:, None]
    residual = block - to_groups[labels] - to_groups[labels].T + means[np.ix_(labels, labels)]
    np.fill_diagonal(residual, 0)
    return means, residual


def _surprise(eigenvalue: Floats, residual: Floats) -> Floats:
    """Chernoff's exponent for contrasts of this strength, in noise that has the residual's moments.

    For correlations of T samples it is ``T / 2 * (y - log(1 + y))``, where y is the eigenvalue. The variance is then
    1 / T and the mean product round a triangle 1 / T^2. With independent entries that product is 0, and the
    exponent tends to that of a normal law.
    """
    m = len(residual)
    variance = np.max([(residual**2).sum() / (m * (m - 1)), 1e-12 * eigenvalue.max() ** 2, 1e-100])
    triangles = ((residual @ residual) * residual).sum() / max(m * (m - 1) * (m - 2), 1)
    dependence = np.maximum(triangles / variance**2, 1e-4 / np.sqrt(variance))
    y = dependence * eigenvalue
    return np.asarray((y - np.log1p(y)) / (2 * variance * dependence**2))
