"""The step that writes groups for other programs."""

from functools import partial

from grouper.model import with_pixel_size
from grouper.pipeline.formats import FORMATS, ending, export, formats_for, suffix_for
from grouper.pipeline.job import Job
from grouper.pipeline.names import spelled
from grouper.pipeline.sources import backdrop


def run(job: Job, format: str | None, pixel_size: str | None) -> None:
    """Write the export."""
    found = with_pixel_size(job.result, pixel_size) if pixel_size else job.result
    format = format or formats_for(found.kind)[0]
    suffix = suffix_for(format, len(found))
    path = job.path_for(spelled("pixel", pixel_size), ending(format, suffix, found.kind))
    source = backdrop(job) if FORMATS[format].needs_source else None
    job.publish(path, partial(export, found, format=format, source=source))
    if FORMATS[format].pooled:
        job.tables.append(job.products[-1])
