"""One input through a chain of steps: load, compute, save."""

from __future__ import annotations

import hashlib
import logging
import os
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

import grouper
from grouper.errors import GrouperError
from grouper.io import store
from grouper.io.files import digest
from grouper.io.folder import MATRIX_SUFFIXES, TABLE_SUFFIXES, claim_name, relative
from grouper.model import Affinity, Edgelets, Grouping, Result
from grouper.steps import Step, mismatch

log = logging.getLogger("grouper")

# The options of `group` that say how to read a matrix.
READING = ("undirected", "distances")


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


def run_steps(path: Path, steps: Sequence[Step], folder: Path) -> Job:
    """Take one file through `steps`, writing under `folder`."""
    job = Job(folder, path)
    first = steps[0].name
    if first not in ("extract", "group") or store.is_stage_file(path):
        _resume(job, first)
    for step in steps:
        ACTIONS[step.name](job, **step.options)
    return job


def summary(result: Result) -> str:
    """A few words on what a stage made."""
    if isinstance(result, Edgelets):
        return _count(len(result), "edgelet")
    if isinstance(result, Affinity):
        return f"{_count(len(result.mass), 'node')} with {_count(result.matrix.nnz, 'support')}"
    kinds, noun, element = f"{(result.status == 'ess').sum():,} certified", "group", "node"
    if result.edgelets is None:
        reasons = Counter(result.reason[result.status != "ess"].tolist())
        kinds += "".join(f"; {number:,} Nash only, as {reason}" for reason, number in reasons.most_common())
    else:
        kinds, noun, element = f"{sum(c.closed for c in result.contours):,} closed, {kinds}", "contour", "edgelet"
    held = f"{np.count_nonzero(result.labels):,} of {_count(len(result.labels), element)}"
    return f"{_count(len(result), noun)} ({kinds}) from {held}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _resume(job: Job, step: str) -> None:
    job.result, meta = store.load_with_meta(job.path)
    if reason := mismatch(step, meta["kind"]):
        raise GrouperError(reason)
    job.options = meta["options"]
    if meta["source"]:
        job.source = job.path.resolve().parent / meta["source"]["path"]
        job.source_digest = meta["source"]["sha256"]
        if job.source.is_file() and digest(job.source) != job.source_digest:
            raise GrouperError(f"{_shown(job.source)} has changed since this was made; run `grouper extract` again")
    job.name = job.path.name.removesuffix(f".{meta['kind']}.npz")
    if not job.path.parent.samefile(job.folder):
        head, dot, rest = job.name.partition(".")
        job.name = claim_name(job.folder, head, job.path.parent / head) + dot + rest


def _shown(path: Path) -> str:
    return os.path.normpath(relative(path, Path.cwd()))


def _advance(job: Job, result: Result, step: str, options: dict[str, Any], *words: object) -> None:
    """Save a stage's result under a name that spells out its options."""
    if word := "-".join(str(word) for word in words if word):
        job.name += f".{word}"
    job.options = job.options | {step: options}
    source = job.source and {"path": relative(job.source, job.folder), "sha256": job.source_digest}
    parent = job.source_digest if job.result is None else digest(job.path)
    job.result, job.path = result, job.folder / f"{job.name}.{store.KINDS[type(result)]}.npz"
    store.save(result, job.path, {"source": source, "options": job.options, "parent": parent})
    job.stage_file = job.path


def _extract(job: Job, scale: float | None, angle_unit: str | None) -> None:
    job.source, job.source_digest = job.path, digest(job.path)
    if job.path.suffix.lower() in MATRIX_SUFFIXES:
        raise GrouperError("not an image or a table of edgelets; a matrix goes straight to `grouper group`")
    if job.path.suffix.lower() in TABLE_SUFFIXES:
        edgelets = grouper.read_table(job.path, angle_unit=angle_unit)
        word = angle_unit
    else:
        job.content = grouper.read_image(job.path)
        edgelets = grouper.extract_edgelets(job.content, scale=scale)
        word = f"scale{scale}".removesuffix(".0") if scale else None
    job.name = claim_name(job.folder, job.path.stem, job.path)
    _advance(job, edgelets, "extract", {"scale": scale, "angle_unit": angle_unit}, word)


