"""`grouper extract`."""

from typing import Any

import click

from grouper.cli import options
from grouper.cli.chain import Request
from grouper.pipeline.elements import DEFAULT_ELEMENTS, ELEMENT_OPTIONS, ELEMENTS
from grouper.pipeline.options import flag
from grouper.pipeline.steps import Step


@click.command(epilog=options.listing(ELEMENTS))
@options.inputs
@click.option(
    "--elements",
    type=click.Choice(list(ELEMENTS)),
    default=DEFAULT_ELEMENTS,
    help="What to take from an image: see below.",
)
@options.extracting
@options.batch
def extract(inputs: tuple[str, ...], **chosen: Any) -> Request:
    """Find edgelets or regions in images, or read edgelets from tables.

    INPUTS are images, tables with the columns x, y, angle and optionally strength, folders of
    either, or - for paths on standard input.

    \b
      grouper extract image.png
      grouper extract image.png --elements ridges --polarity dark --pixel-size 0.25um
      grouper extract edgelets.csv --angle-unit degrees
    """
    for option in sorted(ELEMENT_OPTIONS.difference(ELEMENTS[chosen["elements"]].options)):
        if chosen[option]:
            fitting = " or ".join(name for name, row in ELEMENTS.items() if option in row.options)
            raise click.UsageError(f"{flag(option)} is only for {fitting}.")
    chosen["detail"] = None if chosen["detail"] == "normal" else chosen["detail"]
    chosen["polarity"] = None if chosen["polarity"] == "auto" else chosen["polarity"]
    return Request(inputs, [Step("extract", dict(sorted(chosen.items())))])
