"""The step that compares groups with their truth."""

import json
from functools import partial
from pathlib import Path
from typing import Any

from grouper.errors import GrouperError
from grouper.evaluation.agreement import score, score_picture
from grouper.evaluation.answers import kind_of
from grouper.io.suffixes import IMAGE_SUFFIXES
from grouper.io.truths import find_truth, read_truth
from grouper.pipeline.job import Job
from grouper.pipeline.names import shown, spelled


def run(job: Job, truth: Path | None, tolerance: float | None, kind: str | None) -> None:
    """Write the scores of our own groups or, if the job has none, of another tool's picture."""
    if job.has_result:
        if kind:
            raise GrouperError("--kind is for another tool's picture; our own results say what they are")
        scorer = partial(score, job.result)
        regions = job.result.kind in ("regions", "objects")
        reader = partial(read_truth, names=job.result.names, regions=regions, page=job.page)
    else:
        picture = job.begin(_read_picture)
        scorer = partial(score_picture, picture, kind=kind)
        reader = partial(read_truth, regions=(kind or kind_of(picture)) != "lines")

    # Groups that were saved from Python have no source, so their own stem names the truth.
    source = job.source or job.path.with_name(job.name.partition(".")[0])
    truth_file = find_truth(source, truth)
    labels = job.read(truth_file, reader)
    try:
        job.scores = scorer(labels, tolerance)
    except GrouperError as error:
        raise GrouperError(f"{shown(truth_file)}: {error}") from None

    truth_word = f"truth_{job.digest(truth_file)[:8]}" if truth else ""
    path = job.path_for(kind, truth_word, spelled("tolerance", tolerance), "score.json")
    text = f"{json.dumps(job.scores.figures)}\n"
    job.publish(path, lambda draft: draft.write_bytes(text.encode()))


def _read_picture(path: Path) -> Any:
    """Labels or edges, which are read as a truth's are."""
    picture: Any = read_truth(path) if path.suffix.lower() in (*IMAGE_SUFFIXES, ".npy") else None
    if picture is None or picture.ndim != 2 or picture.dtype.kind not in "biuf":
        raise GrouperError("neither a .groups.npz file, nor a picture of labels or edges")
    return picture
