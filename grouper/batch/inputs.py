"""From the names on a command line to files."""

import logging
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from grouper.errors import GrouperError
from grouper.io.folder import IMAGE_SUFFIXES, MATRIX_SUFFIXES, SOURCE_SUFFIXES, STAGED, STATE, files_under
from grouper.steps import TAKES, Step

Input = tuple[Path, Exception | None]


def expand(inputs: Iterable[Path], step: Step) -> Iterator[Input]:
    """The inputs, with each folder replaced by the files in it that `step` takes, or by what is wrong with it."""
    for path in inputs:
        try:
            yield from _in_folder(path, step) if path.is_dir() else [(path, None)]
        except (GrouperError, OSError) as error:
            yield path, error


def _in_folder(folder: Path, step: Step) -> list[Input]:
    everything = list(files_under(folder))
    kinds = TAKES[step.name][: 1 if step.name == "render" else None]
    suffixes = tuple(f".{kind}.npz" for kind in kinds) or SOURCE_SUFFIXES
    if step.options.get("elements") == "edge-map":
        suffixes = (*IMAGE_SUFFIXES, ".npy")
    files = [path for path, error in everything if not error]
    found = {path for path in files if path.name.lower().endswith(suffixes)}
    if not found and step.name == "group":
        matrices = (*MATRIX_SUFFIXES, ".csv", ".tsv")
        found = {path for path in files if path.name.lower().endswith(matrices) and not STAGED.search(path.name)}
    if not found and not any(error for _, error in everything):
        wanted = f"{' or '.join(suffixes)} files{' or matrices' * (step.name == 'group')}"
        raise GrouperError(f"the folder holds no {wanted if kinds else 'images or tables'}")
    passed_over = (path for path in files if path not in found and not (path.parent / STATE).is_dir())
    if not kinds and (left := Counter(path.suffix.lower() for path in passed_over)):
        listed = ", ".join(f"{number:,} {suffix or 'without a suffix'}" for suffix, number in left.most_common(6))
        logging.getLogger("grouper").info("%s: files of other kinds are left out: %s", folder, listed)
    return [(path, error) for path, error in everything if error or path in found]
