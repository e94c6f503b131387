"""The step that makes a result's part of a report. The batch puts the parts together."""

from grouper.pipeline.job import Job
from grouper.pipeline.sources import backdrop
from grouper.render.report.cards import make_card


def run(job: Job, small: bool) -> None:
    """Leave the card with the job."""
    origin = job.origin.name if job.origin else job.viewpoint.public(job.path)
    job.card = make_card(job.result, backdrop(job), origin, job.path.name, small)
