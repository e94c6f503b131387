"""`grouper affinity`."""

from typing import Any

import click

from grouper.cli import options
from grouper.cli.chain import Request
from grouper.pipeline.measures import MEASURES
from grouper.pipeline.steps import Step


@click.command(epilog=options.listing(MEASURES))
@options.inputs
@click.option("--measure", type=click.Choice(list(MEASURES)), help="See below.  [default: wt, or boundary for regions]")
@click.option("--pairwise", is_flag=True, help="Stop at the paper's own measure, whose groups are not whole contours.")
@click.option(
    "--radius",
    type=options.POSITIVE,
    callback=options.finite,
    help="How many spacings likeness reaches.  [default: 1, or 6 for contrast]",
)
@click.option(
    "--sigma",
    type=options.POSITIVE,
    callback=options.finite,
    help="The difference that is just alike.  [default: 0.1 of the range; mexican-hat 0.2; contrast 10 degrees]",
)
@options.batch
def affinity(inputs: tuple[str, ...], **chosen: Any) -> Request:
    """Work out which elements support, attract or repel which.

    INPUTS are .edgelets.npz or .regions.npz files; without any, the previous command's.

    \b
      grouper affinity --measure wt
      grouper affinity grouper-out/image.edgelets.npz --measure hh --pairwise
    """
    return Request(inputs, [Step("affinity", chosen)])
