"""Many inputs through one chain of steps, carrying on past the bad ones."""

from __future__ import annotations

import logging
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from grouper.batch import records, workers
from grouper.batch.inputs import Input, expand
from grouper.batch.tally import Tally
from grouper.batch.task import Outcome, Task, failure
from grouper.errors import GrouperError
from grouper.io.files import sweep
from grouper.io.folder import STATE, reserve_name
from grouper.steps import MAKES, Step

# No more tasks than this are handed out beyond the one whose outcome is next.
AHEAD = 2_000
# A report of more results than this has small thumbnails.
MANY = 500


class Settings(NamedTuple):
    """Where results go, who does the work, and whether to redo what is up to date."""

    folder: Path
    jobs: int | None = None
    scheduler: str | None = None
    force: bool = False


def run_batch(
    inputs: Iterable[Path], steps: Sequence[Step], settings: Settings, show: Callable[[Path], None]
) -> list[tuple[Path, Outcome]]:
    """Run `steps` on each file or folder. `show` gets each result's path, in the order of the inputs.

    Inputs that are not a list are taken as they come.
    """
    folder, named = settings.folder, inputs if isinstance(inputs, list) else []
    files: Iterable[Input] = expand(inputs, steps[0])
    files = list(files) if isinstance(inputs, list) else files
    total = len(files) if isinstance(files, list) else None
    if total and total > MANY:
        steps = [Step("report", {"small": True}) if step.name == "report" else step for step in steps]
    staging = any(step.name in MAKES for step in steps)
    if steps[0].name == "extract":
        for path, _ in records.failures(folder):
            if not path.exists():
                records.mark(folder, path, None)
    tally, stopped = Tally(folder, total, show), False

    def tell(path: Path, wait: Callable[[], Outcome]) -> None:
        nonlocal stopped
        if stopped:
            return
        try:
            outcome = wait()
            if not stopped:
                tally.add(path, outcome)
            if outcome.disk_full:
                raise GrouperError(f"{folder}: the disk is full; make room, and run this again to finish")
            if staging and not stopped:
                records.mark(folder, path, outcome.message if outcome.status == "failed" else None)
        except BaseException:
            stopped = True
            raise

    # Outcomes are told by a thread, so that none waits while the next line of a pipe is read.
    teller, code = ThreadPoolExecutor(1), records.code_digest()
    waiting: deque[Future[None]] = deque()
    try:
        with _workers(settings, total) as submit:
            try:
                for path, error in files:
                    with suppress(OSError):
                        reserve_name(folder, path)
                    task = Task(path.absolute(), folder.absolute(), steps, settings.force, code)
                    waiting.append(teller.submit(tell, path, partial(failure, error, path) if error else submit(task)))
                    while waiting and (waiting[0].done() or len(waiting) > AHEAD):
                        waiting.popleft().result()
                while waiting:
                    waiting.popleft().result()
            finally:
                stopped = True
    finally:
        teller.shutdown(cancel_futures=True)
        tally.close()
        sweep(folder / STATE)
    several = len(tally.outcomes) > 1 or (len(named) == 1 and tally.outcomes[0][0] != named[0])
    if several and [step.name for step in steps] != ["report"]:
        tally.sum_up(steps)
    elif not tally.outcomes:
        logging.getLogger("grouper").info("there were no inputs")
    return tally.outcomes


def _workers(settings: Settings, total: int | None) -> AbstractContextManager[workers.Submit]:
    if settings.scheduler:
        return workers.cluster(settings.scheduler)
    jobs = settings.jobs or workers.cores()
    return workers.here() if 1 in (jobs, total) else workers.processes(jobs)
