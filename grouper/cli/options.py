"""Options that several commands share."""

import math
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click
lazy from click.shell_completion import CompletionItem

from grouper.errors import GrouperError
from grouper.io.results_folder import DEFAULT
from grouper.pipeline.steps import STEPS
lazy from grouper.imaging.network import load_model
lazy from grouper.model.units import plainly


def _not_empty(_: click.Context, __: click.Parameter, names: tuple[str, ...]) -> tuple[str, ...]:
    if "" in names:
        raise click.BadParameter("a path is empty.")
    return names


def _complete(_: click.Context, __: click.Parameter, typed: str) -> list[Any]:
    """The next command of a chain, unless a file's name starts so too."""
    commands = [name for name in STEPS if typed and name.startswith(typed)]
    return commands if commands and not any(Path().glob(f"{typed}*")) else [CompletionItem(typed, type="file")]


def finite(_: click.Context, __: click.Parameter, value: float | None) -> float | None:
    """Refuse "nan" and "inf", which click takes for numbers."""
    if value is not None and not math.isfinite(value):
        raise click.BadParameter("it must be a finite number.")
    return value


def absolute(_: click.Context, __: click.Parameter, name: str | None) -> Path | None:
    """A path that holds in any worker. An option of this type counts by its file's content."""
    return Path(name).absolute() if name else None


def _model(_: click.Context, __: click.Parameter, name: str | None) -> Path | None:
    """A bad model is refused once, and not for each input."""
    if name is None:
        return None
    load_model(name)
    return Path(name).absolute()


def _pixel_size(_: click.Context, __: click.Parameter, text: str | None) -> str | None:
    try:
        return None if text is None else plainly(text)
    except GrouperError as error:
        raise click.BadParameter(f"{error}.") from None


def _setting(ctx: click.Context, param: click.Parameter, value: Any) -> None:
    """Note an option that holds for the whole line, wherever it stands."""
    if value and ctx.get_parameter_source(str(param.name)) == click.core.ParameterSource.COMMANDLINE:
        ctx.meta.setdefault("settings", {})[param.name] = value
    elif value:
        ctx.meta.setdefault("settings", {}).setdefault(param.name, value)


POSITIVE = click.FloatRange(min=0, min_open=True)

inputs = click.argument(
    "inputs", nargs=-1, type=click.Path(allow_dash=True, readable=False), callback=_not_empty, shell_complete=_complete
)
folder = click.option(
    "--dir", type=click.Path(file_okay=False), default=str(DEFAULT), expose_value=False, help="Folder for results."
)
pixel_size = click.option(
    "--pixel-size",
    metavar="SIZE",
    callback=_pixel_size,
    help="The width of a pixel, as in 0.25um, or its width and height, as in 0.5x1um.  [default: from the image]",
)
detail = click.option(
    "--detail",
    type=click.Choice(["normal", "fine"]),
    help="Contours: the boundaries of things, or every visible edge.  [default: normal]",
)
polarity = click.option(
    "--polarity",
    type=click.Choice(["auto", "dark", "bright"]),
    help="Ridges: the kind of curve to find.  [default: auto]",
)
model = click.option(
    "--model",
    type=click.Path(readable=False),
    metavar="FILE",
    callback=_model,
    help="A model from `grouper train`.  [default: the built-in one]",
)
page = click.option(
    "--page",
    type=click.IntRange(min=1),
    metavar="N",
    help="One plane of a stack, from 1.  [default: each gets its own result]",
)
project = click.option(
    "--project", type=click.Choice(["max", "mean"]), help="Flatten a stack into one image, or into one for each time."
)
channel = click.option(
    "--channel",
    metavar="NAME",
    callback=lambda _, __, name: name.strip().casefold() if name else None,
    help="Look in this channel alone: its name, or its number from 1.  [default: all]",
)
scale = click.option(
    "--scale",
    type=click.FloatRange(min=1),
    callback=finite,
    help="Read images only at a size this many times smaller.  [default: full size and smaller ones]",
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


def extracting[F: Callable[..., Any]](command: F) -> F:
    """The options of `extract` that `run` has too."""
    for option in reversed((model, scale, detail, polarity, channel, page, project, pixel_size, angle_unit)):
        command = option(command)
    return command


def filters[F: Callable[..., Any]](command: F) -> F:
    """The options that say which objects or contours to keep."""
    limit: dict[str, Any] = {"type": click.FloatRange(min=0), "callback": finite, "metavar": "X"}
    for option in (
        click.option("--exclude-frame", is_flag=True, help="Leave out objects and contours that touch the frame."),
        click.option("--max-length", help="Leave out longer ones.", **limit),
        click.option("--min-length", help="Leave out shorter contours, or objects with a shorter long axis.", **limit),
        click.option("--max-area", help="Leave out larger ones.", **limit),
        click.option("--min-area", help="Leave out smaller objects. Limits are in the unit of the results.", **limit),
    ):
        command = option(command)
    return command


def in_order(command: click.Command, chosen: dict[str, Any]) -> dict[str, Any]:
    """A command's options in the order of its help, so that their order on the line changes no name and no file."""
    return {param.name: chosen[param.name] for param in command.params if param.name in chosen}


def listing(table: Mapping[str, Any]) -> str:
    """The rows of a table with their help, as a paragraph that click does not wrap."""
    width = max(map(len, table))
    return "\n".join(["\b", *(f"{name:<{width}}  {row.help}" for name, row in table.items())])


def batch[F: Callable[..., Any]](command: F) -> F:
    """The options of every command that runs a batch."""
    shared: dict[str, Any] = {"expose_value": False, "callback": _setting}
    for option in (
        click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.", **shared),
        click.option("--force", is_flag=True, help="Redo results that are up to date.", **shared),
        click.option(
            "--jobs",
            "-j",
            type=click.IntRange(1, 1024),
            metavar="N",
            envvar="GROUPER_JOBS",
            help="Work on N inputs at once.  [default: all cores]",
            **shared,
        ),
        folder,
    ):
        command = option(command)
    return command


def folder_among(args: list[str]) -> Path:
    """The value of --dir, wherever it stands on the line and whatever else is wrong there."""
    scan = click.Command(None, params=[click.Option(["--dir"])], add_help_option=False)
    found = scan.make_context(None, list(args), resilient_parsing=True, ignore_unknown_options=True)
    return Path(found.params["dir"] or DEFAULT)
