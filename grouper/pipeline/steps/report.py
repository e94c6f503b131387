"""The step that makes a result's card for a report. The batch puts the cards together."""

from typing import Any

from grouper.io.files import key
from grouper.io.origins import Origin
from grouper.model import with_pixel_size
from grouper.pipeline.formats import content_of
from grouper.pipeline.job import Job
from grouper.pipeline.options import command_line
from grouper.pipeline.sources import backdrop
from grouper.render.report.cards import make_card
from grouper.render.report.figures import units_of
from grouper.render.report.parts import table_format
from grouper.render.wording import counts


def run(job: Job, pixel_size: str | None, side: int) -> None:
    """Leave the card with the job."""
    found = job.result
    if pixel_size and found.elements.kind != "nodes":
        found = with_pixel_size(found, pixel_size)
    source = backdrop(job)
    head, body = make_card(found, source, content_of(found, table_format(found), source), side)
    # A review holds for as long as the result stays the same, in every report that shows it.
    head |= {"result": job.path.name, "id": key(job.path.name, job.digests[job.path])[:16]}
    if job.page:
        head |= {"plane": job.page, "place": job.place}
    figures = counts(found)
    job.card = {
        "figures": figures,
        "units": units_of(figures, found.elements),
        "warnings": job.warnings,
        "recipe": _recipe(job),
        "head": head,
        "body": body,
    }


def _recipe(job: Job) -> dict[str, Any]:
    """The command without its input, the version and the model that made the result."""
    options = {option: value for chosen in job.options.values() for option, value in chosen.items()}
    files = {option: value.name for option, value in options.items() if isinstance(value, Origin)}
    command = command_line(job.options, files) if job.options else None
    return {"command": command, "version": job.version, "model": job.model}
