"""The results folder, and paths as its records hold them."""

import os
import re
import zlib
from pathlib import Path

DEFAULT = Path("grouper-out")
# The hidden subfolder that holds claimed names, the journal, and the records of what was done and written.
STATE = ".grouper"

STAGED = re.compile(r"\.(edgelets|regions|affinity|groups)\.npz$")


def relative(path: Path, folder: Path) -> str:
    """The way from `folder` to `path`, which still holds when both move together."""
    path, folder = path.resolve(), folder.resolve()
    return Path(os.path.relpath(path, folder) if path.anchor == folder.anchor else path).as_posix()


def way_to(path: Path, folder: Path) -> str:
    """The same for a record in `STATE`. A way that leads into the user's home starts there, and does not name it."""
    home = home_folder()
    if path.resolve().is_relative_to(home) and not folder.resolve().is_relative_to(home):
        return _home_mark() + relative(path, home)
    return relative(path, folder)


def follow(way: str, folder: Path) -> Path:
    """Where a way from `way_to` leads. One into another user's home leads to no file."""
    start = home_folder() if way.startswith(_home_mark()) else folder.resolve()
    return Path(os.path.normpath(start / way.removeprefix(_home_mark())))


def home_folder() -> Path:
    """The user's home. Unlike `Path.home`, this does not fail for a container's user who has none."""
    return Path(os.path.expanduser("~")).resolve()  # noqa: PTH111


def _home_mark() -> str:
    """Stands for the home folder, and tells apart the users who share a results folder."""
    return f"~{zlib.crc32(os.fsencode(home_folder())):08x}/"
