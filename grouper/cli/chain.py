"""Several commands on one line. All are parsed before any of them runs."""

import logging
import os
import sys
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import click

from grouper.cli import options
from grouper.errors import GrouperError, explain
from grouper.pipeline.batch.stopping import stop_on_signals
from grouper.pipeline.steps import STEPS, Step, mismatch
lazy from grouper.pipeline.batch.command import Command, forget_previous, run_command
lazy from grouper.pipeline.batch.running import Settings
lazy from grouper.pipeline.batch.task import log_to_stderr


class Request(NamedTuple):
    """What one command of a chain asks for."""

    inputs: Sequence[str]
    steps: list[Step]


class Alone(click.Command):
    """A command that is no step of a chain. It does its own work, and returns whether that succeeded."""


class Chain(click.Group):
    """Splits the line at command names, since click's own chaining lets a list of files swallow later commands."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        pieces: list[list[str]] = [[]]
        command: click.Command = self
        words = iter(args)
        for word in words:
            if word in self.commands or (command is self and not word.startswith("-")):
                command = self.commands.get(word, self)
                pieces.append([])
            pieces[-1].append(word)
            if word == "--":
                pieces[-1].extend(words)
            elif _takes_a_value(command, word):
                pieces[-1].extend(islice(words, 1))
        ctx.meta["pieces"], ctx.meta["folder"] = pieces[1:], options.folder_among(args)
        # A shell completes the last command of the line.
        rest = pieces[-1] if ctx.resilient_parsing and pieces[1:] else [piece[0] for piece in pieces[1:]]
        return super().parse_args(ctx, [*pieces[0], *rest])

    def invoke(self, ctx: click.Context) -> None:
        ctx.call_on_close(stop_on_signals())
        log_to_stderr()
        try:
            status = 0 if self._run(ctx) else 1
        except BrokenPipeError:
            raise
        except (GrouperError, OSError, MemoryError) as error:
            logging.getLogger("grouper").error("%s", explain(error))
            status = 1
        ctx.exit(status)

    def _run(self, ctx: click.Context) -> bool:
        pieces = ctx.meta["pieces"]
        if len(pieces) == 1 and isinstance(self.commands.get(pieces[0][0]), Alone):
            return bool(self._invoke_piece(ctx, pieces[0]))
        try:
            inputs, steps = self._plan(ctx)
        except click.UsageError:
            forget_previous(ctx.meta["folder"])
            raise
        settings = Settings(ctx.meta["folder"], **ctx.meta.get("settings", {}))
        if "-" in inputs:
            return run_command(Command([], paths(inputs), steps, settings, show))
        return run_command(Command(list(paths(inputs)), None, steps, settings, show))

    def _invoke_piece(self, ctx: click.Context, piece: list[str]) -> Any:
        name, command, args = self.resolve_command(ctx, piece)
        assert command is not None
        return command.invoke(command.make_context(name, args, parent=ctx))

    def _plan(self, ctx: click.Context) -> Request:
        """The whole line as one request."""
        requests: list[Request] = []
        for piece in ctx.meta["pieces"] or ctx.fail("Missing command."):
            if isinstance(self.commands.get(piece[0]), Alone):
                ctx.fail(f"`{piece[0]}` stands alone, and is no step of a chain; use a pipe.")
            requests.append(self._invoke_piece(ctx, piece))
        if any(request.inputs for request in requests[1:-1]):
            ctx.fail("Name the inputs after the first command or at the end of the line.")
        inputs = [name for request in requests for name in request.inputs]
        steps = [step for request in requests for step in request.steps]
        if steps[0].name == "extract" and not inputs:
            ctx.fail("Name at least one image, table or folder.")
        _check_order(ctx, steps)
        return Request(inputs, steps)


def _takes_a_value(command: click.Command, word: str) -> bool:
    """Whether a word is one of the command's options, and not a flag."""
    return any(isinstance(param, click.Option) and word in param.opts and not param.is_flag for param in command.params)


def _check_order(ctx: click.Context, steps: list[Step]) -> None:
    """Refuse a step that cannot take what the steps before it leave."""
    stage = None
    for before, step in pairwise(steps):
        rule = STEPS[before.name]
        if rule.makes:
            stage = rule.makes
        elif len(rule.takes) == 1:
            stage = rule.takes[0]
        if stage is None and step.name != "render":
            ctx.fail(f"`render` cannot lead into `{step.name}` at the start of a chain; put it later.")
        if stage and (reason := mismatch(step.name, stage)):
            ctx.fail(f"{reason}.")


def paths(inputs: Sequence[str]) -> Iterator[Path]:
    """The named paths, with those on standard input in the place of a dash."""
    for name in inputs:
        lines = (os.fsdecode(line.rstrip(b"\r\n")) for line in sys.stdin.buffer) if name == "-" else [name]
        for line in lines:
            if "\0" in line:
                raise GrouperError("standard input must list paths, one a line")
            if line:
                yield Path(line)


def show(path: Path) -> None:
    """Print a result's path."""
    click.echo(os.fsencode(path))
