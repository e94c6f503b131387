"""How options are spelled in the names of results, and paths in messages."""

import hashlib
import os
import re
from pathlib import Path
from typing import Any

# The options whose value alone says enough.
BARE = frozenset({"angle_unit", "dynamics", "groups", "polarity"})
# Text that any file system takes: a short word, or a number with a unit.
PLAIN = re.compile(r"[a-z0-9]{1,30}|\d{1,9}\.\d{1,9}[a-z]{0,9}")


def spelled(option: str, value: Any) -> str:
    """An option's part of a file name, or "" if it has no value. Text that a name cannot hold becomes its hash."""
    match value:
        case None:
            return ""
        case True:
            return option
        case _ if option in BARE:
            return str(value)
        case str() if PLAIN.fullmatch(value):
            return f"{option}_{value}"
        case str():
            return f"{option}={hashlib.sha256(os.fsencode(value)).hexdigest()[:10]}"
        case tuple():
            return option + "_".join(map(_number, value))
        case _:
            return option + _number(value)


def _number(value: float) -> str:
    return str(value).removesuffix(".0")


def shown(path: Path) -> str:
    """A path without detours."""
    return os.path.normpath(path)
