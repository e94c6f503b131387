"""The grouping stage for a table of features: rows become a graph of neighbours, and clutter stays ground."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from grouper.arguments import checks_arguments
from grouper.elements.neighbours import nearest
from grouper.elements.rows import Rows, clutter, read_rows
from grouper.grouping.networks.links import Links
from grouper.grouping.networks.survey import Survey, communities
from grouper.grouping.valleys import above_clutter, joined_patches
from grouper.model import LEAST_EVIDENCE, Grouping, Ints, Partition
from grouper.model.features import Features, as_features
from grouper.model.networks import Network, node_number
from grouper.solvers.communities.evidence import group_evidence
from grouper.solvers.communities.ties import make_ties, membership, tamed
lazy from grouper.grouping.networks.games import surveyed_groups
lazy from grouper.grouping.networks.partitions import counted_partition, surveyed_partition
lazy from grouper.solvers.ess import check_options

# A lone cluster is a group only if at least this share of the points is clutter round it.
LEAST_CLUTTER = 0.25
FEWEST_POINTS = 6


@checks_arguments
def group_features(
    table: Features | Any, *, n_groups: int | None = None, containing: str | int | None = None, assign: bool = False
) -> Grouping:
    """Find the clusters among a table's rows as `grouper group --features` does, and leave clutter as ground.

    Parameters
    ----------
    table
        `Features`, an (n, d) array or a DataFrame. Columns may have any units, and NaN is a missing value.
    n_groups
        Keep at most this many groups, those with most evidence first.
    containing
        The name of a row, or its number if there are no names, whose group alone is wanted.
    assign
        Give each row of clutter the label of its best group.

    Returns
    -------
    Grouping
        Its `labels` are in the order of the rows, with 0 for clutter.

    Examples
    --------
    >>> table = np.random.default_rng(0).normal(size=(60, 2)) + np.repeat([[0, 0], [12, 12]], 30, axis=0)
    >>> np.bincount(grouper.group_features(table).labels)
    array([ 0, 30, 30])
    """
    features = as_features(table)
    row = None if containing is None else node_number(containing, features.names)
    check_options(len(features.values), n_groups, "active-set", row, None)
    rows = read_rows(features.values)
    links = _links(rows)
    found = surveyed_groups(links, _survey(rows, links), containing=row, n_groups=n_groups, assign=assign)
    return replace(found, names=features.names)


@checks_arguments
def partition_features(table: Features | Any, *, n_groups: int | None = None) -> Partition:
    """Put every row of a table in a cluster, as `grouper group --features --method phase` does.

    Parameters
    ----------
    table
        `Features`, an (n, d) array or a DataFrame. Columns may have any units, and NaN is a missing value.
    n_groups
        The number of groups. By default it follows the data, and is 1 if the table has no structure.

    Returns
    -------
    Partition

    Examples
    --------
    >>> table = np.random.default_rng(0).normal(size=(60, 2)) + np.repeat([[0, 0], [12, 12]], 30, axis=0)
    >>> np.bincount(grouper.partition_features(table).labels)
    array([ 0, 30, 30])
    """
    features = as_features(table)
    rows = read_rows(features.values)
    links = _links(rows)
    if n_groups is None:
        found = surveyed_partition(links, [links.matrix], _survey(rows, links))
    else:
        found = counted_partition(links, [links.matrix], n_groups, None)
    return replace(found, names=features.names)


def neighbour_network(features: Features) -> Network:
    """The graph of neighbours over a table's own rows. A row that repeats another is linked to that one alone."""
    rows = read_rows(features.values)
    n, standing = len(rows.place), _links(rows).rows
    links = rows.graph.tocoo()
    repeats = np.flatnonzero(standing[rows.place] != np.arange(n))
    originals = standing[rows.place[repeats]]
    ends = np.r_[standing[links.row], repeats, originals], np.r_[standing[links.col], originals, repeats]
    return Network(sparse.csc_array((np.r_[links.data, np.ones(2 * len(repeats))], ends), (n, n)), features.names)


def _links(rows: Rows) -> Links:
    return Links(rows.graph, rows.graph, rows.place)


def _survey(rows: Rows, links: Links) -> Survey:
    m = len(rows.points)
    labels: Ints = np.zeros(m, np.int64)
    nothing = Survey(links.ties, np.zeros_like(labels), np.zeros(0), np.zeros(m, bool), geometric=True)
    if m < FEWEST_POINTS or not (dense := ~clutter(rows)).any():
        return nothing
    patches, saved = communities(make_ties(tamed(rows.graph[dense][:, dense])))
    labels[dense] = patches if saved else 1
    labels = joined_patches(rows, labels)

    # A cluster needs enough points to be one another's neighbours.
    evidence = group_evidence(links.ties, membership(labels))
    stands = (np.bincount(labels) >= min(rows.neighbours.shape[1], 10)) & (evidence >= LEAST_EVIDENCE)
    stands &= above_clutter(rows, labels)
    stands[0] = False
    figure = stands[labels]
    if not figure.any() or (stands.sum() == 1 and figure.mean() > 1 - LEAST_CLUTTER):
        return nothing
    labels = np.cumsum(stands)[labels]
    if not figure.all():
        closest = nearest(rows.points[figure], rows.points[~figure], 1)[1][:, 0]
        labels[~figure] = labels[figure][closest]
    return Survey(links.ties, labels, evidence[stands], figure, saved, geometric=True)
