"""The steps that make something of a result and leave it as it is."""

from __future__ import annotations

import json
import logging
import re
from functools import partial
from pathlib import Path

import grouper
from grouper.errors import GrouperError
from grouper.io import store
from grouper.io.files import replacing
from grouper.io.folder import relative
from grouper.job import Job, shown, spelled
from grouper.model import Grouping, Regions, elements_of
from grouper.sources import backdrop


def render(job: Job, format: str, dpi: int | None, image: bool, view: str | None) -> None:
    """Draw the result."""
    from grouper.render import save_picture

    words = (f".{view}-view" if view else "") + (f".{dpi}dpi" if dpi else "") + ("" if image else ".no-image")
    path = job.folder / f"{job.name}{words}.{store.KINDS[type(job.result)]}.{format}"
    save_picture(grouper.draw(job.result, backdrop(job) if image else None, view=view), path, dpi)
    job.made(path)


def export(job: Job, format: str | None, pixel_size: str | None) -> None:
    """Write the groups for other programs."""
    elements, contours = elements_of(job.result), isinstance(job.result, Grouping)
    content = (
        "regions" if isinstance(elements, Regions) else "members" if elements is None or not contours else "contours"
    )
    format = format or ("csv" if content == "members" else "svg")
    ending = f"{format}.png" if format in ("boundary", "mask", "labels") else f"{content}.{format}"
    path = job.folder / ".".join(filter(None, (job.name, spelled("pixel", pixel_size), ending)))
    grouper.export(grouper.with_pixel_size(job.result, pixel_size) if pixel_size else job.result, path, format)
    if format == "mask" and not (any(c.closed for c in job.result.contours) if contours else len(job.result) > 1):
        reason = "no contour is closed" if contours else "there is no figure"
        logging.getLogger("grouper").warning("%s: %s, so the mask is empty", path, reason)
    job.made(path)


def score(job: Job, truth: str | None, tolerance: float | None) -> None:
    """Compare the groups with their truth."""
    from grouper.io.truths import find_truth

    named = Path(truth) if truth else None
    truth_file = find_truth(job.source or job.path.with_name(job.name.partition(".")[0]), named)
    regions = isinstance(elements_of(job.result), Regions)
    labels = job.read(truth_file, partial(grouper.read_truth, names=job.result.names, regions=regions))
    try:
        job.scores = grouper.score(job.result, labels, tolerance)
    except GrouperError as error:
        raise GrouperError(f"{shown(truth_file)}: {error}") from None
    words = job.name, truth and f"truth_{str(job.digests[truth_file])[:8]}", spelled("tolerance", tolerance)
    path = job.folder / ".".join(filter(None, (*words, "score.json")))
    with replacing(path) as file:
        file.write(f"{json.dumps(job.scores.figures)}\n".encode())
    job.made(path)


def card(job: Job, small: bool) -> None:
    """Make the result's part of a report."""
    from grouper.report.cards import make_card

    origin = re.sub(r"^(\.\./)+", "", relative(job.source or job.path, job.folder.resolve().parent))
    job.card = make_card(job.result, backdrop(job), origin, job.path.name, small)
