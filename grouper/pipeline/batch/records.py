"""What a results folder remembers: the work that is done, and the inputs that failed."""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from grouper.io.files import digest_if_there, key, write_record
from grouper.io.privacy import Viewpoint
from grouper.io.results_folder import STATE, follow, way_to
from grouper.pipeline.steps import Step


class Failure(NamedTuple):
    """An input that failed, with its name and the cause as a report may show them."""

    path: Path
    name: str
    cause: str


@cache
def code_digest() -> str:
    """A digest of the installed package, since another version may give other results."""
    package = Path(__file__).parents[2]
    digest = hashlib.sha256()
    for folder, folders, files in package.walk():
        folders[:] = sorted(set(folders) - {"__pycache__"})
        for name in sorted(files):
            digest.update((folder / name).read_bytes())
    return digest.hexdigest()


def spelled_steps(steps: Sequence[Step], spell: Callable[[Path], str]) -> list[Step]:
    """The steps as plain data, with the paths among their options spelled by `spell`."""
    plain = []
    for name, options in steps:
        files = {option: spell(value) for option, value in options.items() if isinstance(value, Path)}
        plain.append(Step(name, options | files))
    return plain


def remember(folder: Path, name: str, outcome: dict[str, Any], digests: dict[Path, str | None]) -> None:
    """Record an outcome with the digest of every file that it read or wrote."""
    files = {way_to(path, folder): value for path, value in digests.items()}
    _write(folder / STATE / "outcomes" / name, {"outcome": outcome, "files": files})


def recall(folder: Path, name: str) -> dict[str, Any] | None:
    """A recorded outcome, if none of its files has changed."""
    record = _read(folder / STATE / "outcomes" / name)
    if not record:
        return None
    unchanged = all(digest_if_there(follow(way, folder)) == value for way, value in record["files"].items())
    return record["outcome"] if unchanged else None


def mark_failed(folder: Path, path: Path, name: str, cause: str) -> None:
    """Record why an input failed. `name` and `cause` are fit for a report."""
    way = way_to(path, folder)
    _write(folder / STATE / "failed" / key(way), {"path": way, "name": name, "cause": cause})


def mark_mended(folder: Path, path: Path) -> None:
    """Record that an input no longer fails."""
    (folder / STATE / "failed" / key(way_to(path, folder))).unlink(missing_ok=True)


def failures(folder: Path, viewpoint: Viewpoint) -> Iterator[Failure]:
    """Each input that failed when it was last tried."""
    for _, record in _failure_records(folder):
        path = follow(record["path"], folder)
        # The records of 0.2.0 have no name, and their causes hold absolute paths.
        yield Failure(path, record.get("name") or viewpoint.public(path), viewpoint.scrub(record["cause"]))


def forget_missing(folder: Path) -> None:
    """Drop the failures of inputs that are no longer there."""
    for file, record in _failure_records(folder):
        path = follow(record["path"], folder)
        if not path.exists() or record["path"] != way_to(path, folder):
            file.unlink(missing_ok=True)


def _failure_records(folder: Path) -> Iterator[tuple[Path, dict[str, str]]]:
    for file in (folder / STATE).glob("failed/[!.]*"):
        if record := _read(file):
            yield file, record


def _write(path: Path, record: dict[str, Any]) -> None:
    write_record(path, json.dumps(record).encode())


def _read(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except FileNotFoundError, ValueError:
        return None
