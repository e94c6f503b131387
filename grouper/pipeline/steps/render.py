"""The step that draws a result."""

from functools import partial

from grouper.pipeline.job import Job
from grouper.pipeline.sources import backdrop
from grouper.render.drawing import draw
from grouper.render.saving import save_picture


def run(job: Job, format: str, dpi: int | None, image: bool, view: str | None) -> None:
    """Write the picture."""
    words = [view and f"{view}-view", f"{dpi}dpi" if dpi else "", "" if image else "no-image"]
    path = job.path_for(*words, job.result.stage, format)
    source = backdrop(job) if image else None
    figure = draw(job.result, source, view=view)
    job.publish(path, partial(save_picture, figure, dpi=dpi))
