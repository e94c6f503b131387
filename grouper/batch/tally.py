"""Telling a batch's outcomes, one by one and in sum."""

from __future__ import annotations

import logging
import os
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from grouper.batch import records
from grouper.batch.task import Outcome
from grouper.io.files import replacing
from grouper.io.spreadsheets import table
from grouper.scores import Scores, pooled
from grouper.steps import Step

log = logging.getLogger("grouper")


class Tally:
    """The outcomes so far. On a terminal, a progress bar takes the place of a line for each success."""

    def __init__(self, folder: Path, total: int | None, show: Callable[[Path], None]) -> None:
        self.outcomes: list[tuple[Path, Outcome]] = []
        self._folder, self._show = folder, show
        self._bar: Any = None
        # A command in the middle of a pipe draws none.
        if total != 1 and sys.stderr.isatty() and (total or sys.stdout.isatty()):
            from tqdm import tqdm

            self._bar = tqdm(total=total, unit="file", leave=False, dynamic_ncols=True, smoothing=0.05)

    def add(self, path: Path, outcome: Outcome) -> None:
        """Tell one outcome."""
        self.outcomes.append((path, outcome))
        here = os.path.join(Path.cwd(), "")  # noqa: PTH118
        if len(here) > 1:
            outcome.message, *outcome.notes = (text.replace(here, "") for text in (outcome.message, *outcome.notes))
        with nullcontext() if self._bar is None else self._bar.external_write_mode():
            for note in outcome.notes:
                log.warning("%s", note)
            if outcome.status == "failed":
                log.error("%s: %s", " ".join(str(path).splitlines()), outcome.message)
            elif self._bar is None:
                said = [outcome.message, outcome.scores and str(Scores(*outcome.scores))]
                if line := "; ".join(filter(None, [*said, outcome.status.removeprefix("done")])):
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
        rows = [
            {"input": path, "status": outcome.status, "result": next(iter(outcome.printed), None)}
            | outcome.figures
            | (outcome.scores[0] if outcome.scores else {})
            for path, outcome in self.outcomes
        ]
        columns = list(dict.fromkeys(name for row in rows for name in row))
        remarks = (one.message if one.status == "failed" else "; ".join(one.notes) for _, one in self.outcomes)
        cells = ([*map(row.get, columns), remark] for row, remark in zip(rows, remarks, strict=True))
        target = self._folder / f"summary-{records.key([str(path) for path, _ in self.outcomes], steps)[:8]}.csv"
        with replacing(target) as file:
            file.write(f"{table([*columns, 'message'], cells)}\n".encode(errors="backslashreplace"))
        if scores := [Scores(*outcome.scores) for _, outcome in self.outcomes if outcome.scores]:
            log.info("over %s scored: %s", f"{len(scores):,}", pooled(scores))
        totals = Counter(outcome.status for _, outcome in self.outcomes)
        log.info("%s; the summary is %s", ", ".join(f"{n:,} {status}" for status, n in sorted(totals.items())), target)
