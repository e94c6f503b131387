"""`grouper run`."""

from typing import Any

import click

from grouper.cli import options
from grouper.cli.affinity import affinity
from grouper.cli.chain import Request
from grouper.cli.extract import extract
from grouper.cli.group import group
from grouper.cli.render import render
from grouper.pipeline.measures import MEASURES
from grouper.pipeline.presets import DEFAULT_PRESET, PRESETS


@click.command(epilog=options.listing(PRESETS))
@options.inputs
@click.option("--preset", type=click.Choice(list(PRESETS)), default=DEFAULT_PRESET, help="What to find: see below.")
@options.extracting
@click.option("--measure", type=click.Choice(list(MEASURES)), help="Use this measure and not the preset's.")
@options.groups
@options.filters
@options.batch
@click.pass_context
def run(ctx: click.Context, inputs: tuple[str, ...], preset: str, **given: Any) -> Request:
    """Run every stage and draw the result.

    INPUTS are images, edgelet tables, folders of either, or - for paths on standard input.
    Prints each groups file and its picture.

    \b
      grouper run image.png
      grouper run image.png --preset object export --format mask
      grouper run cracks/ --preset ridges --pixel-size 0.4mm --dir results report
    """
    chosen = dict(PRESETS[preset].options) | {name: value for name, value in given.items() if value is not None}
    steps = []
    for command in (extract, affinity, group, render):
        own = {param.name: chosen[param.name] for param in command.params if param.name in chosen}
        steps += ctx.invoke(command, inputs=(), **own).steps
    return Request(inputs, steps)
