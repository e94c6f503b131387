"""`grouper train`."""

from pathlib import Path
from typing import Any

import click

from grouper.cli import options
from grouper.cli.chain import Alone, paths, show
from grouper.pipeline.lessons import LESSONS, STEPS
lazy from grouper.pipeline.train.files import train_on_files


@click.command(cls=Alone, epilog=options.listing(LESSONS))
@options.inputs
@click.option(
    "--labels",
    required=True,
    type=click.Path(path_type=Path),
    metavar="FOLDER",
    help="Holds a picture of labels with each image's stem, in which 0 is ground.",
)
@click.option(
    "--preset",
    type=click.Choice(list(LESSONS)),
    default=next(iter(LESSONS)),
    help="What to teach; its labels are described below.",
)
@click.option("--scribbles", is_flag=True, help="The labels are strokes: 0 is unmarked, 1 ground and 2 the target.")
@click.option("--steps", type=click.IntRange(min=1), default=STEPS, help="How long to learn.")
@options.channel
@options.project
@options.folder
@click.pass_context
def train(ctx: click.Context, inputs: tuple[str, ...], labels: Path, **chosen: Any) -> bool:
    """Teach grouper your own kind of image.

    INPUTS are a few images, folders of them, or - for paths on standard input.
    Prints a model file, for --model.

    \b
      grouper train images/ --labels masks/ --preset cells
      grouper train a.tif b.tif --labels strokes/ --preset ridges --scribbles
    """
    images = list(paths(inputs))
    if not images:
        raise click.UsageError("Name at least one image or folder.")
    show(train_on_files(images, labels, ctx.meta["folder"], **chosen))
    return True
