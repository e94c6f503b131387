"""The options of a step: which were given, and whether they fit a row of a table."""

import shlex
from collections.abc import Collection, Mapping
from typing import Any

from grouper.errors import GrouperError

type Options = dict[str, Any]

# The options that are not None or False when nobody has given them.
UNSET = frozendict(dynamics="active-set")


def given_options(options: Options) -> Options:
    """The options that differ from their defaults."""
    return {name: value for name, value in options.items() if value != UNSET.get(name) and value is not False}


def flag(option: str) -> str:
    """An option as the command line spells it."""
    return "--" + option.replace("_", "-")


def check_fit(given: Collection[str], allowed: Collection[str], what: str) -> None:
    """Refuse an option that is not among those `allowed` for `what`."""
    for name in given:
        if name not in allowed:
            takes = ", ".join(map(flag, allowed)) or "no options"
            raise GrouperError(f"{flag(name)} is not for {what}, which takes {takes}")


def row_named[Row](table: Mapping[str, Row], name: str, what: str) -> Row:
    """The row of a table that a caller has named."""
    if name not in table:
        raise GrouperError(f"unknown {what} {name!r}; choose from {', '.join(table)}")
    return table[name]


def command_line(options: Mapping[str, Options], files: Mapping[str, str]) -> str:
    """The line that runs steps with these `options`. `files` spells the source, and the files that options name."""
    words = ["grouper"]
    for step, chosen in options.items():
        words.append(step)
        for name, value in given_options(chosen).items():
            words.append(flag(name))
            if name in files:
                words.append(files[name])
            elif isinstance(value, list | tuple):
                words.append(",".join(map(str, value)))
            elif value is not True:
                words.append(str(value))
    if "source" in files:
        words.append(files["source"])
    return shlex.join(words)
