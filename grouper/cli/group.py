"""`grouper group`."""

import math
from typing import Any

import click

from grouper.cli import options
from grouper.cli.chain import Request
from grouper.pipeline.methods import METHODS
from grouper.pipeline.steps import Step

DYNAMICS = click.Choice(["active-set", "replicator", "infection-immunization"])


def _point(_: click.Context, __: click.Parameter, value: str | None) -> tuple[float, float] | None:
    if value is None:
        return None
    try:
        x, y = map(float, value.split(","))
    except ValueError:
        x = y = math.nan
    if not math.isfinite(x + y):
        raise click.BadParameter("it must be two numbers, as in 120,45.")
    return x, y


@click.command(epilog=options.listing(METHODS))
@options.inputs
@click.option(
    "--method",
    type=click.Choice(list(METHODS)),
    help="See below.  [default: phase for a matrix or for attraction and repulsion, else ess]",
)
@options.groups
@click.option("--dynamics", type=DYNAMICS, default="active-set", help="The last two start from the barycentre.")
@click.option(
    "--alpha",
    type=float,
    callback=options.finite,
    help="Larger values give larger groups, or ask more evidence of a contour. For a matrix, 0 is the paper's game."
    "  [default: follows the input]",
)
@click.option("--at", metavar="X,Y", callback=_point, help="Contours: only the one at this point.")
@click.option("--containing", metavar="NODE", help="Matrices: only the group of this node, by name or number.")
@click.option(
    "--restarts", type=click.IntRange(min=1), metavar="N", help="Matrices: overlapping groups from N searches."
)
@click.option("--assign", is_flag=True, help="Matrices: put each leftover node in its best group.")
@click.option("--cliques", is_flag=True, help="Matrices: find cliques among the positive links, whatever their weight.")
@click.option("--undirected", is_flag=True, help="Matrices: a one-way link also runs back.")
@click.option("--distances", is_flag=True, help="Matrices: smaller entries mean more alike, as with divergences.")
@click.option("--transpose", is_flag=True, help="Matrices: links run from row to column, as networkx writes them.")
@click.option("--features", is_flag=True, help="The input is a table: a row for each thing, a column for each measure.")
@click.option("--keep-diagonal", is_flag=True, help="Matrices: play the diagonal even if it is self-similarity.")
@click.option(
    "--repulsion",
    type=click.Path(dir_okay=False),
    callback=options.absolute,
    metavar="FILE",
    help="Phase: a second matrix, of repulsion.",
)
@click.option(
    "--regularization",
    type=click.FloatRange(min=0),
    callback=options.finite,
    help="Phase: the paper's delta, as a share of the mean degree.  [default: follows the input]",
)
@click.option(
    "--threshold", type=options.POSITIVE, callback=options.finite, help="Baselines: larger values keep fewer elements."
)
@options.filters
@options.batch
def group(inputs: tuple[str, ...], **chosen: Any) -> Request:
    """Find the contours or regions in an affinity, or the groups in a network or a table.

    INPUTS are .affinity.npz files, matrices (.npy, .npz, .mtx, .mat, .csv), edge lists, or tables of features;
    without any, the previous command's. Entry i, j is the support that i receives from j, and a link supports
    its target.

    \b
      grouper group --method ess
      grouper group grouper-out/image.wt.affinity.npz --at 120,45
      grouper group links.csv render export
      grouper group measurements.csv --features render export
      grouper group likes.csv --method phase --repulsion dislikes.csv --groups 3
    """
    if bool(chosen["restarts"]) + (chosen["containing"] is not None) + (chosen["dynamics"] != "active-set") > 1:
        raise click.UsageError("--restarts, --containing and --dynamics are three ways to start; pick one.")
    return Request(inputs, [Step("group", options.in_order(group, chosen))])
