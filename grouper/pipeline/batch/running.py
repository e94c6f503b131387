"""Handing a batch's inputs to the workers, and telling their outcomes in the order of the inputs."""

from collections import deque
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from grouper.errors import GrouperError
from grouper.io.claims import Reservations
from grouper.io.files import sweep
from grouper.io.results_folder import STATE
from grouper.pipeline.batch import records, workers
from grouper.pipeline.batch.cluster import cluster
from grouper.pipeline.batch.inputs import Input
from grouper.pipeline.batch.pages import on_page
from grouper.pipeline.batch.reporting import fitted_to
from grouper.pipeline.batch.stopping import on_stop
from grouper.pipeline.batch.tally import Tally
from grouper.pipeline.batch.task import Outcome, Task, failure
from grouper.pipeline.steps import STEPS, Step

# No more tasks than this are handed out beyond the one whose outcome is next.
AHEAD = 2_000


class Settings(NamedTuple):
    """Where results go, who does the work, and whether to redo what is up to date."""

    folder: Path
    jobs: int | None = None
    scheduler: str | None = None
    force: bool = False


class _Teller:
    """Tells outcomes from a thread of its own, so that none waits while the next line of a pipe is read."""

    def __init__(self, tally: Tally, folder: Path, marks_failures: bool) -> None:
        self._tally = tally
        self._folder = folder
        self._marks_failures = marks_failures
        self._thread = ThreadPoolExecutor(1)
        self._waiting: deque[Future[None]] = deque()
        self._failed: set[Path] = set()
        self._stopped = False

    def add(self, path: Path, page: int | None, name: str, wait: workers.Wait) -> None:
        """Tell an input's outcome after all earlier ones. Raises what went wrong in telling those."""
        self._waiting.append(self._thread.submit(self._tell, path, page, name, wait))
        while self._waiting and (self._waiting[0].done() or len(self._waiting) > AHEAD):
            self._waiting.popleft().result()

    def finish(self) -> None:
        """Wait until every outcome is told."""
        while self._waiting:
            self._waiting.popleft().result()

    def stop(self) -> None:
        """Tell no more. The outcomes of workers that are then killed are no failures of their inputs."""
        self._stopped = True

    def close(self) -> None:
        """End the thread."""
        self._thread.shutdown(cancel_futures=True)

    def _tell(self, path: Path, page: int | None, name: str, wait: workers.Wait) -> None:
        if self._stopped:
            return
        try:
            outcome = wait()
            if page and outcome.status == "failed":
                outcome = replace(outcome, page=page, message=f"page {page}: {outcome.message}")
            if not self._stopped:
                self._record(path, name, outcome)
        except BaseException:
            self.stop()
            raise

    def _record(self, path: Path, name: str, outcome: Outcome) -> None:
        self._tally.add(path, name, outcome)
        if outcome.disk_full:
            raise GrouperError(f"{self._folder}: the disk is full; make room, and run this again to finish")
        if not self._marks_failures:
            return
        if outcome.status == "failed":
            self._failed.add(path)
            viewpoint = self._tally.viewpoint
            records.mark_failed(self._folder, path, viewpoint.public(path), viewpoint.scrub(outcome.message))
        elif path not in self._failed:
            # One page of a stack does not mend another.
            records.mark_mended(self._folder, path)


def run_batch(files: Iterable[Input], steps: Sequence[Step], settings: Settings, tally: Tally) -> None:
    """Run `steps` on each file as it comes, and add the outcomes to `tally` in that order."""
    folder = settings.folder
    makes_stages = any(STEPS[step.name].makes for step in steps)
    teller = _Teller(tally, folder, marks_failures=makes_stages)
    reservations = Reservations(folder)
    code = records.code_digest()
    tidy = partial(sweep, folder / STATE, own_too=True)
    try:
        with on_stop(tidy), _workers(settings, tally.total) as submit, on_stop(teller.stop):
            try:
                for number, (path, error, page) in enumerate(files, 1):
                    name = _reserve(reservations, path)
                    fitted = fitted_to(on_page(steps, page), tally.total or number)
                    task = Task(path.absolute(), folder.absolute(), fitted, settings.force, code, tally.viewpoint)
                    teller.add(path, page, name, partial(failure, error, path) if error else submit(task))
                teller.finish()
            finally:
                teller.stop()
    finally:
        teller.close()
        tally.close()
        sweep(folder / STATE)


def _reserve(reservations: Reservations, path: Path) -> str:
    """The name of an input's results. If it cannot be had, the input's own task will say why."""
    try:
        return reservations.reserve(path)
    except OSError:
        return path.name


def _workers(settings: Settings, total: int | None) -> AbstractContextManager[workers.Submit]:
    if settings.scheduler:
        return cluster(settings.scheduler)
    jobs = settings.jobs or workers.cores()
    if jobs == 1 or total == 1:
        return workers.here()
    return workers.processes(jobs)
