"""`grouper affinity`."""

import click

from grouper.cli import options
from grouper.cli.chain import Request
from grouper.steps import Step


@click.command()
@options.inputs
@click.option(
    "--measure",
    type=options.MEASURES,
    default="wt",
    help="Williams-Thornber's random walk, Hérault-Horaud's cocircularity, or the first made symmetric.",
)
@click.option("--pairwise", is_flag=True, help="Stop at the paper's own measure, whose groups are not whole contours.")
@options.folder
def affinity(inputs: tuple[str, ...], measure: str, pairwise: bool) -> Request:
    """Work out which edgelets support which.

    INPUTS are .edgelets.npz files; without any, the previous command's.

    \b
      grouper affinity --measure wt
      grouper affinity grouper-out/image.edgelets.npz --measure hh --pairwise
    """
    return Request(inputs, [Step("affinity", {"measure": measure, "pairwise": pairwise})])
