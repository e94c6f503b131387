"""`grouper report`."""

import click

from grouper.cli import options
from grouper.cli.chain import Request
from grouper.pipeline.steps import Step


@click.command()
@options.inputs
@options.pixel_size
@options.batch
def report(inputs: tuple[str, ...], pixel_size: str | None) -> Request:
    """Make one HTML page in which to sort, inspect and correct results.

    INPUTS are .groups.npz files or folders of them; without any, the whole results folder. At the end of a chain,
    the page shows that batch.

    \b
      grouper report
      grouper run cracks/ --preset ridges report
    """
    return Request(inputs, [Step("report", {"pixel_size": pixel_size})])
