"""The groups of a matrix as text for other programs, with the nodes' names."""

import json
import math
from typing import Any

import numpy as np

from grouper.io.spreadsheets import table
from grouper.model import Grouping, Partition

FIGURES = ("status", "reason", "cohesiveness", "margin")


def certificate(grouping: Grouping, label: int) -> dict[str, Any]:
    """A group's `FIGURES`, with None for no reason and for an infinite margin."""
    status, reason, cohesiveness, margin = (getattr(grouping, name)[label - 1].item() for name in FIGURES)
    values = status, reason or None, cohesiveness, margin if math.isfinite(margin) else None
    return dict(zip(FIGURES, values, strict=True))


def names_of(grouping: Grouping | Partition) -> np.ndarray:
    """The nodes' names, or else their numbers."""
    return np.arange(len(grouping.labels)) if grouping.names is None else grouping.names


def as_json(grouping: Grouping) -> str:
    """Each group's figures, members and weights, and the ground."""
    names = names_of(grouping)
    groups = [
        {"label": label, **certificate(grouping, label), "members": names[nodes].tolist(), "weights": weights.tolist()}
        for label, (nodes, weights) in enumerate(grouping.members(), 1)
    ]
    return json.dumps({"groups": groups, "ground": names[grouping.labels == 0].tolist()}, ensure_ascii=False)


def as_csv(grouping: Grouping) -> str:
    """One row for each node in each of its groups, in the order of the nodes. Ground has label 0."""
    rows: list[Any] = [(node, 0, 0.0, *[None] * len(FIGURES)) for node in np.flatnonzero(grouping.labels == 0).tolist()]
    for label, (nodes, weights) in enumerate(grouping.members(), 1):
        figures = tuple(certificate(grouping, label).values())
        rows += ((node, label, weight, *figures) for node, weight in zip(nodes.tolist(), weights.tolist(), strict=True))
    names = names_of(grouping).tolist()
    return table(("node", "label", "weight", *FIGURES), ((names[row[0]], *row[1:]) for row in sorted(rows)))
