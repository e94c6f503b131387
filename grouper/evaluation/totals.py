"""Scores of one result, and of many together."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple


class Scores(NamedTuple):
    """Measures by name, from among fpr, fnr, precision, recall, f, iou, covering and ari.

    For boundaries, `counts` has a row for each least salience: found pixels that are matched, found pixels,
    true pixels that are matched, and true pixels.
    """

    figures: dict[str, float]
    counts: Sequence[Sequence[int]] = ()

    def __str__(self) -> str:
        return ", ".join(f"{name} {value:.3f}" for name, value in self.figures.items())


def boundary_figures(counts: Sequence[int]) -> dict[str, float]:
    """Precision, recall and F of one row of counts. Where nothing was to be found and nothing is, all are 1."""
    precision, recall = (hits / total if total else 1.0 for hits, total in (counts[:2], counts[2:]))
    return {"precision": precision, "recall": recall, "f": 2 * precision * recall / (precision + recall or 1)}


def pooled(scores: Sequence[Scores]) -> Scores:
    """The mean of each measure. Boundaries count all pixels together, and `ods` is F at the best common salience."""
    names = dict.fromkeys(name for one in scores for name in one.figures)
    figures = {name: fmean(one.figures[name] for one in scores if name in one.figures) for name in names}
    tables = [one.counts for one in scores if one.counts]
    levels = range(max(map(len, tables), default=0))
    counts = [[sum(table[min(level, len(table) - 1)][k] for table in tables) for k in range(4)] for level in levels]
    if counts:
        figures |= boundary_figures(counts[0])
    if len(counts) > 1:
        figures["ods"] = max(boundary_figures(row)["f"] for row in counts)
    return Scores(figures, counts)
