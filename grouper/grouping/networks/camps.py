"""The phase method's partitions of a surveyed network, and the choice among them by description length.

One starts from the survey's groups. The others start from eigenvectors, for a few counts, and also see what the
survey cannot: camps that hostility alone makes, and the layers of a flow.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy import sparse

from grouper.grouping.networks.links import Links
from grouper.grouping.networks.survey import Survey
from grouper.model import Bools, Ints
from grouper.solvers.communities.description import saving
from grouper.solvers.communities.evidence import group_evidence, worth_searching
from grouper.solvers.communities.layers import as_layers, layer_saving
from grouper.solvers.communities.ties import Ties, membership, tamed
from grouper.solvers.phase.hermitian import Graph, hermitian
from grouper.solvers.phase.moves import improve
from grouper.solvers.phase.solver import Ladder

# Eigenvectors propose from 2 to this many groups, unless the survey has found more.
MOST_PROPOSED = 10
# They stop this many groups past the best count so far.
PATIENCE = 2
# In a larger network without hostile ties they add nothing to the survey, and would double the time.
MOST_NODES = 5_000


def best_camps(links: Links, survey: Survey) -> Survey:
    """The local optimum of the phase criterion that shortens the description most. Its labels are 0 if none does."""
    best = _settled(survey)
    if survey.geometric or len(survey.evidence) > MOST_PROPOSED:
        return best
    if survey.ties.hostile.total or len(links) <= MOST_NODES:
        best = _best_of(_camps(survey), best)
    return _best_of(_layers(links, survey), best) if links.directed else best


def _settled(survey: Survey) -> Survey:
    """The survey's groups once no node can raise the criterion by moving."""
    held = survey.labels > 0
    if not held.any():
        return survey
    ties = survey.ties.among(held)
    labels = improve(_undirected(ties), survey.labels[held] - 1)
    if survey.geometric:
        return replace(survey, labels=_spread(labels, held))
    return _with_groups(survey, _spread(labels, held), saving(ties.contract(labels)))


def _best_of(proposals: Iterator[Survey], best: Survey) -> Survey:
    """The best of some proposals for 2, 3, ... groups, if it saves more than the `best` so far."""
    for count, proposal in enumerate(proposals, 2):
        if proposal.saved > max(best.saved, 0):
            best = proposal
        if count >= max(len(best.evidence), 2) + PATIENCE:
            break
    return best


def _camps(survey: Survey) -> Iterator[Survey]:
    """Partitions by friendly and hostile ties, whatever their direction."""
    searched = worth_searching(survey.ties)
    if not searched.any():
        return
    ties = survey.ties.among(searched)
    for labels in _partitions(_undirected(ties)):
        yield _with_groups(survey, _spread(labels, searched), saving(ties.contract(labels)))


def _layers(links: Links, survey: Survey) -> Iterator[Survey]:
    """Partitions by the direction of the links."""
    sizes = abs(links.matrix)
    tied = sizes.sum(axis=0) + sizes.sum(axis=1) > 0
    flows = tamed(sparse.csr_array(sizes[tied][:, tied]))
    graph = hermitian(links.matrix[tied][:, tied], None, 0.0)
    # Direction keeps its whole weight, since the description length is guard enough.
    for labels in _partitions(replace(graph, toll=graph.guarded().toll)):
        layers = as_layers(flows, labels)
        saved = layer_saving(flows, layers)
        # No layer stands out alone, so each has its share of the whole's evidence.
        evidence = saved * np.bincount(layers) / len(layers)
        yield replace(survey, labels=_spread(layers, tied), evidence=evidence, saved=saved)


def _partitions(graph: Graph) -> Iterator[Ints]:
    """The best labels from 0 for each count in turn."""
    if len(graph) >= 4:
        ladder = Ladder(graph, MOST_PROPOSED)
        for count in range(2, min(MOST_PROPOSED, len(graph) // 2) + 1):
            yield ladder.labels(count).astype(np.int32)


def _undirected(ties: Ties) -> Graph:
    return hermitian(ties.net, None, 0.0).guarded()


def _with_groups(survey: Survey, labels: Ints, saved: float) -> Survey:
    return replace(survey, labels=labels, evidence=group_evidence(survey.ties, membership(labels)[1:]), saved=saved)


def _spread(labels: Ints, chosen: Bools) -> Ints:
    """The labels of the chosen nodes from 1, and 0 for the others."""
    spread = np.zeros(len(chosen), np.int64)
    spread[chosen] = labels + 1
    return spread
