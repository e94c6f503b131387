"""`grouper info`."""

import json
import logging
from pathlib import Path

import click

from grouper.cli.chain import Alone, paths
from grouper.errors import GrouperError, explain


@click.command(cls=Alone)
@click.argument("files", nargs=-1, required=True, type=click.Path(allow_dash=True, readable=False))
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each file.")
def info(files: tuple[str, ...], as_json: bool) -> bool:
    """Say what files hold, and how they were made.

    FILES are stage files, images, tables or matrices, or - for paths on standard input.

    \b
      grouper info grouper-out/image.wt.ess.groups.npz
    """
    from grouper.inspection import describe

    succeeded = True
    for path in paths(files):
        try:
            facts = describe(Path(path))
        except (GrouperError, OSError, MemoryError) as error:
            logging.getLogger("grouper").error("%s: %s", path, explain(error, path))
            succeeded = False
            continue
        arrays = [f"    {name:<18}{kind}" for name, kind in facts.get("arrays", {}).items()]
        lines = [str(path), *(f"  {name:<12}{value}" for name, value in facts.items() if name != "arrays")]
        text = (
            json.dumps({"file": str(path), **facts})
            if as_json
            else "\n".join(lines + ["  arrays", *arrays] * bool(arrays))
        )
        click.echo(text.encode(errors="backslashreplace"))
    return succeeded
