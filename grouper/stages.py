"""One input through a chain of steps: load, compute, save."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from itertools import starmap
from pathlib import Path
from typing import Any

import grouper
from grouper.errors import GrouperError
from grouper.io import store
from grouper.io.files import digest
from grouper.io.folder import MATRIX_SUFFIXES, TABLE_SUFFIXES, claim_name, relative
from grouper.job import Job, advance, resume, shown, spelled
from grouper.model import Grouping, Regions, Relations, Result, elements_of
from grouper.steps import Step

log = logging.getLogger("grouper")

# The options of `group` that say how to read a matrix.
READING = ("undirected", "distances")
CONTOUR_MEASURES = ("wt", "hh", "wt-sym")
# For each method, on a matrix or else an affinity: the function, and its options.
GROUPERS = {
    ("ess", False): "group_edgelets",
    ("ess", True): "group_network",
    ("phase", False): "partition",
    ("phase", True): "partition_network",
}
GROUP_OPTIONS = {
    ("ess", False): ("alpha", "at", "dynamics"),
    ("ess", True): ("alpha", "containing", "restarts", "assign", "cliques", "dynamics", "keep_diagonal", *READING),
    ("phase", False): ("regularization",),
    ("phase", True): ("repulsion", "regularization", "keep_diagonal", *READING),
}


def run_steps(path: Path, steps: Sequence[Step], folder: Path) -> Job:
    """Take one file through `steps`, writing under `folder`."""
    job = Job(folder, path)
    first = steps[0].name
    if first not in ("extract", "group") or store.is_stage_file(path):
        resume(job, first)
    for step in steps:
        ACTIONS[step.name](job, **step.options)
    return job


def _extract(job: Job, elements: str, scale: float | None, angle_unit: str | None) -> None:
    job.source, job.source_digest = job.path, digest(job.path)
    result: Result
    if job.path.suffix.lower() in MATRIX_SUFFIXES:
        raise GrouperError("not an image or a table of edgelets; a matrix goes straight to `grouper group`")
    if job.path.suffix.lower() in TABLE_SUFFIXES:
        if elements not in ("edgelets", "bars"):
            raise GrouperError(f"a table has no {elements}; it takes the presets contours and popout")
        result, words = grouper.read_table(job.path, angle_unit=angle_unit), [angle_unit]
    else:
        job.content = grouper.read_image(job.path)
        if elements in ("pixels", "superpixels"):
            result = grouper.extract_regions(job.content, pixels=elements == "pixels", scale=scale)
        else:
            result = (grouper.extract_bars if elements == "bars" else grouper.extract_edgelets)(
                job.content, scale=scale
            )
        words = [None if elements == "edgelets" else elements, spelled("scale", scale) if scale else None]
    job.name = claim_name(job.folder, job.path.stem, job.path)
    advance(job, result, "extract", {"elements": elements, "scale": scale, "angle_unit": angle_unit}, *words)


def _affinity(job: Job, measure: str | None, **options: Any) -> None:
    measure, given = measure or ("boundary" if isinstance(job.result, Regions) else "wt"), _given(options)
    result: Result
    if measure not in CONTOUR_MEASURES:
        _allow(given, ("radius", "sigma"), f"the measure {measure}")
        result = grouper.relate(job.result, measure=measure, **given)
    elif isinstance(job.result, Regions):
        raise GrouperError(f"the measure {measure} is for edgelets, and these are regions")
    else:
        _allow(given, ("pairwise",), f"the measure {measure}")
        result = grouper.edgelet_affinity(job.result, measure=measure, **given)
    advance(job, result, "affinity", {"measure": measure, **options}, measure, *starmap(spelled, given.items()))


def _group(job: Job, method: str | None, groups: int | None, **options: Any) -> None:
    given = _given(options)
    phased = isinstance(job.result, Relations) or "repulsion" in given or "regularization" in given
    method, matrix = method or ("phase" if phased else "ess"), job.result is None
    if method == "ess" and isinstance(job.result, Relations):
        raise GrouperError("this affinity is attraction and repulsion, which is no game for ess; use --method phase")
    _allow(given, GROUP_OPTIONS[method, matrix], f"the {method} method on {'a matrix' if matrix else 'an affinity'}")
    rules = {name: value for name, value in given.items() if name not in READING}
    if matrix:
        job.source, job.source_digest = job.path, digest(job.path)
        job.content = _network(job.path, options)
        if "repulsion" in given:
            path = Path(given["repulsion"])
            rules["repulsion"], sha256 = _repulsion(path, options["undirected"]), digest(path)
            given["repulsion"], options["repulsion"] = (
                sha256[:10],
                {"path": relative(path, job.folder), "sha256": sha256},
            )
        job.name = claim_name(job.folder, job.path.stem, job.path)
    find = getattr(grouper, GROUPERS[method, matrix])
    found = find(job.content if matrix else job.result, n_groups=groups, **rules)
    words = method, groups, given.pop("dynamics", None), *starmap(spelled, given.items())
    advance(job, found, "group", {"method": method, "groups": groups, **options}, *words)


def _given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that differ from their defaults."""
    unset = {"dynamics": "active-set"}
    return {name: value for name, value in options.items() if value != unset.get(name) and value is not False}


