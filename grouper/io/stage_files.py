"""Stage files: plain, versioned .npz archives. docs/formats.md lists their arrays."""

import json
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from grouper import __version__
from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.io.files import DAMAGE, replacing
from grouper.io.stage_arrays import READERS, arrays_of
from grouper.model import Result

FORMAT = 1

type Meta = dict[str, Any]


@checks_arguments
def save(result: Result, path: str | Path, meta: dict | None = None) -> None:
    """Write any stage's result as a stage file.

    Parameters
    ----------
    result
        Elements, an affinity, or groups.
    path
        The file to write. It appears only once it is complete.
    meta
        The source, options and parent to record.

    Examples
    --------
    >>> edgelets, _ = grouper.synthesize("circle")
    >>> grouper.save(edgelets, "circle.npz")
    >>> np.load("circle.npz")["xy"].shape
    (350, 2)
    """
    about: Meta = {"source": None, "options": {}, "parent": None, **(meta or {})}
    about |= {"format": FORMAT, "kind": result.stage, "version": __version__}
    with replacing(Path(path)) as file:
        np.savez(file, meta=json.dumps(about), **arrays_of(result))


@checks_arguments
def load(path: str | Path) -> Result:
    """Read a stage file as the result that was saved.

    Parameters
    ----------
    path
        A file that `save` or a command wrote.

    Examples
    --------
    >>> edgelets, _ = grouper.synthesize("circle")
    >>> grouper.save(edgelets, "circle.npz")
    >>> len(grouper.load("circle.npz"))
    350
    """
    return load_with_meta(Path(path))[0]


def is_stage_file(path: Path) -> bool:
    """Whether grouper wrote this file, going by its name or else by its `meta`."""
    if path.name.endswith(tuple(f".{kind}.npz" for kind in READERS)) and not zipfile.is_zipfile(path):
        return True
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            return {"format", "kind", "version", "parent"} <= set(json.loads(str(archive["meta"])))
    except DAMAGE:
        return False


def load_with_meta(path: Path) -> tuple[Result, Meta]:
    """Read a stage file and the record of how it was made."""
    with opened(path) as (archive, meta):
        return READERS[meta["kind"]](archive), meta


@contextmanager
def opened(path: Path) -> Iterator[tuple[Mapping[str, Any], Meta]]:
    """A stage file's arrays, which are read when they are asked for, and its record. Damage raises `GrouperError`."""
    with path.open("rb") as file:
        head = file.read(2)
        if head != b"PK":
            raise GrouperError("not a stage file; `grouper extract` makes the first" if head else "the file is empty")
        file.seek(0)
        try:
            with np.load(file, allow_pickle=False) as archive:
                if "meta" not in archive:
                    raise GrouperError("not a stage file: grouper did not write this archive")
                meta = json.loads(str(archive["meta"]))
                if meta["format"] > FORMAT:
                    raise GrouperError(f"format {meta['format']} needs a newer grouper; this one reads {FORMAT}")
                yield archive, meta
        except GrouperError:
            raise
        except DAMAGE:
            raise GrouperError("the stage file is truncated or damaged") from None
