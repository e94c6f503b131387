"""`grouper info`."""

import json
import logging
from pathlib import Path
from typing import Any

import click

from grouper.cli.chain import Alone, paths
from grouper.errors import GrouperError, explain
lazy from grouper.pipeline.inspection import describe


@click.command(cls=Alone)
@click.argument("files", nargs=-1, required=True, type=click.Path(allow_dash=True, readable=False))
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each file.")
def info(files: tuple[str, ...], as_json: bool) -> bool:
    """Say what files hold, and how they were made.

    FILES are stage files, images, tables or matrices, or - for paths on standard input.

    \b
      grouper info grouper-out/image.wt.ess.groups.npz
    """
    succeeded = True
    for path in paths(files):
        try:
            facts = describe(Path(path))
        except (GrouperError, OSError, MemoryError) as error:
            logging.getLogger("grouper").error("%s: %s", path, explain(error, path))
            succeeded = False
            continue
        text = json.dumps({"file": str(path), **facts}) if as_json else _as_text(path, facts)
        click.echo(text.encode(errors="backslashreplace"))
    return succeeded


def _as_text(path: Path, facts: dict[str, Any]) -> str:
    lines = [str(path)]
    lines += [f"  {name:<12}{value}" for name, value in facts.items() if name != "arrays"]
    if "arrays" in facts:
        lines.append("  arrays")
        lines += [f"    {name:<18}{kind}" for name, kind in facts["arrays"].items()]
    return "\n".join(lines)
