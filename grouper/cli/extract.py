"""`grouper extract`."""

import click

from grouper.cli import options
from grouper.cli.chain import Request
from grouper.steps import Step


@click.command()
@options.inputs
@click.option(
    "--elements",
    type=click.Choice(["edgelets", "superpixels", "pixels", "bars"]),
    default="edgelets",
    help="What to take from an image. Bars are the separate marks of a display.",
)
@options.scale
@options.angle_unit
@options.folder
def extract(inputs: tuple[str, ...], elements: str, scale: float | None, angle_unit: str | None) -> Request:
    """Find edgelets or regions in images, or read edgelets from tables.

    INPUTS are images, tables with the columns x, y, angle and optionally strength, folders of
    either, or - for paths on standard input.

    \b
      grouper extract image.png
      grouper extract image.png --elements superpixels
      grouper extract edgelets.csv --angle-unit degrees
    """
    return Request(inputs, [Step("extract", {"elements": elements, "scale": scale, "angle_unit": angle_unit})])
