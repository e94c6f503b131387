"""The step from elements to their affinity."""

from typing import Any

from grouper.pipeline.job import Job
from grouper.pipeline.measures import apply_measure, default_measure
from grouper.pipeline.names import spelled
from grouper.pipeline.options import given_options


def run(job: Job, measure: str | None, **options: Any) -> None:
    """Apply the measure, and save the affinity."""
    measure = measure or default_measure(job.result.kind)
    given = given_options(options)
    affinity = apply_measure(measure, job.result, given)
    words = [measure, *(spelled(option, value) for option, value in given.items())]
    job.advance(affinity, "affinity", {"measure": measure, **options}, words)
