"""The program `grouper`, also as `python -m grouper`."""

from grouper.pipeline.batch.stopping import stop_on_signals
lazy from grouper import cli


def main() -> None:
    """Run the command line. Ctrl-C is answered from before the first slow import."""
    stop_on_signals()
    cli.main(prog_name="grouper")


if __name__ == "__main__":
    main()
