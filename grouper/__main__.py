"""The program `grouper`, also as `python -m grouper`."""

import gc

from grouper.pipeline.batch.stopping import stop_on_signals
lazy from grouper import cli


def main() -> None:
    """Run the command line. Ctrl-C is answered from before the first slow import."""
    stop_on_signals()
    try:
        cli.main(prog_name="grouper")
    finally:
        # On its way out Python would search every imported module for garbage.
        gc.freeze()


if __name__ == "__main__":
    main()
