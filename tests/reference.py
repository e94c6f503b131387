"""Slow, obvious versions of what the package does fast."""

from itertools import combinations, product

import numpy as np
from scipy.linalg import null_space


def examine(game, inside, outside):
    """(weights, payoff, margin, is Nash, is ESS) of a support, straight from the definitions."""
    block, ones = game[np.ix_(inside, inside)], np.ones((len(inside), 1))
    system = np.block([[block, -ones], [ones.T, np.zeros((1, 1))]])
    solution = np.linalg.lstsq(system, np.r_[np.zeros(len(inside)), 1], rcond=None)[0]
    x, payoff = solution[:-1], solution[-1]
    margin = payoff - (game[np.ix_(outside, inside)] @ x).max(initial=-np.inf)
    nash = x.min() > 1e-12 and np.allclose(block @ x, payoff, atol=1e-9) and margin > -1e-9
    tangent = null_space(ones.T)
    stable = (np.linalg.eigvalsh(tangent.T @ (block + block.T) @ tangent) < -1e-10).all()
    return x, payoff, margin, nash, bool(nash and stable and margin > 1e-10)


def all_ess(game):
    """Every support that is an ESS, by trying them all."""
    nodes = range(len(game))
    supports = (list(s) for size in nodes for s in combinations(nodes, size + 1))
    return [s for s in supports if examine(game, s, [i for i in nodes if i not in s])[4]]


def assert_valid_peeling(game, found):
    """Each group is an equilibrium of what the earlier ones leave, and its certificate is true."""
    for label in range(1, len(found) + 1):
        inside = np.flatnonzero(found.labels == label)
        outside = np.flatnonzero((found.labels > label) | (found.labels == 0))
        x, payoff = found.weights[inside], found.cohesiveness[label - 1]
        assert x.min() > 0
        assert np.isclose(x.sum(), 1)
        np.testing.assert_allclose(game[np.ix_(inside, inside)] @ x, payoff, atol=1e-8)
        margin = payoff - (game[np.ix_(outside, inside)] @ x).max(initial=-np.inf)
        assert margin > -1e-8
        np.testing.assert_allclose(found.margin[label - 1], margin, atol=1e-8)
        assert (found.status[label - 1] == "ess") == examine(game, inside, outside)[4]
    assert not found.weights[found.labels == 0].any()


def link_marginals(ends, ratio, prior):
    """Exact probabilities of links and of edgelets being figure, by listing every choice of links and their kinds."""
    n, kinds = prior.odds.shape
    total, links, figure = 0.0, np.zeros(len(ends)), np.zeros(n)
    for choice in map(np.array, product(range(-1, kinds), repeat=len(ends))):
        chosen = np.flatnonzero(choice >= 0)
        used = np.bincount(ends[chosen].ravel(), minlength=2 * n)
        if used.max() > 1:
            continue
        offered = np.repeat(prior.open_end, 2, axis=0)
        offered[ends[chosen]] = np.eye(kinds)[choice[chosen], None]
        by_kind = prior.odds * offered[::2] * (offered[1::2] @ prior.follows)
        each = by_kind.sum(axis=1) + (used[::2] + used[1::2] == 0)
        if weight := ratio[chosen, choice[chosen]].prod() * each.prod():
            total += weight
            links[chosen] += weight * (choice[chosen] < prior.figure_kinds)
            figure += weight * by_kind[:, : prior.figure_kinds].sum(axis=1) / each
    return links / total, figure / total


def saturated_cliques(links):
    """Sets that link both ways inside and have no common successor outside. `links[u, v]` runs from u to v."""
    nodes = range(len(links))
    sets = (list(s) for size in nodes for s in combinations(nodes, size + 1))
    cliques = (s for s in sets if all(links[u, v] for u in s for v in s if u != v))
    return [s for s in cliques if not any(links[s, v].all() for v in nodes if v not in s)]


def recursive_weight(A, members, i):
    """The paper's Equation 4, with the mean of column j in phi."""
    rest = [j for j in members if j != i]
    return sum((A[i, j] - A[rest, j].mean()) * recursive_weight(A, rest, j) for j in rest) if rest else 1.0


def dominant_by_definition(A, members):
    subsets = (s for size in range(len(members)) for s in combinations(members, size + 1))
    return all(recursive_weight(A, members, i) * (1 if i in members else -1) > 1e-12 for i in range(len(A))) and all(
        sum(recursive_weight(A, s, i) for i in s) > 1e-12 for s in subsets
    )
