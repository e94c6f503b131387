"""What groups a network has, if any. Both methods take their scale and their count from this survey."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from grouper.grouping.networks.likeness import distinct_groups
from grouper.grouping.networks.links import Links
from grouper.model import LEAST_EVIDENCE, Bools, Floats, Ints
from grouper.solvers.communities.evidence import belonging, group_evidence, worth_searching
from grouper.solvers.communities.search import shortest_description
from grouper.solvers.communities.ties import Ties, make_ties, membership, tamed, with_values

# Similarities are tried at these powers. The first suits large and faint groups, and the second small and sharp ones.
POWERS = (1, 3)
# What groups must save for each node, if only the weights show them.
LEAST_BY_WEIGHT = 0.1


@dataclass(frozen=True, eq=False)
class Survey:
    """The groups 1 to k of some `Links`.

    Attributes
    ----------
    ties
        The links as they were judged.
    labels : (n,)
        Each node's group, or 0 if it has no tie to any. Where there is no structure, all are 0.
    evidence : (k,)
        Each group's evidence against chance.
    figure : (n,)
        Whether a node's group beats chance, and the node is plainly part of it.
    saved
        What the groups save on the network's description.
    geometric
        Whether the links join near neighbours, so that every small patch looks tight.
    """

    ties: Ties
    labels: Ints
    evidence: Floats
    figure: Bools
    saved: float = 0.0
    geometric: bool = False


def survey_network(links: Links) -> Survey:
    """Survey a user's matrix."""
    if links.similarities is not None:
        surveys = (_of_similarities(links, links.similarities, power) for power in POWERS)
        return max(surveys, key=lambda survey: survey.evidence.clip(min=0).sum())
    survey = _of_ties(links.ties)
    if survey.saved < len(links) and _has_graded_weights(links.mutual):
        # The links tell little by where they are, but their weights may tell more.
        by_weight = _of_ties(make_ties(tamed(_heavier_than_usual(links.mutual))))
        if by_weight.saved > max(survey.saved, LEAST_BY_WEIGHT * len(links)):
            return by_weight
    return survey


def _of_ties(ties: Ties) -> Survey:
    labels, saved = communities(ties)
    evidence = group_evidence(ties, membership(labels)[1:])
    return Survey(ties, labels, evidence, _figure(ties, labels, evidence), saved)


def _of_similarities(links: Links, similarities: np.ndarray, power: int) -> Survey:
    weights = links.mutual.data
    ties = make_ties(with_values(links.mutual, (weights / weights.max()) ** power))
    patches, saved = communities(ties)
    labels, evidence = distinct_groups(ties, similarities, links.rows, patches)
    return Survey(ties, labels, evidence, _figure(ties, labels, evidence), saved, geometric=True)


def _figure(ties: Ties, labels: Ints, evidence: Floats) -> Bools:
    beats_chance = np.r_[False, evidence >= LEAST_EVIDENCE]
    return belonging(ties, labels * beats_chance[labels])


def communities(ties: Ties) -> tuple[Ints, float]:
    """The labels from 1 that shorten the description most, and the saving. Nodes that are left out have 0."""
    labels = np.zeros(len(ties), np.int64)
    searched = worth_searching(ties)
    if not searched.any():
        return labels, 0.0
    best = shortest_description(ties.among(searched))
    if best.saved <= 0:
        return labels, 0.0
    labels[searched] = best.labels + 1
    return labels, best.saved


def _has_graded_weights(matrix: sparse.csr_array) -> bool:
    """Whether the weights are positive, and no one value is a third of them."""
    if not matrix.nnz or matrix.data.min() < 0:
        return False
    return bool(np.unique(matrix.data, return_counts=True)[1].max() < matrix.nnz / 3)


def _heavier_than_usual(matrix: sparse.csr_array) -> sparse.csr_array:
    """Each link's log weight, less what is usual for its two ends. Heavy links attract, and light ones repel."""
    counts = np.diff(matrix.indptr)
    rows = np.repeat(np.arange(len(counts)), counts)
    excess = np.log(matrix.data)
    excess -= excess.mean()
    for _ in range(10):
        usual = np.bincount(rows, excess, len(counts)) / np.maximum(counts, 1)
        excess -= (usual[rows] + usual[matrix.indices]) / 2
    graded = with_values(matrix, excess.round(9)).copy()
    graded.eliminate_zeros()
    return graded
