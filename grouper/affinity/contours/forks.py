"""Where curves fork or touch, competition can leave several links likely. Their group would have no order."""

import numpy as np

from grouper.affinity.contours.competition import Beliefs
from grouper.geometry.chains import Chains, longest_chains
from grouper.model import Ints

# A chain of this many edgelets, by links of at least this probability, is a branch of its own.
BRANCH, LEAST = 8, 0.02
# A loop of this many edgelets comes off a chain that crosses itself.
LOOP = 12


def likely_chains(beliefs: Beliefs) -> tuple[Ints, Ints]:
    """Each edgelet's chain from 1 and, chain by chain and in order, the ends by which they leave their edgelets."""
    joined = Chains(np.ones(len(beliefs.figure), np.int64), np.full(2, BRANCH))
    joined.join_likely(beliefs.ends, beliefs.probability, LEAST)
    chain = joined.numbers().astype(np.int64) + 1
    exits, starts = longest_chains(joined.partner, chain, int(chain.max(initial=0)))
    repeated = (np.diff(starts) > 1) & (exits[starts[:-1]] == exits[starts[1:] - 1])
    return chain, np.delete(exits, starts[1:][repeated] - 1)


def without_forks(beliefs: Beliefs, spurs: bool = True) -> Beliefs:
    """The beliefs without the links between one branch and another and, unless `spurs`, those to shorter chains."""
    branch = _branches(beliefs)
    (a, b), long = branch[beliefs.ends.T // 2], np.bincount(branch, beliefs.figure) >= BRANCH
    kept = (a == b) | ~(long[a] & long[b] if spurs else long[a] | long[b])
    return Beliefs(beliefs.ends[kept], beliefs.probability[kept], beliefs.figure, beliefs.evidence)


def _branches(beliefs: Beliefs) -> Ints:
    """Each edgelet's chain, with a new number for every stretch of one that a link would close."""
    branch, exits = likely_chains(beliefs)
    ends, sizes = beliefs.ends, np.bincount(branch)
    place, forward = np.zeros(len(branch), int), np.zeros(2 * len(branch), bool)
    place[exits // 2], forward[exits] = np.arange(len(exits)), True
    late, early = np.where(place[ends[:, 0] // 2] > place[ends[:, 1] // 2], ends.T, ends.T[::-1])
    first, last, chain = place[early // 2], place[late // 2], branch[late // 2]
    backward = (chain == branch[early // 2]) & forward[late] & ~forward[early] & (beliefs.probability > LEAST)
    closing = np.flatnonzero(backward & (last - first >= LOOP) & (sizes[chain] - (last - first) > BRANCH))
    for number, link in enumerate(closing[np.argsort(-beliefs.probability[closing], kind="stable")], len(sizes)):
        loop = exits[first[link] : last[link] + 1] // 2
        if (branch[loop] == chain[link]).all():
            branch[loop] = number
    return branch
