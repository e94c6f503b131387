"""`grouper extract`."""

from typing import Any

import click

from grouper.cli import options
from grouper.cli.chain import Request
from grouper.steps import Step


@click.command()
@options.inputs
@click.option(
    "--elements",
    type=click.Choice(["edgelets", "ridges", "edge-map", "superpixels", "pixels", "bars"]),
    default="edgelets",
    help="What to take from an image: see above.",
)
@options.scale
@options.polarity
@options.page
@options.pixel_size
@options.angle_unit
@options.batch
def extract(inputs: tuple[str, ...], **chosen: Any) -> Request:
    """Find edgelets or regions in images, or read edgelets from tables.

    INPUTS are images, tables with the columns x, y, angle and optionally strength, folders of
    either, or - for paths on standard input.

    \b
      edgelets             pieces of boundary
      ridges               pieces of thin dark or bright curves, with their widths
      edge-map             pieces of boundary, if the image (or .npy file) is a map of edge probabilities
      superpixels, pixels  regions
      bars                 the separate marks of a display

    \b
      grouper extract image.png
      grouper extract image.png --elements ridges --polarity dark --pixel-size 0.25um
      grouper extract edgelets.csv --angle-unit degrees
    """
    if chosen["polarity"] and chosen["elements"] != "ridges":
        raise click.UsageError("--polarity is only for ridges.")
    chosen["polarity"] = None if chosen["polarity"] == "auto" else chosen["polarity"]
    return Request(inputs, [Step("extract", dict(sorted(chosen.items())))])
