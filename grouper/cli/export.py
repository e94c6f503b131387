"""`grouper export`."""

import click

from grouper.cli import options
from grouper.cli.chain import Request
from grouper.pipeline.formats import FORMATS
from grouper.pipeline.steps import Step


@click.command(epilog=options.listing(FORMATS))
@options.inputs
@click.option(
    "--format",
    type=click.Choice(list(FORMATS)),
    help="See below.  [default: svg, or csv for a matrix]",
)
@options.pixel_size
@options.batch
def export(inputs: tuple[str, ...], format: str | None, pixel_size: str | None) -> Request:
    """Write contours, regions or groups for other programs.

    INPUTS are .groups.npz files; without any, the previous command's.

    \b
      grouper export --format geojson
      grouper run image.png export --format csv export --format mask
    """
    return Request(inputs, [Step("export", {"format": format, "pixel_size": pixel_size})])
