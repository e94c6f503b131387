"""Groups that links run between, one way: the layers of a flow."""

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from grouper.model import Ints
from grouper.solvers.communities.description import naming_cost
from grouper.solvers.communities.moves import compact
from grouper.solvers.communities.ties import membership

SORTING_ROUNDS = 5
# Groups are layers if the net flow between them is at least this share of all links.
LEAST_FLOW = 1 / 3
# Past this share, the flow is too pure to be put down to nodes that merely send or receive much.
PURE_FLOW = 0.9


def as_layers(flows: sparse.csr_array, labels: Ints) -> Ints:
    """The labels once each node has gone to the group whose members send and receive most as it does."""
    for _ in range(SORTING_ROUNDS):
        members = membership(labels)
        received, sent = (flows @ members.T).toarray(), (members @ flows).T.toarray()
        profiles = np.hstack([received, sent])
        usual = members @ profiles + 0.5
        fits = profiles @ np.log(usual / usual.sum(axis=1, keepdims=True)).T
        labels = compact(fits.argmax(axis=1))
    return labels


def layer_saving(flows: sparse.csr_array, labels: Ints) -> float:
    """What the groups save as a block model with a rate for each ordered pair, or 0 if they are no layers."""
    members = membership(labels)
    dispersion = flows.data @ flows.data / flows.data.sum()
    between = (members @ flows @ members.T).toarray() / dispersion
    total = between.sum()
    net_share = np.abs(between - between.T).sum() / 2 / total
    if net_share < LEAST_FLOW:
        return 0.0
    received, sent = between.sum(axis=1), between.sum(axis=0)
    if net_share > PURE_FLOW:
        received = sent = (received + sent) / 2
    expected = np.outer(received, sent) / total
    gain = xlogy(between, between / np.maximum(expected, 1e-300)).sum()
    rates_cost = np.log1p(np.maximum(between, expected)).sum() / 2
    return float(gain - rates_cost - naming_cost(np.bincount(labels).astype(float)))
