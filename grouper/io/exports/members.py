"""Groups that have members but no shape, such as a matrix's, as CSV and JSON with the nodes' names."""

import json
from typing import Any

import numpy as np

from grouper.io.exports.figures import CERTIFICATE, certificate, names_of, partition_figures
from grouper.io.spreadsheets import table
from grouper.model import Grouping, Partition


def grouping_csv(found: Grouping) -> str:
    """One row for each node in each of its groups, in the order of the nodes. Ground has label 0."""
    blank = [None] * len(CERTIFICATE)
    rows: list[Any] = [(node, 0, 0.0, *blank) for node in np.flatnonzero(found.labels == 0).tolist()]
    for label, (nodes, weights) in enumerate(found.members(), 1):
        figures = certificate(found, label).values()
        for node, weight in zip(nodes.tolist(), weights.tolist(), strict=True):
            rows.append((node, label, weight, *figures))
    names = names_of(found).tolist()
    named = ((names[node], *rest) for node, *rest in sorted(rows))
    return table(("node", "label", "weight", *CERTIFICATE), named)


def grouping_json(found: Grouping) -> str:
    """Each group's figures, members and weights, and the ground."""
    names = names_of(found)
    groups = [
        {"label": label, **certificate(found, label), "members": names[nodes].tolist(), "weights": weights.tolist()}
        for label, (nodes, weights) in enumerate(found.members(), 1)
    ]
    return json.dumps({"groups": groups, "ground": names[found.labels == 0].tolist()}, ensure_ascii=False)


def partition_csv(found: Partition) -> str:
    """One row for each node, with its group and its place in the phase plane."""
    columns = names_of(found), found.labels, np.abs(found.embedding), np.angle(found.embedding)
    rows = zip(*(column.tolist() for column in columns), strict=True)
    return table(("node", "label", "magnitude", "phase"), rows)


def partition_json(found: Partition) -> str:
    """Each group's figures, and its members with their magnitudes."""
    names = names_of(found)
    groups = [
        figures | {"members": names[nodes].tolist(), "weights": magnitudes.tolist()}
        for figures, (nodes, magnitudes) in zip(partition_figures(found), found.members(), strict=True)
    ]
    return json.dumps({"criterion": found.criterion, "groups": groups}, ensure_ascii=False)
