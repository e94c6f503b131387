"""`grouper synth`."""

import logging
from pathlib import Path
from typing import Any

import click

from grouper.cli import options
from grouper.cli.chain import Alone, show
from grouper.errors import GrouperError
lazy from grouper.evaluation.stimuli import synthesize
lazy from grouper.evaluation.stimuli.clutter import TEXTURES
lazy from grouper.io.files import digest
lazy from grouper.io.images import read_image
lazy from grouper.io.stimuli import write_stimulus

SCENES = ("circle", "square", "triangle", "star", "silhouette")
IMAGES = ("layers", "discs", "blob", "fibres")
DISPLAYS = ("singleton", "coherent", "incoherent-figure", "incoherent-ground", "scattered", "size", "uniform")
COUNT = click.IntRange(0, 200_000)


@click.command(cls=Alone)
@click.argument("stimulus", type=click.Choice(SCENES + IMAGES + DISPLAYS), metavar="STIMULUS")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Each seed gives another stimulus.")
@click.option("--count", type=click.IntRange(min=1), default=1, help="How many to make, with consecutive seeds.")
@click.option("--edgelets", type=COUNT, metavar="N", help="Edgelets on the outline.  [default: 50 or 70]")
@click.option("--clutter", type=COUNT, metavar="N", help="Other edgelets.  [default: 300]")
@click.option("--silhouette", type=click.Path(dir_okay=False), help="A picture of one shape.  [default: a horse]")
@click.option(
    "--texture",
    type=click.Path(dir_okay=False),
    help="Take the clutter from a picture, or from brick, grass or gravel.  [default: random; grass for a silhouette]",
)
@options.folder
@click.pass_context
def synth(ctx: click.Context, stimulus: str, seed: int, count: int, **chosen: Any) -> bool:
    """Make stimuli, each with its true labels beside it in a .truth.npy file.

    \b
    Edgelets in clutter:  circle, square, triangle, star, silhouette
    Images:               layers, discs, blob, fibres
    Tables of bars:       singleton, coherent, incoherent-figure, incoherent-ground, scattered, size, uniform

    \b
      grouper synth star --clutter 200 --count 10 | grouper run - score
      grouper synth silhouette --silhouette leaf.png --texture bark.jpg
      grouper synth layers | grouper run - --preset depth
    """
    given, words = {name: value for name, value in chosen.items() if value is not None}, [stimulus]
    if given and stimulus not in SCENES:
        raise click.UsageError(f"--{next(iter(given))} is only for {', '.join(SCENES)}.")
    files = []
    for name, value in sorted(given.items()):
        if isinstance(value, str) and not (name == "texture" and value in TEXTURES):
            files.append(value)
            try:
                given[name], value = read_image(value), f"_{digest(Path(value))[:8]}"
            except GrouperError as error:
                raise GrouperError(f"{value}: {error}") from None
        words.append(value if value in TEXTURES else f"{name}{value}")
    for number in range(seed, seed + count):
        try:
            made = synthesize(stimulus, rng=number, **given)
        except GrouperError as error:
            raise GrouperError(f"{', '.join(files) or stimulus}: {error}") from None
        path, truth = write_stimulus(*made, ctx.meta["folder"], "-".join([*words, str(number)]))
        logging.getLogger("grouper").info("the truth is in %s", truth)
        show(path)
    return True
