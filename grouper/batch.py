"""Many inputs through one chain of steps, carrying on past the bad ones."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from grouper.errors import GrouperError
from grouper.io.folder import MATRIX_SUFFIXES, SOURCE_SUFFIXES, STAGED, files_under
from grouper.io.journal import Entry
from grouper.steps import TAKES, Step

log = logging.getLogger("grouper")


def run_batch(
    inputs: Iterable[Path] | None, steps: Sequence[Step], folder: Path, report: Callable[[Path], None]
) -> bool:
    """Run `steps` on each file or folder, or on the previous command's outputs if `inputs` is None.

    `report` is called with each result's path as soon as it is written. Returns whether nothing failed.
    """
    entry = Entry(folder)
    finished: list[Path] = []
    failed: list[Path] = []
    complete = False

    def fail(path: Path, error: Exception) -> None:
        failed.append(path)
        log.error("%s", explain(error, path))

    try:
        if inputs is None:
            inputs = entry.previous()
            log.info("continuing from %s%s", inputs[0], f" and {len(inputs) - 1:,} more" if inputs[1:] else "")
        for path in _files(inputs, steps[0].name, fail):
            # Imported once the journal has the start, so that overlapping commands see each other.
            from grouper.stages import run_steps
            from grouper.summaries import summary

            try:
                job = run_steps(path, steps, folder)
            except (GrouperError, OSError, MemoryError) as error:
                fail(path, error)
                continue
            finished.append(job.path)
            if job.stage_file:
                log.info("%s: %s", path, summary(job.result))
                report(job.stage_file)
            for product in job.products:
                report(product)
        complete = not failed
    finally:
        entry.finish(finished if complete else [])
    return complete


def explain(error: Exception, path: Path | None = None) -> str:
    """One line that names the file and the cause."""
    places, cause = [str(path)] if path else [], str(error)
    if isinstance(error, MemoryError):
        cause = "there is not enough memory for it"
    elif isinstance(error, OSError) and error.strerror:
        cause = error.strerror.lower()
        if error.filename and str(error.filename) not in places:
            places.append(str(error.filename))
    return " ".join(": ".join([*places, cause]).splitlines())


def _files(inputs: Iterable[Path], step: str, fail: Callable[[Path, Exception], None]) -> Iterator[Path]:
    """The inputs, with each folder replaced by the files in it that `step` takes."""
    suffixes = tuple(f".{kind}.npz" for kind in TAKES[step][: 1 if step == "render" else None]) or SOURCE_SUFFIXES
    wanted = (
        f"{' or '.join(suffixes)} files{' or matrices' if step == 'group' else ''}"
        if TAKES[step]
        else "images or tables"
    )
    for path in inputs:
        try:
            found = list(files_under(path, suffixes)) if path.is_dir() else [path]
            if not found and step == "group":
                found = [
                    file
                    for file in files_under(path, (*MATRIX_SUFFIXES, ".csv", ".tsv"))
                    if not STAGED.search(file.name)
                ]
            if not found:
                raise GrouperError(f"the folder holds no {wanted}")
        except (GrouperError, OSError) as error:
            fail(path, error)
        else:
            yield from found
