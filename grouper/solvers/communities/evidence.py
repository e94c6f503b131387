"""How far one group, or one node's place in a group, is beyond chance."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from scipy.special import kl_div

from grouper.model import Bools, Floats, Ints
from grouper.solvers.communities.description import log_choose
from grouper.solvers.communities.ties import Layer, Ties, membership

TINY = 1e-12
# A component with less than this share of the links is searched only if it beats chance as it stands.
CRUMB = 0.1


def group_evidence(ties: Ties, members: sparse.csr_array) -> Floats:
    """For each row of `members`, which marks a set of nodes, its evidence against chance in nats.

    With evidence E, a random network with the same degrees has a set of that size that is as tight at most about
    once in e^E. This allows for the search: Chernoff's bound on one set is multiplied by the number of sets.
    """
    n = int(np.count_nonzero(ties.friendly.degree + ties.hostile.degree))
    sizes = np.minimum(members @ ties.size, n)
    surprise = np.sum([_surprise(layer, members, sizes, n) for layer in ties.layers], axis=0)
    return np.asarray(surprise - log_choose(n, sizes))


def _surprise(layer: Layer, members: sparse.csr_array, sizes: Floats, n: int) -> Floats:
    """The log likelihood ratio of the links inside each set, across its border and outside it."""
    degree, squares = members @ layer.degree, members @ layer.squares
    total = layer.links(layer.total)
    inside = layer.links((members @ layer.weights).multiply(members).sum(axis=1))
    across = np.maximum(2 * (layer.links(degree) - inside), 0)
    expected_inside = layer.expected(degree, squares)
    expected_across = layer.links(2 * layer.rate * degree * (layer.total - degree))
    surprise = _divergence(inside, expected_inside) + _divergence(across, expected_across)
    surprise += _divergence(total - inside - across, total - expected_inside - expected_across)

    # What tight groups leave behind keeps to itself too, going by its degrees. But it is no denser inside than
    # across its border, whereas a true group shows most of its surprise in that way as well.
    share_of_pairs = (sizes - 1) / np.maximum(2 * n - sizes - 1, 1)
    even_inside = share_of_pairs * (inside + across)
    denser = _divergence(inside, even_inside) + _divergence(across, inside + across - even_inside)
    leans_right = (layer.sign * (inside - expected_inside) > 0) & (layer.sign * (inside - even_inside) > 0)
    return np.where(leans_right, np.minimum(surprise, 2 * denser), 0)


def _divergence(seen: Floats, expected: Floats) -> Floats:
    """The log likelihood ratio of a count of links against a Poisson law with the expected mean."""
    return np.asarray(kl_div(np.maximum(seen, 0), np.maximum(expected, TINY)))


def belonging(ties: Ties, labels: Ints) -> Bools:
    """Whether each node is likelier to be a member of its group than to be ground, which has the label 0.

    A member sends the group's usual share of its friendly ties into it. Ground sends them anywhere.
    """
    layer = ties.friendly
    inward = layer.inward(labels)
    outward = layer.degree - inward

    group_degree = np.bincount(labels, layer.degree) + TINY
    usual = np.clip(np.bincount(labels, inward) / group_degree, TINY, 1 - TINY)[labels]
    by_chance = np.clip(group_degree / (layer.total + TINY), TINY, 1 - TINY)[labels]
    log_ratio = inward * np.log(usual / by_chance) + outward * np.log((1 - usual) / (1 - by_chance))

    ground = np.count_nonzero((labels == 0) & (layer.degree > 0))
    prior_odds = np.bincount(labels)[labels] / (ground + 1)
    return np.asarray((labels > 0) & (log_ratio / layer.dispersion + np.log(prior_odds) > 0))


def with_followers(ties: Ties, labels: Ints) -> Ints:
    """The labels, with each node of the ground in a group if its ties to it are likelier a member's than clutter's.

    Degrees are not allowed for here: a member has as many ties to its group as the others have.
    """
    layer, sizes = ties.friendly, np.bincount(labels, minlength=1)
    if not labels.any():
        return labels
    usual = np.bincount(labels, layer.inward(labels)) / np.maximum(sizes, 1) + TINY
    by_chance = sizes * layer.total / len(labels) ** 2 + TINY
    to_groups = (layer.weights @ membership(labels).T).tocoo()
    node, group = to_groups.row, to_groups.col
    log_ratio = to_groups.data * np.log(usual / by_chance)[group] - (usual - by_chance)[group]
    log_odds = log_ratio / layer.dispersion + np.log(sizes[group] / max(sizes[0], 1))
    joins = np.flatnonzero((labels[node] == 0) & (group > 0) & (log_odds > 0))
    # Of a node's several groups, the likeliest is written last.
    joins = joins[np.argsort(log_odds[joins], kind="stable")]
    joined = labels.copy()
    joined[node[joins]] = group[joins]
    return joined


def worth_searching(ties: Ties) -> Bools:
    """The nodes that are not in crumbs, such as lone nodes and pairs. Crumbs would each cost a label."""
    # In a symmetric matrix every component is a strong one, and those are found without a transpose.
    component = connected_components(ties.net, connection="strong")[1]
    degree = np.bincount(component, ties.friendly.degree + ties.hostile.degree)
    kept = (degree > 0) & (degree >= CRUMB * degree.sum())
    doubtful = np.flatnonzero(~kept & (degree > 0))
    if len(doubtful):
        kept[doubtful] = group_evidence(ties, membership(component)[doubtful]) > 0
    return np.asarray(kept[component])
