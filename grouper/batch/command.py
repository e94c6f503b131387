"""A batch as a command: what it continues from, what it leaves for the next, and its report."""

from __future__ import annotations

import logging
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from grouper.batch import Settings, records, run_batch
from grouper.batch.task import Outcome
from grouper.errors import GrouperError
from grouper.io.folder import STATE, relative
from grouper.io.journal import Entry
from grouper.report import write_report
from grouper.steps import Step

Outcomes = list[tuple[Path, Outcome]]


def run_command(
    inputs: Iterable[Path], steps: Sequence[Step], settings: Settings, show: Callable[[Path], None]
) -> bool:
    """Run `steps` on the inputs or, given an empty list, on the previous command's. Returns whether nothing failed."""
    folder = settings.folder
    if [step.name for step in steps] == ["report"]:
        return _report_alone(inputs, steps, settings, show)
    entry = Entry(folder)
    finished: list[Path] = []
    try:
        if inputs == []:
            inputs = entry.previous()
            more = f" and {len(inputs) - 1:,} more" if inputs[1:] else ""
            logging.getLogger("grouper").info("continuing from %s%s", inputs[0], more)
        outcomes = run_batch(inputs, steps, settings, show)
        if any(step.name == "report" for step in steps):
            show(_report(folder, outcomes, [], whole=False))
        if not (failed := _failures(outcomes)):
            finished = [folder / outcome.last for _, outcome in outcomes]
    finally:
        entry.finish(finished)
    return not failed


def forget_previous(folder: Path) -> None:
    """Leave nothing to continue from, as any failed command does."""
    if (folder / STATE).is_dir():
        Entry(folder).finish([])


def _failures(outcomes: Outcomes) -> list[tuple[str, str]]:
    return [(str(path), outcome.message) for path, outcome in outcomes if outcome.status == "failed"]


def _report_alone(
    inputs: Iterable[Path], steps: Sequence[Step], settings: Settings, show: Callable[[Path], None]
) -> bool:
    """Report on earlier commands. The one before this stays the one to continue from."""
    folder, whole = settings.folder, inputs == []
    folders = [folder] if whole else [path for path in inputs if path.is_dir()] if isinstance(inputs, list) else []
    earlier = [failure for place in folders for failure in records.failures(place)]
    if whole and not (inputs := sorted(folder.glob("*.groups.npz"))) and not earlier:
        raise GrouperError(f"{folder}: there are no groups to report; `grouper run` makes them")
    (folder / STATE).mkdir(parents=True, exist_ok=True)
    outcomes = run_batch(inputs, steps, settings, show) if inputs else []
    named = sorted((os.path.normpath(relative(path, Path.cwd())), cause) for path, cause in earlier)
    show(_report(folder, outcomes, named, whole))
    return not _failures(outcomes)


def _report(folder: Path, outcomes: Outcomes, earlier: list[tuple[str, str]], whole: bool) -> Path:
    """Write the page. Only that of the whole folder has a plain name, so that no other takes its place."""
    shown = [outcome.last or str(path) for path, outcome in outcomes]
    path = folder / ("report.html" if whole else f"report-{records.key(shown)[:8]}.html")
    write_report(path, [outcome.card for _, outcome in outcomes if outcome.card], earlier + _failures(outcomes))
    return path
