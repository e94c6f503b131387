"""`grouper report`."""

import click

from grouper.cli import options
from grouper.cli.chain import Request
from grouper.pipeline.steps import Step


@click.command()
@options.inputs
@options.batch
def report(inputs: tuple[str, ...]) -> Request:
    """Make one HTML page of thumbnails and failures.

    INPUTS are .groups.npz files or folders of them; without any, the whole results folder. At the end of a chain,
    the page shows that batch.

    \b
      grouper report
      grouper run cracks/ --preset ridges report
    """
    return Request(inputs, [Step("report", {"small": False})])
