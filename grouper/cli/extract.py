"""`grouper extract`."""

import click

from grouper.cli import options
from grouper.cli.chain import Request
from grouper.steps import Step


@click.command()
@options.inputs
@options.scale
@options.angle_unit
@options.folder
def extract(inputs: tuple[str, ...], scale: float | None, angle_unit: str | None) -> Request:
    """Find edgelets in images, or read them from tables.

    INPUTS are images, tables with the columns x, y, angle and optionally strength, folders of
    either, or - for paths on standard input.

    \b
      grouper extract image.png
      grouper extract edgelets.csv --angle-unit degrees
    """
    return Request(inputs, [Step("extract", {"scale": scale, "angle_unit": angle_unit})])
