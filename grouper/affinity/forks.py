"""Where curves fork or touch, competition can leave several links likely. Their group would have no order."""

import numpy as np

from grouper.affinity.competition import Beliefs
from grouper.affinity.links import Links
from grouper.chains import Chains, longest_chains
from grouper.model import Floats, Ints

# A chain of this many edgelets, by links of at least this probability, is a branch of its own.
BRANCH, LEAST = 8, 0.02
# A loop of this many edgelets comes off a chain that crosses itself.
LOOP = 12


def without_forks(beliefs: Beliefs) -> Beliefs:
    """The beliefs without the links between one branch and another."""
    ends, probability = beliefs.links.ends, beliefs.probability
    joined = Chains(np.ones(len(beliefs.figure), np.int64), np.full(2, BRANCH))
    joined.join_likely(ends, probability, LEAST)
    branch = _loops_apart(joined, ends[probability > LEAST], probability[probability > LEAST])
    (a, b), long = branch[ends.T // 2], np.bincount(branch, beliefs.figure) >= BRANCH
    kept = (a == b) | ~(long[a] & long[b])
    return beliefs._replace(links=Links(*(part[kept] for part in beliefs.links)), probability=probability[kept])


def _loops_apart(joined: Chains, ends: Ints, probability: Floats) -> Ints:
    """Each edgelet's chain, with a new number for every stretch that one of the links would close."""
    branch = joined.numbers().astype(np.int64) + 1
    count = int(branch.max(initial=0))
    exits, starts = longest_chains(joined.partner, branch, count)
    place, forward = np.zeros(len(branch), int), np.zeros(2 * len(branch), bool)
    place[exits // 2], forward[exits] = np.arange(len(exits)), True
    late, early = np.where(place[ends[:, 0] // 2] > place[ends[:, 1] // 2], ends.T, ends.T[::-1])
    first, last, chain = place[early // 2], place[late // 2], branch[late // 2]
    rest = np.diff(starts)[chain - 1] - (last - first)
    closing = np.flatnonzero(
        (chain == branch[early // 2]) & forward[late] & ~forward[early] & (last - first >= LOOP) & (rest > BRANCH)
    )
    for link in closing[np.argsort(-probability[closing], kind="stable")]:
        loop = exits[first[link] : last[link] + 1] // 2
        if (branch[loop] == chain[link]).all():
            branch[loop] = count = count + 1
    return branch
