"""`python -m grouper`."""

from grouper.cli import main

main(prog_name="grouper")
