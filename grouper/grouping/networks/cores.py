"""The surveyed groups as equilibria: the choice of alpha, and each group's core.

In a noisy network an equilibrium holds only the best tied part of a group. That core carries the weights and
the certificate. The group's other members follow it with a weight of 0.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from grouper.grouping.networks.links import Links
from grouper.grouping.networks.survey import Survey
from grouper.model import LEAST_EVIDENCE, Bools, Floats, Grouping, Ints
from grouper.solvers.communities.description import saving
from grouper.solvers.communities.evidence import group_evidence, with_followers
from grouper.solvers.communities.moves import compact
from grouper.solvers.communities.ties import make_ties, membership
from grouper.solvers.ess import ess_groups

# Alpha starts at this share of the typical link, and doubles. The odd figure avoids ties between equal links.
FIRST_ALPHA, MOST_DOUBLINGS = 0.7, 8
# Solving for a core takes its size cubed. Alpha stops growing once the cores together take this much.
MOST_WORK = 1_000_000
# Searches start from this many nodes of each group and, among clutter, from this many of all.
GROUP_SEEDS, CLUTTER_SEEDS = 2, 200
# In the choice of alpha, a node counts for this much more if it is in a core.
CORE_WORTH = 0.1
# An equilibrium among clutter with fewer nodes than this owes its evidence to one or two heavy links.
FEWEST_ALONE = 4
# The nodes outside the cores may be clutter if they account for at most this share of the survey's saving.
LITTLE = 0.25


def cored_groups(links: Links, survey: Survey) -> Grouping:
    """The groups that beat chance and have a core.

    Alpha is the one whose equilibria agree best with the survey. Where all but the cores is clutter, the survey has
    merely shared that out, so alpha is the one whose equilibria have most evidence by themselves.
    """
    labels = survey.labels * survey.figure
    seeds = _seeds(survey, labels)
    candidates = (_around(equilibria, survey, labels) for equilibria in _games(links, seeds))
    found = max(candidates, key=lambda found: _agreement(found, labels))
    if survey.geometric or (len(found) and _saving_among(found.weights == 0, survey) > LITTLE * survey.saved):
        return found
    best_tied = np.argsort(-survey.ties.friendly.degree, kind="stable")[:CLUTTER_SEEDS]
    seeds = np.r_[seeds, best_tied[~np.isin(best_tied, seeds)]]
    alone = max((_alone(equilibria, survey) for equilibria in _games(links, seeds)), key=_total_evidence)
    explains_all = len(alone) >= len(found) / 2 and _saving_among(alone.labels == 0, survey) <= 0
    return alone if explains_all or not len(found) else found


def _games(links: Links, seeds: Ints) -> Iterator[Grouping]:
    """The equilibria that the seeds lead to, at each alpha in turn."""
    friendly = links.mutual.data[links.mutual.data > 0]
    typical = float(np.median(friendly)) if len(friendly) else 1.0
    for doublings in range(MOST_DOUBLINGS):
        alpha = FIRST_ALPHA * typical * 2**doublings
        # The matrix is symmetric, and the solver reads columns.
        equilibria = ess_groups(links.mutual.T, alpha=alpha, seeds=seeds)
        yield replace(equilibria, alpha=alpha)
        sizes = np.bincount(equilibria.labels)[1:].astype(float)
        if not len(equilibria) or (sizes**3).sum() > MOST_WORK:
            return


def _seeds(survey: Survey, labels: Ints) -> Ints:
    """The nodes that are best tied within each group, from the group with most evidence down."""
    inward = survey.ties.friendly.inward(labels)
    priority = np.r_[np.inf, -survey.evidence]
    order = np.lexsort((-inward, labels, priority[labels]))
    first_of_group = np.flatnonzero(np.diff(labels[order], prepend=-1))
    place_in_group = np.arange(len(order)) - np.repeat(first_of_group, np.diff(first_of_group, append=len(order)))
    return order[(place_in_group < GROUP_SEEDS) & (labels[order] > 0) & (inward[order] > 0)]


def _around(equilibria: Grouping, survey: Survey, labels: Ints) -> Grouping:
    """The surveyed groups that have a core, which is the first equilibrium with most of its weight in the group."""
    home = _homes(equilibria, labels)
    is_core = np.zeros(len(home), bool)
    is_core[np.unique(home, return_index=True)[1]] = True
    is_core &= home > 0
    core_of_group = np.zeros(len(survey.evidence) + 1, np.int64)
    core_of_group[home[is_core]] = np.flatnonzero(is_core) + 1
    in_core = np.r_[False, is_core][equilibria.labels]
    members = np.where(in_core, equilibria.labels, core_of_group[labels])
    return _kept(equilibria, is_core, members, np.r_[0, survey.evidence][home])


def _homes(equilibria: Grouping, labels: Ints) -> Ints:
    """For each equilibrium, the label that holds more than half of its weight, or 0."""
    held = np.flatnonzero(equilibria.labels)
    shape = len(equilibria), int(labels.max(initial=0)) + 1
    shares = sparse.csr_array((equilibria.weights[held], (equilibria.labels[held] - 1, labels[held])), shape).tocoo()
    home = np.zeros(len(equilibria), np.int64)
    most = shares.data > 0.5 + 1e-9
    home[shares.row[most]] = shares.col[most]
    return home


def _agreement(found: Grouping, labels: Ints) -> float:
    """How many nodes are grouped as in the survey, with a little more for each that is in a core."""
    held = np.flatnonzero(found.labels)
    if not len(held):
        return 0.0
    agreeing = sparse.csr_array((np.ones(len(held)), (found.labels[held], labels[held]))).max(axis=1).sum()
    strays = len(held) - agreeing
    return float(agreeing - strays + CORE_WORTH * np.count_nonzero(found.weights))


def _saving_among(chosen: Bools, survey: Survey) -> float:
    """What the surveyed groups save on the ties among some nodes. Among clutter they save nothing.

    It is infinite for nodes that are mostly tied to the others, since those are no clutter but the others' fringe.
    """
    ties = make_ties(survey.ties.net[chosen][:, chosen])
    if 2 * ties.friendly.total <= survey.ties.friendly.degree[chosen].sum():
        return np.inf
    tied = ties.friendly.degree + ties.hostile.degree > 0
    return saving(ties.among(tied).contract(compact(survey.labels[chosen][tied])))


def _alone(equilibria: Grouping, survey: Survey) -> Grouping:
    """The equilibria that beat chance with no help from the survey, each with the nodes that are tied as its own."""
    cores = membership(equilibria.labels)[1:]
    is_core = (group_evidence(survey.ties, cores) >= LEAST_EVIDENCE) & (cores.sum(axis=1) >= FEWEST_ALONE)
    members = with_followers(survey.ties, equilibria.labels * np.r_[False, is_core][equilibria.labels])
    evidence = group_evidence(survey.ties, membership(members, len(equilibria) + 1)[1:])
    return _kept(equilibria, is_core & (evidence >= LEAST_EVIDENCE), members, evidence)


def _total_evidence(found: Grouping) -> float:
    return float(np.asarray(found.evidence).sum())


def _kept(equilibria: Grouping, is_core: Bools, members: Ints, evidence: Floats) -> Grouping:
    """The cores among some equilibria, in the order of peeling. `members` gives each node the label of its core."""
    in_core = np.r_[False, is_core][equilibria.labels]
    set_aside = np.flatnonzero((equilibria.labels > 0) & ~in_core)
    whole = replace(equilibria, labels=members, weights=equilibria.weights * in_core, evidence=evidence)
    return replace(whole.subset(is_core), set_aside=set_aside, alpha=equilibria.alpha if is_core.any() else None)
