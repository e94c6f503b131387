"""One input through a chain of steps: load, compute, save."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import Any

import grouper
from grouper import products
from grouper.errors import GrouperError
from grouper.io import store
from grouper.io.folder import MATRIX_SUFFIXES, TABLE_SUFFIXES, relative
from grouper.job import Job, advance, resume, spelled
from grouper.model import Regions, Relations, Result
from grouper.sources import READING, read_network, read_pixels, read_repulsion
from grouper.steps import BASELINES, CONTOUR_MEASURES, Step, given_options

# For each kind of element, the function that finds it in an image.
EXTRACTORS = {
    "edgelets": "extract_edgelets",
    "ridges": "extract_ridges",
    "edge-map": "extract_edge_map",
    "superpixels": "extract_regions",
    "pixels": "extract_regions",
    "bars": "extract_bars",
}
# For each method, on an affinity and then on a matrix: the function, and its options.
GROUPERS: dict[str, tuple[tuple[str, tuple[str, ...]], ...]] = {
    "ess": (
        ("group_edgelets", ("groups", "alpha", "at", "dynamics")),
        (
            "group_network",
            ("groups", "alpha", "containing", "restarts", "assign", "cliques", "dynamics", "keep_diagonal"),
        ),
    ),
    "phase": (
        ("partition", ("groups", "regularization")),
        ("partition_network", ("groups", "repulsion", "regularization", "keep_diagonal")),
    ),
    **dict.fromkeys(BASELINES, (("figure_edgelets", ("threshold", "at")), ("baseline_groups", ("threshold",)))),
}


def run_steps(path: Path, steps: Sequence[Step], folder: Path) -> Job:
    """Take one file through `steps`, writing under `folder`."""
    if path.exists() and not path.is_file():
        raise GrouperError("not an ordinary file")
    job = Job(folder, path)
    first = steps[0].name
    if first not in ("extract", "group") or store.is_stage_file(path):
        resume(job, first)
    for step in steps:
        ACTIONS[step.name](job, **step.options)
    return job


def _extract(job: Job, **options: Any) -> None:
    elements, scale, polarity, page = (options[name] for name in ("elements", "scale", "polarity", "page"))
    suffix = job.path.suffix.lower()
    result: Result
    if suffix in MATRIX_SUFFIXES and (elements, suffix) != ("edge-map", ".npy"):
        raise GrouperError("not an image or a table of edgelets; a matrix goes straight to `grouper group`")
    if suffix in TABLE_SUFFIXES:
        if elements not in ("edgelets", "bars"):
            raise GrouperError(f"a table has no {elements}; it takes the presets contours and popout")
        result, words = (
            job.begin(partial(grouper.read_table, angle_unit=options["angle_unit"])),
            [options["angle_unit"]],
        )
    else:
        job.content = job.begin(partial(read_pixels, page=page))
        own = {"ridges": {"polarity": polarity}, "pixels": {"pixels": True}}.get(elements, {})
        result = getattr(grouper, EXTRACTORS[elements])(job.content, scale=scale, **own)
        words = [spelled("page", page), polarity, elements != "edgelets" and elements, spelled("scale", scale)]
    if size := options["pixel_size"]:
        result = grouper.with_pixel_size(result, size)
    advance(job, result, "extract", options, *words, spelled("pixel", size))


def _affinity(job: Job, measure: str | None, **options: Any) -> None:
    measure, given = measure or ("boundary" if isinstance(job.result, Regions) else "wt"), given_options(options)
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


def _group(job: Job, method: str | None, **options: Any) -> None:
    given = given_options(options)
    phased = isinstance(job.result, Relations) or "repulsion" in given or "regularization" in given
    method, matrix = method or ("phase" if phased else "ess"), job.result is None
    if method != "phase" and isinstance(job.result, Relations):
        raise GrouperError(f"this affinity is attraction and repulsion, which is not for {method}; use --method phase")
    function, allowed = GROUPERS[method][matrix]
    _allow(given, allowed + READING * matrix, f"the {method} method on {'a matrix' if matrix else 'an affinity'}")
    rules = {{"groups": "n_groups"}.get(name, name): value for name, value in given.items() if name in allowed}
    if matrix:
        job.content = job.begin(partial(read_network, options=options))
    if "repulsion" in given:
        job.repulsion = Path(given["repulsion"])
        rules["repulsion"] = job.read(job.repulsion, partial(read_repulsion, options=options))
        sha256 = str(job.digests[job.repulsion])
        given["repulsion"] = sha256[:10]
        options["repulsion"] = {"path": relative(job.repulsion, job.folder), "sha256": sha256}
    if method in BASELINES:
        rules["method"] = method
    found = getattr(grouper, function)(job.content if matrix else job.result, **rules)
    words = method, given.pop("groups", None), given.pop("dynamics", None), *starmap(spelled, given.items())
    advance(job, found, "group", {"method": method, **options}, *words)


def _allow(given: dict[str, Any], allowed: tuple[str, ...], what: str) -> None:
    if unfit := [name for name in given if name not in allowed]:
        flags = [f"--{name.replace('_', '-')}" for name in (unfit[0], *allowed)]
        raise GrouperError(f"{flags[0]} is not for {what}, which takes {', '.join(flags[1:])}")


ACTIONS: dict[str, Callable[..., None]] = {
    "extract": _extract,
    "affinity": _affinity,
    "group": _group,
    "render": products.render,
    "export": products.export,
    "score": products.score,
    "report": products.card,
}
