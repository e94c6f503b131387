"""The step that makes a result's part of a report. The batch puts the parts together."""

import re

from grouper.io.results_folder import relative
from grouper.pipeline.job import Job
from grouper.pipeline.sources import backdrop
from grouper.render.report.cards import make_card


def run(job: Job, small: bool) -> None:
    """Leave the card with the job."""
    way = relative(job.source or job.path, job.folder.resolve().parent)
    origin = re.sub(r"^(\.\./)+", "", way)
    job.card = make_card(job.result, backdrop(job), origin, job.path.name, small)
