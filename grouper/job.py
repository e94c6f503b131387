"""An input on its way through the steps: its files, their names, and the record of how each was made."""

from __future__ import annotations

import hashlib
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from grouper.errors import GrouperError
from grouper.io import store
from grouper.io.files import digest
from grouper.io.folder import claim_name, relative
from grouper.model import Result
from grouper.steps import mismatch


@dataclass
class Job:
    """An input on its way through the steps.

    `path` is the file that holds `result`. `name` starts every output's name; each stage adds a word to it.
    """

    folder: Path
    path: Path
    name: str = ""
    result: Any = None
    source: Path | None = None
    source_digest: str = ""
    # The source's image or matrix, once it has been read.
    content: Any = None
    options: dict[str, Any] = field(default_factory=dict)
    stage_file: Path | None = None
    products: list[Path] = field(default_factory=list)


def resume(job: Job, step: str) -> None:
    """Load the job's stage file for `step`, unless its source has changed."""
    job.result, meta = store.load_with_meta(job.path)
    if reason := mismatch(step, meta["kind"]):
        raise GrouperError(reason)
    job.options = meta["options"]
    if meta["source"]:
        job.source = job.path.resolve().parent / meta["source"]["path"]
        job.source_digest = meta["source"]["sha256"]
        if job.source.is_file() and digest(job.source) != job.source_digest:
            raise GrouperError(f"{shown(job.source)} has changed since this was made; run `grouper extract` again")
    job.name = job.path.name.removesuffix(f".{meta['kind']}.npz")
    if not job.path.parent.samefile(job.folder):
        head, dot, rest = job.name.partition(".")
        job.name = claim_name(job.folder, head, job.path.parent / head) + dot + rest


def shown(path: Path) -> str:
    """A path as the user would type it."""
    return os.path.normpath(relative(path, Path.cwd()))


def advance(job: Job, result: Result, step: str, options: dict[str, Any], *words: object) -> None:
    """Save a stage's result under a name that spells out its options."""
    if word := "-".join(str(word) for word in words if word):
        job.name += f".{word}"
    job.options = job.options | {step: options}
    source = job.source and {"path": relative(job.source, job.folder), "sha256": job.source_digest}
    parent = job.source_digest if job.result is None else digest(job.path)
    job.result, job.path = result, job.folder / f"{job.name}.{store.KINDS[type(result)]}.npz"
    store.save(result, job.path, {"source": source, "options": job.options, "parent": parent})
    job.stage_file = job.path


def spelled(option: str, value: Any) -> str:
    """An option's part of a file name. Text that a name cannot hold safely becomes its hash."""
    if isinstance(value, str):
        plain = re.fullmatch("[a-z0-9]{1,30}", value)
        return f"{option}_{value}" if plain else f"{option}={hashlib.sha256(os.fsencode(value)).hexdigest()[:10]}"
    numbers = () if value is True else value if isinstance(value, tuple) else (value,)
    return option + "_".join(str(number).removesuffix(".0") for number in numbers)
