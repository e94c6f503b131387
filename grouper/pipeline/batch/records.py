"""What a results folder remembers: the work that is done, and the inputs that failed."""

import hashlib
import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from grouper.io.files import digest_if_there, replacing
from grouper.io.results_folder import STATE, relative


@cache
def code_digest() -> str:
    """A digest of the installed package, since another version may give other results."""
    package = Path(__file__).parents[2]
    files = sorted(path for path in package.rglob("*.*") if path.suffix in (".py", ".json", ".npz"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()


def key(*parts: Any) -> str:
    """A name for plain data."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def remember(folder: Path, name: str, outcome: dict[str, Any], digests: dict[Path, str | None]) -> None:
    """Record an outcome with the digest of every file that it read or wrote."""
    files = {relative(path, folder): value for path, value in digests.items()}
    _write(folder / STATE / "done" / name, {"outcome": outcome, "files": files})


def recall(folder: Path, name: str) -> dict[str, Any] | None:
    """A recorded outcome, if none of its files has changed."""
    record = _read(folder / STATE / "done" / name)
    if not record:
        return None
    unchanged = all(digest_if_there(folder / path) == value for path, value in record["files"].items())
    return record["outcome"] if unchanged else None


def mark(folder: Path, path: Path, cause: str | None) -> None:
    """Record why an input failed or, without a cause, that it no longer does."""
    place = relative(path, folder)
    record = folder / STATE / "failed" / key(place)
    if cause is None:
        record.unlink(missing_ok=True)
    else:
        _write(record, {"path": place, "cause": cause})


def failures(folder: Path) -> Iterator[tuple[Path, str]]:
    """Each input that failed when it was last tried, and why."""
    for path in (folder / STATE).glob("failed/[!.]*"):
        if record := _read(path):
            yield folder.resolve() / record["path"], record["cause"]


def forget_missing(folder: Path) -> None:
    """Drop the failures of inputs that are no longer there."""
    for path, _ in failures(folder):
        if not path.exists():
            mark(folder, path, None)


def _write(path: Path, record: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path, scratch=path.parent.parent) as file:
        file.write(json.dumps(record).encode())


def _read(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError, ValueError:
        return None