def _affinity(job: Job, measure: str, pairwise: bool) -> None:
    affinity = grouper.edgelet_affinity(job.result, measure=measure, pairwise=pairwise)
    _advance(job, affinity, "affinity", {"measure": measure, "pairwise": pairwise}, measure, pairwise and "pairwise")


def _group(job: Job, method: str, groups: int | None, dynamics: str, **options: Any) -> None:
    given = {name: value for name, value in options.items() if value is not None and value is not False}
    words = [method, groups, dynamics != "active-set" and dynamics, *(_word(*option) for option in given.items())]
    if job.result is not None:
        if unfit := [name for name in given if name not in ("alpha", "at")]:
            raise GrouperError(f"--{unfit[0].replace('_', '-')} is for matrices; contours take --alpha and --at")
        grouping = grouper.group_edgelets(job.result, method=method, n_groups=groups, dynamics=dynamics, **given)
    elif "at" in given:
        raise GrouperError("--at is for contours; a matrix takes --containing")
    else:
        job.source, job.source_digest = job.path, digest(job.path)
        job.content = _network(job.path, options)
        rules = {name: value for name, value in given.items() if name not in READING}
        grouping = grouper.group_network(job.content, n_groups=groups, dynamics=dynamics, **rules)
        job.name = claim_name(job.folder, job.path.stem, job.path)
    _advance(job, grouping, "group", {"method": method, "groups": groups, "dynamics": dynamics, **options}, *words)


def _word(option: str, value: Any) -> str:
    """An option's part of a file name. Text that a name cannot hold safely becomes its hash."""
    if isinstance(value, str):
        plain = re.fullmatch("[a-z0-9]{1,30}", value)
        return f"{option}_{value}" if plain else f"{option}={hashlib.sha256(os.fsencode(value)).hexdigest()[:10]}"
    numbers = () if value is True else value if isinstance(value, tuple) else (value,)
    return option + "_".join(str(number).removesuffix(".0") for number in numbers)


def _network(path: Path, options: dict[str, Any]) -> grouper.Network:
    return grouper.reinterpret(grouper.read_matrix(path), **{name: options[name] for name in READING})


def _render(job: Job, format: str, dpi: int | None, image: bool) -> None:
    from grouper.render import save_picture

    edgelets = job.result if isinstance(job.result, Edgelets) else job.result.edgelets
    if image and job.content is None and job.source and (edgelets is None or edgelets.shape):
        if not job.source.is_file():
            what = "matrix" if edgelets is None else "image"
            log.warning("%s: drawn without its %s, which is no longer at %s", job.path, what, _shown(job.source))
        elif edgelets is None:
            job.content = _network(job.source, job.options["group"])
        else:
            job.content = grouper.read_image(job.source)
    words = (f".{dpi}dpi" if dpi else "") + ("" if image else ".no-image")
    path = job.folder / f"{job.name}{words}.{store.KINDS[type(job.result)]}.{format}"
    save_picture(grouper.draw(job.result, job.content if image else None), path, dpi)
    job.products.append(path)


def _export(job: Job, format: str | None) -> None:
    grouping: Grouping = job.result
    content, default = ("members", "csv") if grouping.edgelets is None else ("contours", "svg")
    format = format or default
    ending = f"{format}.png" if format in ("boundary", "mask", "labels") else f"{content}.{format}"
    path = job.folder / f"{job.name}.{ending}"
    grouper.export(grouping, path, format)
    if format == "mask" and not any(contour.closed for contour in grouping.contours):
        log.warning("%s: no contour is closed, so the mask is empty", path)
    job.products.append(path)


ACTIONS: dict[str, Callable[..., None]] = {
    "extract": _extract,
    "affinity": _affinity,
    "group": _group,
    "render": _render,
    "export": _export,
}
