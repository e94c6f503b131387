"""Several commands on one line. All are parsed before any of them runs."""

import logging
import os
import sys
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import click

from grouper.batch import explain, run_batch
from grouper.cli import options
from grouper.errors import GrouperError
from grouper.io.folder import STATE
from grouper.io.journal import Entry
from grouper.steps import MAKES, Step, mismatch


class Request(NamedTuple):
    """What one command of a chain asks for."""

    inputs: Sequence[str]
    steps: list[Step]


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
            elif any(word in p.opts and isinstance(p, click.Option) and not p.is_flag for p in command.params):
                pieces[-1].extend(value for value in [next(words, None)] if value is not None)
        ctx.meta["pieces"], ctx.meta["folder"] = pieces[1:], options.folder_among(args)
        return super().parse_args(ctx, [*pieces[0], *(piece[0] for piece in pieces[1:])])

    def invoke(self, ctx: click.Context) -> None:
        folder: Path = ctx.meta["folder"]
        _set_up_process()
        try:
            if [piece[0] for piece in ctx.meta["pieces"]] == ["synth"]:
                self._invoke_piece(ctx, ctx.meta["pieces"][0])
                return
            try:
                inputs, steps = self._plan(ctx)
            except click.UsageError:
                if (folder / STATE).is_dir():
                    Entry(folder).finish([])
                raise
            succeeded = run_batch(_paths(inputs) if inputs else None, steps, folder, _print)
        except BrokenPipeError:
            raise
        except (GrouperError, OSError) as error:
            logging.getLogger("grouper").error("%s", explain(error))
            succeeded = False
        ctx.exit(0 if succeeded else 1)

    def _invoke_piece(self, ctx: click.Context, piece: list[str]) -> Any:
        name, command, args = self.resolve_command(ctx, piece)
        assert command is not None
        return command.invoke(command.make_context(name, args, parent=ctx))

    def _plan(self, ctx: click.Context) -> Request:
        """The whole line as one request."""
        requests: list[Request] = []
        for piece in ctx.meta["pieces"] or ctx.fail("Missing command."):
            if piece[0] == "synth":
                ctx.fail("`synth` stands alone; pipe it, as in `grouper synth layers | grouper run -`.")
            requests.append(self._invoke_piece(ctx, piece))
        if any(request.inputs for request in requests[1:-1]):
            ctx.fail("Name the inputs after the first command or at the end of the line.")
        inputs = [name for request in requests for name in request.inputs]
        steps = [step for request in requests for step in request.steps]
        if steps[0].name == "extract" and not inputs:
            ctx.fail("Name at least one image, table or folder.")
        kind = None
        for before, step in pairwise(steps):
            kind = MAKES.get(before.name, "groups" if before.name == "export" else kind)
            if kind is None and step.name != "render":
                ctx.fail(f"`render` cannot lead into `{step.name}` at the start of a chain; put it later.")
            if kind and (reason := mismatch(step.name, kind)):
                ctx.fail(f"{reason}.")
        return Request(inputs, steps)


def _set_up_process() -> None:
    # Nothing here gains from BLAS threads, and starting them costs time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("grouper: %(message)s"))
    log = logging.getLogger("grouper")
    log.handlers, log.propagate = [handler], False
    log.setLevel(logging.INFO)
    # A damaged TIFF gets our one line, without the decoder's own.
    logging.getLogger("tifffile").disabled = True


def _paths(inputs: Sequence[str]) -> Iterator[Path]:
    """The named paths, with those on standard input in the place of a dash."""
    for name in inputs:
        lines = (os.fsdecode(line.rstrip(b"\r\n")) for line in sys.stdin.buffer) if name == "-" else [name]
        for line in lines:
            if "\0" in line:
                raise GrouperError("standard input must list paths, one a line")
            if line:
                yield Path(line)


def _print(path: Path) -> None:
    click.echo(os.fsencode(path))
