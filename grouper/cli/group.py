"""`grouper group`."""

import click

from grouper.cli import options
from grouper.cli.chain import Request
from grouper.steps import Step


@click.command()
@options.inputs
@click.option("--method", type=options.METHODS, default="ess", help="Peel off evolutionary stable strategies.")
@options.groups
@options.folder
def group(inputs: tuple[str, ...], method: str, groups: int | None) -> Request:
    """Find the groups and trace each as a contour.

    INPUTS are .affinity.npz files; without any, the previous command's.

    \b
      grouper group --method ess
      grouper group grouper-out/image.wt.affinity.npz --groups 5
    """
    return Request(inputs, [Step("group", {"method": method, "groups": groups})])