def _allow(given: dict[str, Any], allowed: tuple[str, ...], what: str) -> None:
    if unfit := [name for name in given if name not in allowed]:
        flags = [f"--{name.replace('_', '-')}" for name in (unfit[0], *allowed)]
        raise GrouperError(f"{flags[0]} is not for {what}, which takes {', '.join(flags[1:])}")


def _repulsion(path: Path, undirected: bool) -> grouper.Network:
    try:
        return grouper.reinterpret(grouper.read_matrix(path), undirected=undirected)
    except GrouperError as error:
        raise GrouperError(f"{path}: {error}") from None


def _network(path: Path, options: dict[str, Any]) -> grouper.Network:
    return grouper.reinterpret(grouper.read_matrix(path), **{name: options[name] for name in READING})


def _render(job: Job, format: str, dpi: int | None, image: bool, view: str | None) -> None:
    from grouper.render import save_picture

    elements = elements_of(job.result)
    if image and job.content is None and job.source and (elements is None or elements.shape):
        if not job.source.is_file():
            what = "matrix" if elements is None else "image"
            log.warning("%s: drawn without its %s, which is no longer at %s", job.path, what, shown(job.source))
        elif elements is None:
            job.content = _network(job.source, job.options["group"])
        else:
            job.content = grouper.read_image(job.source)
    words = (f".{view}-view" if view else "") + (f".{dpi}dpi" if dpi else "") + ("" if image else ".no-image")
    path = job.folder / f"{job.name}{words}.{store.KINDS[type(job.result)]}.{format}"
    source = job.content if image else None
    if isinstance(source, grouper.Network) and (second := job.options["group"].get("repulsion")):
        source = _with_repulsion(job, source, job.path.parent / second["path"], second["sha256"])
    save_picture(grouper.draw(job.result, source, view=view), path, dpi)
    job.products.append(path)


def _with_repulsion(job: Job, attraction: grouper.Network, path: Path, made_from: str) -> Any:
    """The signed matrix to draw, if the repulsion's file is as it was."""
    from grouper.partitioning import aligned

    if not path.is_file() or digest(path) != made_from:
        raise GrouperError(f"{shown(path)} has changed or gone since this was made; run `grouper group` again")
    pull, push, _ = aligned(attraction, _repulsion(path, job.options["group"]["undirected"]))
    return pull - push


def _export(job: Job, format: str | None) -> None:
    elements, contours = elements_of(job.result), isinstance(job.result, Grouping)
    content = (
        "regions" if isinstance(elements, Regions) else "members" if elements is None or not contours else "contours"
    )
    format = format or ("csv" if content == "members" else "svg")
    ending = f"{format}.png" if format in ("boundary", "mask", "labels") else f"{content}.{format}"
    path = job.folder / f"{job.name}.{ending}"
    grouper.export(job.result, path, format)
    if format == "mask" and not (any(c.closed for c in job.result.contours) if contours else len(job.result) > 1):
        log.warning("%s: %s, so the mask is empty", path, "no contour is closed" if contours else "there is no figure")
    job.products.append(path)


ACTIONS: dict[str, Callable[..., None]] = {
    "extract": _extract,
    "affinity": _affinity,
    "group": _group,
    "render": _render,
    "export": _export,
}
