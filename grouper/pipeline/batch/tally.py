"""Telling a batch's outcomes, one by one and in sum."""

import logging
import os
import sys
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

lazy from tqdm import tqdm

from grouper.evaluation.totals import Scores, pooled
from grouper.io.files import key
from grouper.io.privacy import Viewpoint
from grouper.io.publishing import publish
from grouper.io.spreadsheets import table
from grouper.pipeline.batch import records
from grouper.pipeline.batch.pooling import pool_tables
from grouper.pipeline.batch.task import Outcome
from grouper.pipeline.steps import Step

log = logging.getLogger("grouper")


class Tally:
    """The outcomes so far. On a terminal, a progress bar takes the place of a line for each success."""

    def __init__(self, folder: Path, total: int | None, show: Callable[[Path], None], viewpoint: Viewpoint) -> None:
        self.outcomes: list[tuple[Path, Outcome]] = []
        self.total = total
        self.viewpoint = viewpoint
        self._names: list[str] = []
        self._folder = folder
        self._show = show
        self._bar: Any = None
        in_the_middle_of_a_pipe = total is None and not sys.stdout.isatty()
        if total not in (0, 1) and sys.stderr.isatty() and not in_the_middle_of_a_pipe:
            # tqdm's own lock is one between processes, which an interrupted command would leave behind.
            tqdm.set_lock(threading.RLock())
            self._bar = tqdm(total=total, unit="file", leave=False, dynamic_ncols=True, smoothing=0.05)

    @property
    def failures(self) -> list[records.Failure]:
        """Each input that failed."""
        failed = [(path, outcome) for path, outcome in self.outcomes if outcome.status == "failed"]
        public, scrub = self.viewpoint.public, self.viewpoint.scrub
        return [records.Failure(path.resolve(), public(path), scrub(outcome.message)) for path, outcome in failed]

    def batch_hash(self, steps: Sequence[Step]) -> str:
        """Stands for these inputs and steps in a file's name, wherever the project is."""
        return key(sorted(self._names), records.spelled_steps(steps, self.viewpoint.public))[:8]

    def add(self, path: Path, name: str, outcome: Outcome) -> None:
        """Tell the outcome of the input whose results start with `name`."""
        self.outcomes.append((path, outcome))
        self._names.append(name)
        with nullcontext() if self._bar is None else self._bar.external_write_mode():
            for note in outcome.notes:
                log.warning("%s", _from_here(note))
            if outcome.status == "failed":
                log.error("%s: %s", " ".join(str(path).splitlines()), _from_here(outcome.message))
            elif self._bar is None and (line := _success(outcome)):
                log.info("%s: %s", path, f"page {outcome.page}: {line}" if outcome.page else line)
            for result in outcome.printed:
                self._show(self._folder / result)
        if self._bar is not None:
            self._bar.update()

    def close(self) -> None:
        """Take the bar away."""
        if self._bar is not None:
            self._bar.close()

    def sum_up(self, steps: Sequence[Step]) -> None:
        """Write the summary table, and tell the totals. A rerun of the same batch replaces its table."""
        content = f"{self._summary()}\n".encode(errors="backslashreplace")
        wanted = self._folder / f"summary-{self.batch_hash(steps)}.csv"
        target = publish(wanted, lambda draft: draft.write_bytes(content))
        pool_tables([outcome for _, outcome in self.outcomes], steps, self._folder, self.batch_hash(steps))
        if scores := [Scores(*outcome.scores) for _, outcome in self.outcomes if outcome.scores]:
            log.info("over %s scored: %s", f"{len(scores):,}", pooled(scores))
        statuses = Counter(outcome.status for _, outcome in self.outcomes)
        totals = ", ".join(f"{number:,} {status}" for status, number in sorted(statuses.items()))
        log.info("%s; the summary is %s", totals, target)

    def _summary(self) -> str:
        rows = [_row(path, outcome, self.viewpoint) for path, outcome in self.outcomes]
        names = dict.fromkeys(name for row in rows for name in row if name != "message")
        unused = [name for name in ("plane", "place") if not any(row[name] for row in rows)]
        columns = [name for name in (*names, "message") if name not in unused]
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


def _row(path: Path, outcome: Outcome, viewpoint: Viewpoint) -> dict[str, Any]:
    """An input's row of the summary."""
    row: dict[str, Any] = {"input": viewpoint.public(path), "plane": outcome.page, "place": outcome.place or None}
    row["status"] = outcome.status
    row["result"] = next(iter(outcome.printed), None)
    row |= outcome.figures
    if outcome.scores:
        row |= Scores(*outcome.scores).figures
    messages = [outcome.message] if outcome.status == "failed" else outcome.notes
    row["message"] = "; ".join(map(viewpoint.scrub, messages))
    return row
