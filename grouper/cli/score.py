"""`grouper score`."""

from pathlib import Path

import click

from grouper.cli import options
from grouper.cli.chain import Request
from grouper.pipeline.steps import Step


@click.command()
@options.inputs
@click.option(
    "--truth",
    type=click.Path(exists=True),
    callback=options.absolute,
    help="A file, or a folder of files with the sources' stems.  [default: the .truth.npy beside the source]",
)
@click.option(
    "--tolerance",
    type=options.POSITIVE,
    callback=options.finite,
    metavar="PIXELS",
    help="How far apart boundaries may be.  [default: 0.75% of the diagonal]",
)
@click.option(
    "--kind",
    type=click.Choice(["objects", "regions", "lines"]),
    help="What another tool's picture holds. Among objects, 0 is ground.  [default: follows the picture]",
)
@options.batch
def score(inputs: tuple[str, ...], truth: Path | None, tolerance: float | None, kind: str | None) -> Request:
    """Compare groups with ground truth.

    INPUTS are .groups.npz files, or other tools' label images and edge maps; without any, the previous command's
    groups. The truth is a label for each edgelet or node (.npy or a table), or a picture of objects, regions,
    a mask or lines, or an annotation of BSDS500.

    \b
      grouper synth star --count 10 | grouper run - score
      grouper score grouper-out/ --truth masks/
      grouper score watershed-labels/ --truth masks/
    """
    return Request(inputs, [Step("score", {"truth": truth, "tolerance": tolerance, "kind": kind})])
