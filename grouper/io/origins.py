"""The users' files that a stage file was made from: how its `meta` names them, and how they are found again.

`meta` holds the way from the stage file, unless that way names folders which are private. It then holds only the
file's public name after `LEFT_OUT`, and a note in the results folder's hidden part holds the way.
"""

import os
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from grouper.io.files import digest_if_there, key, write_record
from grouper.io.results_folder import STATE, follow, relative, way_to

LEFT_OUT = ".../"


class Origin(NamedTuple):
    """A user's file, the digest that it had when it was read, and its public name if that is known."""

    path: Path
    sha256: str
    name: str = ""


def record_origin(origin: Origin, folder: Path) -> dict[str, str]:
    """What a stage file in `folder` says of an origin."""
    way = relative(origin.path, folder)
    named = tuple(part for part in PurePosixPath(way).parts if part != "..")
    is_public = named == PurePosixPath(origin.name).parts[-len(named) :]
    record = {"path": way if is_public else LEFT_OUT + origin.name, "sha256": origin.sha256}
    write_record(_note(record, folder), os.fsencode(way_to(origin.path, folder)))
    return record


def is_origin_record(value: Any) -> bool:
    """Whether an option's value in `meta` stands for a file."""
    return isinstance(value, dict) and value.keys() == {"path", "sha256"}


def find_origin(record: dict[str, str], stage_file: Path) -> Origin:
    """The file that a record stands for: where it is now, or else where it was last seen."""
    folder = stage_file.resolve().parent
    name = record["path"].removeprefix(LEFT_OUT)
    is_whole = name == record["path"]
    known = [folder / name] if is_whole else []
    note = _note(record, folder)
    if note.is_file():
        known.append(follow(os.fsdecode(note.read_bytes()), folder))
    found = next((path for path in known if path.is_file()), None) or _guess(name, record["sha256"], folder)
    last_seen = known[-1] if known else folder / record["path"]
    return Origin(found or last_seen, record["sha256"], "" if is_whole else name)


def _guess(name: str, sha256: str, folder: Path) -> Path | None:
    """A file with this very content, under its name from the working folder or beside the stage file."""
    for path in (Path(name).absolute(), folder / Path(name).name):
        if digest_if_there(path) == sha256:
            return path
    return None


def _note(record: dict[str, str], folder: Path) -> Path:
    """The note of where a file was last seen. It goes by name and content, so it also serves after a move."""
    return folder / STATE / "seen" / key(PurePosixPath(record["path"]).name, record["sha256"])
