"""`grouper completion`."""

import click
from click.shell_completion import get_completion_class

from grouper.cli.chain import Alone


@click.command(cls=Alone)
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(ctx: click.Context, shell: str) -> bool:
    """Print a script that completes commands and options.

    \b
      eval "$(grouper completion bash)"
      grouper completion fish > ~/.config/fish/completions/grouper.fish
    """
    kind = get_completion_class(shell)
    assert kind is not None
    click.echo(kind(ctx.find_root().command, {}, "grouper", "_GROUPER_COMPLETE").source())
    return True
