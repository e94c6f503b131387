"""Options that several commands share."""

import math
from pathlib import Path

import click

from grouper.io.folder import DEFAULT


def _not_empty(_: click.Context, __: click.Parameter, names: tuple[str, ...]) -> tuple[str, ...]:
    if "" in names:
        raise click.BadParameter("a path is empty.")
    return names


def finite(_: click.Context, __: click.Parameter, value: float | None) -> float | None:
    """Refuse "nan" and "inf", which click takes for numbers."""
    if value is not None and not math.isfinite(value):
        raise click.BadParameter("it must be a finite number.")
    return value


MEASURES = click.Choice(
    ["wt", "hh", "wt-sym", "contrast", "boundary", "occlusion", "figure", "similarity", "mexican-hat"]
)
POSITIVE = click.FloatRange(min=0, min_open=True)

inputs = click.argument("inputs", nargs=-1, type=click.Path(allow_dash=True, readable=False), callback=_not_empty)
folder = click.option(
    "--dir", type=click.Path(file_okay=False), default=str(DEFAULT), expose_value=False, help="Folder for results."
)
scale = click.option(
    "--scale",
    type=click.FloatRange(min=1),
    callback=finite,
    help="Read images this many times smaller; 1 keeps every detail.  [default: follows the image]",
)
angle_unit = click.option(
    "--angle-unit", type=click.Choice(["radians", "degrees"]), help="Unit of a table's angles.  [default: radians]"
)
groups = click.option(
    "--groups",
    type=click.IntRange(min=1),
    metavar="N",
    help="Stop after N groups, or partition into N.  [default: follows the input]",
)


def folder_among(args: list[str]) -> Path:
    """The value of --dir, wherever it stands on the line and whatever else is wrong there."""
    scan = click.Command(None, params=[click.Option(["--dir"])], add_help_option=False)
    found = scan.make_context(None, list(args), resilient_parsing=True, ignore_unknown_options=True)
    return Path(found.params["dir"] or DEFAULT)
