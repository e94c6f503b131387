"""One input of a batch. This is all that a worker runs, in this process, in another or on a cluster."""

import errno
import gc
import logging
import os
from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from grouper.caches import give_matplotlib_a_cache
from grouper.errors import GrouperError, explain
from grouper.io.files import key
from grouper.io.privacy import Viewpoint
from grouper.io.results_folder import way_to
from grouper.pipeline.batch import records
from grouper.pipeline.steps import Step
lazy from grouper.pipeline import warm_up
lazy from grouper.pipeline.chain import run_steps
lazy from grouper.render.wording import counts, summary

_notes: ContextVar[list[str]] = ContextVar("notes")


class Task(NamedTuple):
    """Absolute paths, the steps, whether to ignore results that are up to date, and the sender's `code_digest`."""

    path: Path
    folder: Path
    steps: Sequence[Step]
    force: bool
    code: str
    viewpoint: Viewpoint


@dataclass
class Outcome:
    """What became of an input, as plain data. Paths are ways from the results folder.

    `message` sums up the result or gives the cause of failure, and `last` is the file to continue from. `source`,
    `page` and `place` say what the result is of, and `tables` are those of the `printed` that the batch joins.
    """

    status: str
    message: str = ""
    notes: list[str] = field(default_factory=list)
    printed: list[str] = field(default_factory=list)
    last: str = ""
    source: str = ""
    page: int | None = None
    place: str = ""
    tables: list[str] = field(default_factory=list)
    figures: dict[str, Any] = field(default_factory=dict)
    scores: Any = None
    card: dict[str, Any] | None = None
    disk_full: bool = False


def failure(error: BaseException, path: Path) -> Outcome:
    """The outcome of an error in `path`."""
    full = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT)
    return Outcome("failed", explain(error, path), disk_full=full)


def work(task: Task) -> Outcome:
    """Take the input through the steps, unless that has been done and nothing has changed since."""
    set_up_process()
    notes: list[str] = []
    token = _notes.set(notes)
    try:
        if task.code != records.code_digest():
            raise GrouperError("its worker has another version of grouper")
        name = _record_name(task)
        if not task.force and (known := records.recall(task.folder, name)):
            return replace(Outcome(**known), status="up to date")
        outcome, digests = _run(task, notes)
        outcome.notes = notes
        public = replace(outcome, notes=[task.viewpoint.scrub(note) for note in notes])
        records.remember(task.folder, name, vars(public), digests)
        return outcome
    except Exception as error:  # No file may end a batch of thousands.
        logging.getLogger("grouper").debug("failed", exc_info=True)
        return failure(error, task.path)
    finally:
        _notes.reset(token)


def _record_name(task: Task) -> str:
    """Stands for all that decides a task's results, apart from what its files hold."""
    way = partial(way_to, folder=task.folder)
    return key(way(task.path), task.path.name, records.spelled_steps(task.steps, way), task.code)


def _run(task: Task, notes: list[str]) -> tuple[Outcome, dict[Path, str | None]]:
    """The outcome, and the digests of the files that went into it or came out."""
    warm_up.expect(task.steps)
    job = run_steps(task.path, task.steps, task.folder, task.viewpoint, notes)
    outcome = Outcome(
        "done",
        message=summary(job.result) if job.stage_file else "",
        printed=[path.name for path in (job.stage_file, *job.products) if path],
        last=way_to(job.path, task.folder),
        source=job.origin.name if job.origin else task.viewpoint.public(task.path),
        page=job.page,
        place=job.place,
        tables=[path.name for path in job.tables],
        figures=counts(job.result) if job.has_result else {},
        scores=job.scores,
        card=job.card,
    )
    return outcome, job.digests


def _hold(record: logging.LogRecord) -> bool:
    """Keep what is logged during a task, so that it can be told in the order of the inputs."""
    notes = _notes.get(None)
    if notes is not None and record.levelno >= logging.INFO:
        notes.append(record.getMessage())
        return False
    return True


def set_up_process() -> None:
    """Settings for any process that runs tasks."""
    # Nothing here gains from BLAS threads, and starting them costs time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    give_matplotlib_a_cache()
    log = logging.getLogger("grouper")
    log.addFilter(_hold)
    log.setLevel(log.level or logging.INFO)
    # A damaged file gets our one line, without the decoder's own.
    for decoder in ("tifffile", "imagecodecs"):
        logging.getLogger(decoder).disabled = True


def log_to_stderr() -> None:
    """Print this process's messages."""
    handler, log = logging.StreamHandler(), logging.getLogger("grouper")
    handler.setFormatter(logging.Formatter("grouper: %(message)s"))
    log.handlers, log.propagate = [handler], False
    # Imports make many objects and no garbage, so collections are spaced out.
    gc.set_threshold(100_000)
    set_up_process()
