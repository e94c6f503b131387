"""An input on its way through the steps: its files, their names, and the record of how each was made."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from grouper.errors import GrouperError, explain
from grouper.io import store
from grouper.io.files import digest, digest_if_there
from grouper.io.folder import claim_name, relative, stage_name
from grouper.model import Result
from grouper.scores import Scores
from grouper.steps import mismatch

T = TypeVar("T")


@dataclass
class Job:
    """An input on its way through the steps.

    `path` is the file that holds `result`. `name` starts every output's name; each stage adds a word to it.
    `digests` has every file that was read or written, with None for one that was missed.
    """

    folder: Path
    path: Path
    name: str = ""
    result: Any = None
    source: Path | None = None
    source_digest: str = ""
    # The source's image or matrix, once it has been read, and a second matrix of repulsion.
    content: Any = None
    repulsion: Path | None = None
    options: dict[str, Any] = field(default_factory=dict)
    digests: dict[Path, str | None] = field(default_factory=dict)
    stage_file: Path | None = None
    products: list[Path] = field(default_factory=list)
    scores: Scores | None = None
    card: str = ""

    def read(self, path: Path, reader: Callable[[Path], T]) -> T:
        """Read a file and note its digest. That comes second, so that a file past a limit is refused at once."""
        before = _stamp(path)
        try:
            content = reader(path)
        except GrouperError as error:
            raise error if path == self.path else GrouperError(f"{shown(path)}: {explain(error)}") from None
        self.digests[path] = digest(path)
        if _stamp(path) != before:
            raise GrouperError(f"{shown(path)} changed while it was read")
        return content

    def begin(self, reader: Callable[[Path], T]) -> T:
        """Read the job's file as the source of all that follows."""
        content = self.read(self.path, reader)
        self.source, self.source_digest = self.path, str(self.digests[self.path])
        self.name = claim_name(self.folder, self.path.stem, self.path)
        return content

    def made(self, path: Path) -> None:
        """Note a picture or an export."""
        self.products.append(path)
        self.digests[path] = digest(path)


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def resume(job: Job, step: str) -> None:
    """Load the job's stage file for `step`, unless a file that it was made from has changed."""
    job.result, meta = job.read(job.path, store.load_with_meta)
    if reason := mismatch(step, meta["kind"]):
        raise GrouperError(reason)
    job.options = meta["options"]
    paths = []
    for path, made_from in sources(job.path, meta):
        paths.append(path)
        job.digests[path] = digest_if_there(path)
        if job.digests[path] not in (None, made_from):
            first = "extract" if "extract" in job.options else "group"
            raise GrouperError(f"{shown(path)} has changed since this was made; run `grouper {first}` again")
    if meta["source"]:
        job.source, job.source_digest, job.repulsion = paths[0], meta["source"]["sha256"], (*paths, None)[1]
    job.name = stage_name(job.folder, job.path, meta["kind"])


def sources(path: Path, meta: store.Meta) -> list[tuple[Path, str]]:
    """The user's files that a stage file was made from, with the digests that they had."""
    records = meta["source"], meta["options"].get("group", {}).get("repulsion")
    return [(path.resolve().parent / record["path"], record["sha256"]) for record in records if record]


def shown(path: Path) -> str:
    """A path without detours."""
    return os.path.normpath(path)


def advance(job: Job, result: Result, step: str, options: dict[str, Any], *words: object) -> None:
    """Save a stage's result under a name that spells out its options."""
    if word := "-".join(str(word) for word in words if word):
        job.name += f".{word}"
    job.options = job.options | {step: options}
    source = job.source and {"path": relative(job.source, job.folder), "sha256": job.source_digest}
    parent = job.digests[job.path]
    job.result, job.path = result, job.folder / f"{job.name}.{store.KINDS[type(result)]}.npz"
    store.save(result, job.path, {"source": source, "options": job.options, "parent": parent})
    job.stage_file, job.digests[job.path] = job.path, digest(job.path)


def spelled(option: str, value: Any) -> str:
    """An option's part of a file name, or "" if it has no value. Text that a name cannot hold becomes its hash."""
    if value is None:
        return ""
    if isinstance(value, str):
        plain = re.fullmatch(r"[a-z0-9]{1,30}|\d{1,9}\.\d{1,9}[a-z]{0,9}", value)
        return f"{option}_{value}" if plain else f"{option}={hashlib.sha256(os.fsencode(value)).hexdigest()[:10]}"
    numbers = () if value is True else value if isinstance(value, tuple) else (value,)
    return option + "_".join(str(number).removesuffix(".0") for number in numbers)
