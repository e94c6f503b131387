"""`grouper render`."""

import click

from grouper.cli import options
from grouper.cli.chain import Request
from grouper.pipeline.steps import Step


@click.command()
@options.inputs
@click.option("--format", type=click.Choice(["png", "svg", "pdf"]), default="png", help="The picture's format.")
@click.option("--dpi", type=click.IntRange(20, 1200), help="Dots per inch; a scene is 6 inches long.  [default: 200]")
@click.option("--image/--no-image", default=True, help="Draw over the source image, or on white with the clutter.")
@click.option(
    "--view",
    type=click.Choice(["regions", "depth", "phase", "ranks"]),
    help="For the phase method: the groups, their order, the phase plane, or a network's ranking."
    "  [default: depth if they are ordered]",
)
@options.batch
def render(inputs: tuple[str, ...], format: str, dpi: int | None, image: bool, view: str | None) -> Request:
    """Draw elements, an affinity or groups.

    INPUTS are any stage's .npz files; without any, the previous command's.

    \b
      grouper render
      grouper render grouper-out/image.wt.affinity.npz --format pdf
    """
    return Request(inputs, [Step("render", {"format": format, "dpi": dpi, "image": image, "view": view})])
