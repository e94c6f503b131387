"""The `grouper` command. It imports the library only once there is work to do."""

import click

from grouper import __version__
from grouper.cli import options
from grouper.cli.affinity import affinity
from grouper.cli.chain import Chain
from grouper.cli.completion import completion
from grouper.cli.export import export
from grouper.cli.extract import extract
from grouper.cli.group import group
from grouper.cli.info import info
from grouper.cli.render import render
from grouper.cli.report import report
from grouper.cli.run import run
from grouper.cli.score import score
from grouper.cli.synth import synth
from grouper.cli.train import train


@click.group(
    cls=Chain,
    commands=[run, extract, affinity, group, render, export, score, report, train, info, synth, completion],
    subcommand_metavar="COMMAND [ARGS]... [COMMAND [ARGS]...]...",
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(__version__)
@options.batch
def main() -> None:
    """Find contours, objects and depth order in cluttered images, and groups in asymmetric or signed matrices.

    \b
    Run every stage, or run them one by one, chained or piped:
      grouper run photos/ report
      grouper extract image.png; grouper affinity; grouper group; grouper render
      grouper extract *.jpg affinity --measure hh group export --format svg
      find photos -type f | grouper extract - | grouper affinity - | grouper group -
      grouper group links.csv render export

    Result paths go to standard output, and everything else to standard error.
    """
