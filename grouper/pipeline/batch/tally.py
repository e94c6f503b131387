"""Telling a batch's outcomes, one by one and in sum."""

import logging
import os
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

lazy from tqdm import tqdm

from grouper.evaluation.totals import Scores, pooled
from grouper.io.files import replacing
from grouper.io.spreadsheets import table
from grouper.pipeline.batch import records
from grouper.pipeline.batch.task import Outcome
from grouper.pipeline.steps import Step

log = logging.getLogger("grouper")


class Tally:
    """The outcomes so far. On a terminal, a progress bar takes the place of a line for each success."""

    def __init__(self, folder: Path, total: int | None, show: Callable[[Path], None]) -> None:
        self.outcomes: list[tuple[Path, Outcome]] = []
        self.total = total
        self._folder = folder
        self._show = show
        self._bar: Any = None
        in_the_middle_of_a_pipe = total is None and not sys.stdout.isatty()
        if total not in (0, 1) and sys.stderr.isatty() and not in_the_middle_of_a_pipe:
            self._bar = tqdm(total=total, unit="file", leave=False, dynamic_ncols=True, smoothing=0.05)

    @property
    def failures(self) -> list[tuple[str, str]]:
        """Each input that failed, with the cause."""
        return [(str(path), outcome.message) for path, outcome in self.outcomes if outcome.status == "failed"]

    def add(self, path: Path, outcome: Outcome) -> None:
        """Tell one outcome."""
        self.outcomes.append((path, outcome))
        outcome.message = _from_here(outcome.message)
        outcome.notes = [_from_here(note) for note in outcome.notes]
        with nullcontext() if self._bar is None else self._bar.external_write_mode():
            for note in outcome.notes:
                log.warning("%s", note)
            if outcome.status == "failed":
                log.error("%s: %s", " ".join(str(path).splitlines()), outcome.message)
            elif self._bar is None and (line := _success(outcome)):
                log.info("%s: %s", path, line)
            for name in outcome.printed:
                self._show(self._folder / name)
        if self._bar is not None:
            self._bar.update()

    def close(self) -> None:
        """Take the bar away."""
        if self._bar is not None:
            self._bar.close()

    def sum_up(self, steps: Sequence[Step]) -> None:
        """Write the summary table, and tell the totals. A rerun of the same batch replaces its table."""
        inputs = [str(path) for path, _ in self.outcomes]
        target = self._folder / f"summary-{records.key(inputs, steps)[:8]}.csv"
        with replacing(target) as file:
            file.write(f"{self._summary()}\n".encode(errors="backslashreplace"))
        if scores := [Scores(*outcome.scores) for _, outcome in self.outcomes if outcome.scores]:
            log.info("over %s scored: %s", f"{len(scores):,}", pooled(scores))
        statuses = Counter(outcome.status for _, outcome in self.outcomes)
        totals = ", ".join(f"{number:,} {status}" for status, number in sorted(statuses.items()))
        log.info("%s; the summary is %s", totals, target)

    def _summary(self) -> str:
        rows = [_row(path, outcome) for path, outcome in self.outcomes]
        names = dict.fromkeys(name for row in rows for name in row if name != "message")
        columns = [*names, "message"]
        return table(columns, ([row.get(name) for name in columns] for row in rows))


def _from_here(text: str) -> str:
    """A message whose paths start from the working folder, if they lie in it."""
    here = Path.cwd()
    return text if here == here.parent else text.replace(f"{here}{os.sep}", "")


def _success(outcome: Outcome) -> str:
    parts = [outcome.message]
    if outcome.scores:
        parts.append(str(Scores(*outcome.scores)))
    if outcome.status != "done":
        parts.append(outcome.status)
    return "; ".join(filter(None, parts))


def _row(path: Path, outcome: Outcome) -> dict[str, Any]:
    """An input's row of the summary."""
    row = {"input": path, "status": outcome.status, "result": next(iter(outcome.printed), None), **outcome.figures}
    if outcome.scores:
        row |= Scores(*outcome.scores).figures
    row["message"] = outcome.message if outcome.status == "failed" else "; ".join(outcome.notes)
    return row
