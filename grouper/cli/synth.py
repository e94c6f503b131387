"""`grouper synth`."""

import logging
import os

import click

from grouper.cli import options

IMAGES = ("layers", "discs", "blob")
DISPLAYS = ("singleton", "coherent", "incoherent-figure", "incoherent-ground", "scattered", "size", "uniform")


@click.command()
@click.argument("stimulus", type=click.Choice(IMAGES + DISPLAYS), metavar="STIMULUS")
@click.option("--seed", type=click.IntRange(min=0), default=0, help="Each seed gives another stimulus.")
@click.option("--count", type=click.IntRange(min=1), default=1, help="How many to make, with consecutive seeds.")
@options.folder
@click.pass_context
def synth(ctx: click.Context, stimulus: str, seed: int, count: int) -> None:
    """Make stimuli, each with its true labels beside it in a .truth.npy file.

    \b
    Images:          layers, discs, blob
    Tables of bars:  singleton, coherent, incoherent-figure, incoherent-ground, scattered, size, uniform

    \b
      grouper synth layers --count 3 | grouper run - --preset depth
      grouper synth singleton | grouper run - --preset popout
    """
    from grouper.io.stimuli import write_stimulus
    from grouper.stimuli import synthesize

    for number in range(seed, seed + count):
        path, truth = write_stimulus(*synthesize(stimulus, rng=number), ctx.meta["folder"], f"{stimulus}-{number}")
        logging.getLogger("grouper").info("the truth is in %s", truth)
        click.echo(os.fsencode(path))
