"""Stage files: plain, versioned .npz archives. docs/formats.md lists their arrays."""

import json
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from grouper import __version__
from grouper.errors import GrouperError
from grouper.io.files import DAMAGE, replacing
from grouper.io.layouts import READERS, arrays_of
from grouper.model import Affinity, Edgelets, Grouping, Partition, Regions, Relations, Result

FORMAT = 1
KINDS = {Edgelets: "edgelets", Regions: "regions", Affinity: "affinity", Relations: "affinity"}
KINDS |= {Grouping: "groups", Partition: "groups"}

Meta = dict[str, Any]


def save(result: Result, path: str | Path, meta: Mapping[str, Any] | None = None) -> None:
    """Write any stage's result to `path`. `meta` may add or replace the source, options and parent."""
    about: Meta = {"source": None, "options": {}, "parent": None, **(meta or {})}
    about |= {"format": FORMAT, "kind": KINDS[type(result)], "version": __version__}
    with replacing(Path(path)) as file:
        np.savez(file, meta=json.dumps(about), **arrays_of(result))


def load(path: str | Path) -> Result:
    """Read a stage file as the result that was saved."""
    return load_with_meta(Path(path))[0]


def is_stage_file(path: Path) -> bool:
    """Whether grouper wrote this file, going by its name or else by its `meta`."""
    if path.name.endswith(tuple(f".{kind}.npz" for kind in KINDS.values())) and not zipfile.is_zipfile(path):
        return True
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file) as archive:
            return {"format", "kind", "version", "parent"} <= set(json.loads(str(archive["meta"])))
    except DAMAGE:
        return False


def load_with_meta(path: Path) -> tuple[Result, Meta]:
    """Read a stage file and the record of how it was made."""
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
                return READERS[meta["kind"]](archive), meta
        except GrouperError:
            raise
        except DAMAGE:
            raise GrouperError("the stage file is truncated or damaged") from None
