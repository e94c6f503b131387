"""Results into a results folder, where they replace only what grouper wrote and nobody has changed.

A ledger in the folder's hidden part holds the digests of what was written under each name. Any other file stays where
it is, and the result gets a name beside it.
"""

import json
import logging
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path

from grouper.io.files import digest, temporary_in
from grouper.io.results_folder import STAGED, STATE

# Writes a whole file at the path that it is given.
type Writer = Callable[[Path], object]


def publish(wanted: Path, write: Writer) -> Path:
    """Write a result under the name `wanted`, or beside it if a user's file has that name. Returns where it is."""
    return publish_together({wanted: write})[0]


def publish_together(writers: Mapping[Path, Writer]) -> list[Path]:
    """The same for files of one folder whose names must go on matching."""
    folder = next(iter(writers)).parent
    drafts = temporary_in(folder / STATE)
    try:
        digests = {wanted: _draft(wanted, write, drafts) for wanted, write in writers.items()}
        attempt = _first_free(digests)
        places = []
        for wanted, sha256 in digests.items():
            place = _numbered(wanted, attempt)
            # The ledger comes first, so that no crash leaves a file of ours that it does not know.
            _enter(place, sha256)
            (drafts / wanted.name).replace(place)
            places.append(place)
    finally:
        shutil.rmtree(drafts, ignore_errors=True)
    if attempt:
        kept = next(path for path, sha256 in digests.items() if not _may_replace(path, sha256))
        message = "%s is kept, since it may hold your work; the new result is %s"
        logging.getLogger("grouper").warning(message, kept, _numbered(kept, attempt).name)
    return places


def _draft(wanted: Path, write: Writer, drafts: Path) -> str:
    """Write a file out of sight, and return its digest."""
    draft = drafts / wanted.name
    try:
        drafts.mkdir(parents=True, exist_ok=True)
        write(draft)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(wanted)) from error
    return digest(draft)


def _first_free(digests: Mapping[Path, str]) -> int:
    """The first attempt at which none of the names belongs to a user's file."""
    for attempt in count():
        if all(_may_replace(_numbered(wanted, attempt), sha256) for wanted, sha256 in digests.items()):
            break
    return attempt


def _numbered(wanted: Path, attempt: int) -> Path:
    """a.mask.png, a.new.mask.png, a.new2.mask.png and so on. The start and the ending stay, since others go by them."""
    if attempt == 0:
        return wanted
    head, _, rest = wanted.name.partition(".")
    word = "new" if attempt == 1 else f"new{attempt}"
    return wanted.with_name(f"{head}.{word}.{rest}")


def _may_replace(path: Path, new: str) -> bool:
    """Whether nothing is lost if a file with the digest `new` takes this place."""
    if path.is_symlink() or not path.is_file():
        return not path.exists(follow_symlinks=False)
    try:
        present = digest(path)
    except PermissionError:
        return False
    return present == new or present in _entries(path) or (path.name, present) in _before_the_ledger(path.parent)


def _ledger(path: Path) -> Path:
    return path.parent / STATE / "written" / path.name


def _entries(path: Path) -> list[str]:
    ledger = _ledger(path)
    return ledger.read_text("ascii").split() if ledger.is_file() else []


def _enter(path: Path, sha256: str) -> None:
    if sha256 not in _entries(path):
        _ledger(path).parent.mkdir(exist_ok=True)
        with _ledger(path).open("a", encoding="ascii") as ledger:
            ledger.write(f"\n{sha256}")


def _before_the_ledger(folder: Path) -> frozenset[tuple[str, str]]:
    """The names and digests of what 0.2.0 wrote here."""
    records = folder.resolve() / STATE / "done"
    return _written_by(records) if records.is_dir() else frozenset()


@cache
def _written_by(records: Path) -> frozenset[tuple[str, str]]:
    """Each of 0.2.0's records lists its input first, and then the other files that were read or written."""
    written = set()
    for path in records.iterdir():
        with suppress(ValueError):
            record = json.loads(path.read_bytes())
            _, *files = record["files"].items()
            printed = record["outcome"]["printed"]
            written |= {(name, sha256) for name, sha256 in files if name in printed or STAGED.search(name)}
    return frozenset(written)
