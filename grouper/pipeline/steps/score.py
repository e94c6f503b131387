"""The step that compares groups with their truth."""

import json
from functools import partial
from pathlib import Path

from grouper.errors import GrouperError
from grouper.evaluation.agreement import score
from grouper.io.files import replacing
from grouper.io.truths import find_truth, read_truth
from grouper.pipeline.job import Job
from grouper.pipeline.names import shown, spelled


def run(job: Job, truth: str | None, tolerance: float | None) -> None:
    """Write the scores."""
    # Groups that were saved from Python have no source, so their own stem names the truth.
    source = job.source or job.path.with_name(job.name.partition(".")[0])
    truth_file = find_truth(source, Path(truth) if truth else None)
    reader = partial(read_truth, names=job.result.names, regions=job.result.kind == "regions")
    labels = job.read(truth_file, reader)
    try:
        job.scores = score(job.result, labels, tolerance)
    except GrouperError as error:
        raise GrouperError(f"{shown(truth_file)}: {error}") from None

    truth_word = truth and f"truth_{str(job.digests[truth_file])[:8]}"
    path = job.path_for(truth_word, spelled("tolerance", tolerance), "score.json")
    with replacing(path) as file:
        file.write(f"{json.dumps(job.scores.figures)}\n".encode())
    job.made(path)
