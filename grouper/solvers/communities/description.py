"""What a partition saves on a network's description, in natural units of information.

The model is a planted partition with corrected degrees. In each layer, the links between two nodes are what chance
expects of their degrees, times a rate: one for each group, and one for all pairs in different groups.
The functions here take the `Ties` between the groups, as `Ties.contract` gives them.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import gammaln, xlogy

from grouper.model import Floats, Ints
from grouper.solvers.communities.ties import Layer, Ties

# Up to this many groups any two may merge. Past it, only those with a friendly tie are tried.
FEW_GROUPS = 30


class Fit(NamedTuple):
    """One layer's links inside each group, what chance expects there, and the rate between groups."""

    sign: int
    inside: Floats
    expected: Floats
    between: float

    @property
    def rates(self) -> Floats:
        """The rate in each group. One that leans the wrong way for its layer has no rate of its own."""
        leans_right = self.sign * (self.inside - self.expected) > 0
        return np.where(leans_right, self.inside / np.maximum(self.expected, 1e-300), self.between)

    @property
    def worth(self) -> Floats:
        """What each group's own rate adds to the log likelihood, less the cost of stating that rate."""
        rates = self.rates
        gain = xlogy(self.inside, rates / self.between) - self.expected * (rates - self.between)
        return np.asarray(gain - np.log1p(np.maximum(self.inside, self.expected)) / 2)


def fit(layer: Layer) -> Fit:
    """The likeliest rates of a layer between groups."""
    inside = layer.links(layer.weights.diagonal())
    expected = layer.expected(layer.degree, layer.squares)
    total = layer.links(layer.total)
    own = layer.sign * (inside - expected) > 0
    # Half a link more keeps the rate above zero where the groups are wholly apart.
    between = (total - inside[own].sum() + 0.5) / (total - expected[own].sum() + 0.5)
    return Fit(layer.sign, inside, expected, float(between))


def saving(groups: Ties) -> float:
    """How much shorter the description is with these groups than with none. Chance rarely earns more than 0."""
    if len(groups) < 2:
        return 0.0
    saved = -naming_cost(groups.size)
    for layer in groups.layers:
        fitted = fit(layer)
        all_at_one_rate = layer.links(layer.total) * (np.log(fitted.between) + 1 - fitted.between)
        saved += float(all_at_one_rate + fitted.worth.sum())
    return saved


def naming_cost(sizes: Floats) -> float:
    """The cost of giving the groups' sizes, and then who is in which."""
    n, k = float(sizes.sum()), len(sizes)
    return float(log_choose(n - 1, k - 1) + gammaln(n + 1) - gammaln(sizes + 1).sum())


def log_choose(n: Floats | float, k: Floats | float) -> Floats:
    """The logarithm of the number of ways to pick k out of n."""
    return np.asarray(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1))


def best_merges(groups: Ties) -> Ints:
    """For each group, the one that it should join, or itself. A pair merges if that is the best saving for both."""
    k = len(groups)
    tried = groups.friendly.weights if k > FEW_GROUPS else sparse.csr_array(np.ones((k, k)))
    pairs = sparse.triu(tried, 1, format="coo")
    target = np.arange(k)
    if not pairs.nnz:
        return target
    gains = _merge_gains(groups, pairs.row, pairs.col)
    worthwhile = np.flatnonzero(gains > 0)
    worthwhile = worthwhile[np.argsort(-gains[worthwhile], kind="stable")]
    first, second = pairs.row[worthwhile], pairs.col[worthwhile]
    best_pair = np.full(k, len(worthwhile))
    for end in (first, second):
        np.minimum.at(best_pair, end, np.arange(len(worthwhile)))
    mutual = best_pair[first] == best_pair[second]
    target[second[mutual]] = first[mutual]
    return target


def _merge_gains(groups: Ties, first: Ints, second: Ints) -> Floats:
    """What each pair saves by merging, while the rate between groups stays as it is."""
    n, k = groups.size.sum(), len(groups)
    gains = log_choose(groups.size[first] + groups.size[second], groups.size[first]) + np.log((n - k + 1) / (k - 1))
    for layer in groups.layers:
        apart = fit(layer)
        shared = layer.links(2 * layer.weights.sorted_indices()[first, second])
        shared_by_chance = layer.links(2 * layer.rate * layer.degree[first] * layer.degree[second])
        joined = apart._replace(
            inside=apart.inside[first] + apart.inside[second] + shared,
            expected=apart.expected[first] + apart.expected[second] + shared_by_chance,
        )
        worth = apart.worth
        gains += joined.worth - worth[first] - worth[second]
    return np.asarray(gains)
