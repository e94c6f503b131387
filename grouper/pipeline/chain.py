"""One input through a chain of steps."""

from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name

from grouper.errors import GrouperError
from grouper.io.privacy import Viewpoint
from grouper.io.stage_files import is_stage_file
from grouper.pipeline.job import Job
from grouper.pipeline.steps import STEPS, Step


def run_steps(path: Path, steps: Sequence[Step], folder: Path, viewpoint: Viewpoint, notes: Sequence[str] = ()) -> Job:
    """Take one file through `steps`, writing under `folder`. The caller adds to `notes` what is logged meanwhile."""
    if path.exists() and not path.is_file():
        raise GrouperError("not an ordinary file")
    job = Job(folder, path, viewpoint, notes)
    first = steps[0].name
    if not STEPS[first].starts or is_stage_file(path):
        job.resume(first)
    for step in steps:
        if not (job.has_result or STEPS[step.name].starts):
            raise GrouperError(f"another tool's picture can be scored, but `{step.name}` takes our own results")
        run = resolve_name(f"grouper.pipeline.steps.{step.name}:run")
        run(job, **step.options)
    for file in named_files(steps):
        if file.is_file() and file not in job.digests:
            job.digest(file)
    return job


def named_files(steps: Sequence[Step]) -> list[Path]:
    """The files and folders that options name."""
    return [value for step in steps for value in step.options.values() if isinstance(value, Path)]
