"""Groups that have members but no shape, such as a matrix's, as CSV and JSON with the nodes' names."""

import json
from typing import Any

import numpy as np

from grouper.io.exports.figures import (
    CERTIFICATE,
    CHANCE,
    Figures,
    against_chance,
    certificate,
    names_of,
    partition_figures,
)
from grouper.io.spreadsheets import table
from grouper.model import Grouping, Partition


def grouping_csv(found: Grouping) -> str:
    """One row for each node in each of its groups, in the order of the nodes. Ground has label 0."""
    blank = [None] * len(CERTIFICATE + CHANCE)
    rows: list[Any] = [(node, 0, 0.0, *blank) for node in np.flatnonzero(found.labels == 0).tolist()]
    for label, (nodes, weights) in enumerate(found.members(), 1):
        figures = _figures(found, label).values()
        for node, weight in zip(nodes.tolist(), weights.tolist(), strict=True):
            rows.append((node, label, weight, *figures))
    names = names_of(found).tolist()
    named = ((names[node], *rest) for node, *rest in sorted(rows))
    return table(("node", "label", "weight", *CERTIFICATE, *CHANCE), named)


def grouping_json(found: Grouping) -> str:
    """Each group's figures, members and weights, and the ground."""
    names = names_of(found)
    groups = [
        {"label": label, **_figures(found, label), "members": names[nodes].tolist(), "weights": weights.tolist()}
        for label, (nodes, weights) in enumerate(found.members(), 1)
    ]
    return json.dumps({"groups": groups, "ground": names[found.labels == 0].tolist()}, ensure_ascii=False)


def _figures(found: Grouping, label: int) -> Figures:
    return certificate(found, label) | against_chance(found, label)


def partition_csv(found: Partition) -> str:
    """One row for each node, with its group, its place in the phase plane and, if links are directed, its rank."""
    ranks = found.ranks if found.directed else np.full(len(found.labels), None)
    columns = names_of(found), found.labels, np.abs(found.embedding), np.angle(found.embedding), ranks
    chance = {label: against_chance(found, label).values() for label in range(1, len(found) + 1)}
    rows = zip(*(column.tolist() for column in columns), strict=True)
    whole_rows = ((node, label, *rest, *chance[label]) for node, label, *rest in rows)
    return table(("node", "label", "magnitude", "phase", "rank", *CHANCE), whole_rows)


def partition_json(found: Partition) -> str:
    """Each group's figures, and its members with their magnitudes and any ranks."""
    names, ranks = names_of(found), found.ranks
    groups = partition_figures(found)
    for group, (nodes, magnitudes) in zip(groups, found.members(), strict=True):
        group |= against_chance(found, group["label"])
        group |= {"members": names[nodes].tolist(), "weights": magnitudes.tolist()}
        if found.directed:
            group["ranks"] = ranks[nodes].tolist()
    return json.dumps({"criterion": found.criterion, "groups": groups}, ensure_ascii=False)
