"""A batch as a command: what it continues from, what it leaves for the next, its summary and its report."""

import logging
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from grouper.errors import GrouperError
from grouper.io.journal import Entry
from grouper.io.privacy import Viewpoint
from grouper.io.results_folder import STATE, follow
from grouper.pipeline.batch import records
from grouper.pipeline.batch.inputs import Input, expand
from grouper.pipeline.batch.pages import page_by_page
from grouper.pipeline.batch.reporting import report
from grouper.pipeline.batch.running import Settings, run_batch
from grouper.pipeline.batch.tally import Tally
from grouper.pipeline.steps import Step

log = logging.getLogger("grouper")


class Command(NamedTuple):
    """What a command line asks for.

    Attributes
    ----------
    named
        The files and folders on the line. With none, and no `stream`, the command continues from the previous one.
    stream
        In their place, paths that are taken as they come, such as the lines of a pipe.
    show
        Gets each result's path, in the order of the inputs.
    """

    named: list[Path]
    stream: Iterable[Path] | None
    steps: Sequence[Step]
    settings: Settings
    show: Callable[[Path], None]

    @property
    def has_inputs(self) -> bool:
        """Whether the line says what to work on."""
        return bool(self.named) or self.stream is not None


def run_command(command: Command) -> bool:
    """Do what the line asks for. Returns whether nothing failed."""
    names = [step.name for step in command.steps]
    if names == ["report"]:
        return _report_alone(command)
    folder = command.settings.folder
    if names[0] == "extract":
        records.forget_missing(folder)
    entry = Entry(folder)
    finished: list[Path] = []
    try:
        if not command.has_inputs:
            command = command._replace(named=_previous(entry))
        tally = _run(command)
        if _is_several(command, tally):
            tally.sum_up(command.steps)
        if "report" in names:
            command.show(report(_page(command, tally), tally))
        if not tally.failures:
            finished = [follow(outcome.last, folder) for _, outcome in tally.outcomes]
    finally:
        entry.finish(finished)
    return not tally.failures


def forget_previous(folder: Path) -> None:
    """Leave nothing to continue from, as any failed command does."""
    if (folder / STATE).is_dir():
        Entry(folder).finish([])


def _previous(entry: Entry) -> list[Path]:
    files = entry.previous()
    more = f" and {len(files) - 1:,} more" if len(files) > 1 else ""
    log.info("continuing from %s%s", files[0], more)
    return files


def _run(command: Command) -> Tally:
    steps = command.steps
    files: Iterable[Input]
    if command.stream is None:
        files = list(page_by_page(expand(command.named, steps[0]), steps[0]))
        total = len(files)
    else:
        files = page_by_page(expand(command.stream, steps[0]), steps[0])
        total = None
    tally = Tally(command.settings.folder, total, command.show, Viewpoint.of(command.named))
    run_batch(files, steps, command.settings, tally)
    if command.has_inputs and not tally.outcomes:
        log.info("there were no inputs")
    return tally


def _is_several(command: Command, tally: Tally) -> bool:
    """Whether the batch was more than one file, or a folder that held only one."""
    paths = [path for path, _ in tally.outcomes]
    return len(paths) > 1 or (bool(command.named) and paths != command.named)


def _report_alone(command: Command) -> bool:
    """Report on earlier commands. The one before this stays the one to continue from."""
    folder = command.settings.folder
    whole = not command.has_inputs
    folders = [folder] if whole else [path for path in command.named if path.is_dir()]
    earlier = sorted(failure for place in folders for failure in records.failures(place, Viewpoint.of()))
    if whole:
        command = command._replace(named=sorted(folder.glob("*.groups.npz")))
        if not command.named and not earlier:
            raise GrouperError(f"{folder}: there are no groups to report; `grouper run` makes them")
    (folder / STATE).mkdir(parents=True, exist_ok=True)
    tally = _run(command)
    command.show(report(folder / "report.html" if whole else _page(command, tally), tally, earlier))
    return not tally.failures


def _page(command: Command, tally: Tally) -> Path:
    """Where a batch's report goes. Only that of the whole folder has a plain name, so that no other takes its place."""
    return command.settings.folder / f"report-{tally.batch_hash(command.steps)}.html"
