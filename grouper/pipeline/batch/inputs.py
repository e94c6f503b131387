"""From the names on a command line to files."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from grouper.errors import GrouperError
from grouper.io.results_folder import STAGED, STATE
from grouper.io.suffixes import IMAGE_SUFFIXES, NETWORK_SUFFIXES
from grouper.pipeline.elements import ELEMENTS
from grouper.pipeline.formats import FORMATS, ending
from grouper.pipeline.steps import STEPS, Step

# What a step takes besides stage files: its name, and its suffixes.
OTHERS = frozendict(
    group=("matrices", NETWORK_SUFFIXES),
    score=("pictures", (*IMAGE_SUFFIXES, ".npy")),
)
PICTURES = tuple(f".{stage}.png" for stage in STEPS["render"].takes)
EXPORTS = tuple(
    f".{ending(name, suffix, kind)}"
    for name, row in FORMATS.items()
    for suffix in (row.suffix, row.wide_suffix or row.suffix)
    for kind in row.writers
)
# The tables of a whole batch.
POOLED = "|".join(["summary", *(name for name, row in FORMATS.items() if row.pooled)])
SUMMARY = re.compile(rf"({POOLED})-[0-9a-f]{{8}}(-\d+)?(\.new\d*)?\.csv")


class Input(NamedTuple):
    """A file, what is wrong with it if that is known already, and the page to take if it is a stack."""

    path: Path
    error: Exception | None = None
    page: int | None = None


def expand(inputs: Iterable[Path], step: Step) -> Iterator[Input]:
    """The inputs, with each folder replaced by the files in it that `step` takes, or by what is wrong with it."""
    for path in inputs:
        try:
            yield from _in_folder(path, step) if path.is_dir() else [Input(path)]
        except (GrouperError, OSError) as error:
            yield Input(path, error)


def _in_folder(folder: Path, step: Step) -> list[Input]:
    everything = list(_files_under(folder))
    files = [path for path, error in everything if not error]
    taken = _taken(files, step)
    inputs = [Input(path, error) for path, error in everything if error or path in taken]
    if not inputs:
        raise GrouperError(f"the folder holds no {_wanted(step)}")
    if step.name == "extract":
        _tell_left_out(folder, [path for path in files if path not in taken])
    return inputs


def _suffixes(step: Step) -> tuple[str, ...]:
    """The endings of the files that a step picks from a folder."""
    if step.name == "extract":
        return ELEMENTS[step.options["elements"]].suffixes
    stages = ("groups",) if step.name == "render" else STEPS[step.name].takes
    return tuple(f".{stage}.npz" for stage in stages)


def _taken(files: list[Path], step: Step) -> set[Path]:
    """The files that a step takes. It takes users' `OTHERS` only where there is no stage file for it."""
    suffixes = _suffixes(step)
    taken = {path for path in files if path.name.lower().endswith(suffixes)}
    if taken or step.name not in OTHERS:
        return taken
    _, suffixes = OTHERS[step.name]
    return {path for path in files if path.name.lower().endswith(suffixes) and not STAGED.search(path.name)}


def _wanted(step: Step) -> str:
    if step.name == "extract":
        return "images or tables"
    staged = f"{' or '.join(_suffixes(step))} files"
    return f"{staged} or {OTHERS[step.name][0]}" if step.name in OTHERS else staged


def _tell_left_out(folder: Path, files: list[Path]) -> None:
    suffixes = Counter(path.suffix.lower() for path in files if not (path.parent / STATE).is_dir())
    if suffixes:
        listed = ", ".join(f"{number:,} {suffix or 'without a suffix'}" for suffix, number in suffixes.most_common(6))
        logging.getLogger("grouper").info("%s: files of other kinds are left out: %s", folder, listed)


def _files_under(folder: Path) -> Iterator[tuple[Path, OSError | None]]:
    """Files at any depth, in order, without hidden ones or grouper's products; and folders that cannot be listed."""
    try:
        holds_results = (folder / STATE).is_dir()
        paths = sorted(folder.iterdir())
    except OSError as error:
        yield folder, OSError(error.errno, error.strerror)
        return
    for path in paths:
        if path.name.startswith(".") or (holds_results and _is_product(path.name)):
            continue
        if not path.is_dir():
            yield path, None
        elif not path.is_symlink():
            yield from _files_under(path)


def _is_product(name: str) -> bool:
    return name.endswith(PICTURES + EXPORTS) or bool(SUMMARY.fullmatch(name))
