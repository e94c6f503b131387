"""Matrix Market files. SciPy reads as much of a number as it understands, so each line is checked first."""

import re
from io import BytesIO
from pathlib import Path

import pyarrow.compute as pc
from scipy.io import mminfo, mmread

from grouper.errors import GrouperError
from grouper.io.tables import text
from grouper.io.tables.cells import Cells, full_match, to_numpy
from grouper.model.networks import Network, check_shape

# The banner, comments and blank lines, and then the line of sizes.
OPENING = re.compile(r"(?:[ \t]*(?:%.*)?\n)*.*\n")
INDEX = r"[0-9]+"
VALUE = r"-?(?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e-?[0-9]+)?|nan|inf)"
# Fortran writes 1.5D+02, and SciPy takes no plus sign in front of a number.
PLAIN = str.maketrans({"D": "e", "d": "e", "\N{MINUS SIGN}": "-"})


def read_market(path: Path) -> Network:
    """The matrix in a .mtx file."""
    # Only comments hold letters, so their encoding does not matter.
    content = "".join(text.blocks(path, errors="replace"))
    found = OPENING.match(content)
    opening = found[0] if found else content
    body = re.sub(r"\+(?=[0-9.])(?<![0-9.]\+)", "", content[len(opening) :].translate(PLAIN))
    # SciPy would cut 1.5 to 1 in a file that claims to hold integers.
    opening = re.sub(r"(?i)\binteger\b", "real", opening, count=1)
    try:
        rows, columns, entries, layout, field, _ = mminfo(BytesIO(opening.encode()))
        check_shape((rows, columns), dense=layout == "array")
        if entries > 2 * len(content):
            raise GrouperError("the file is truncated or damaged")
        _check_lines(body, opening.count("\n"), layout, field)
        return Network(mmread(BytesIO((opening + body).encode()), spmatrix=False))
    except GrouperError:
        raise
    except (ValueError, OverflowError) as error:
        hint = "; indices start at 1 and end at the stated size" if "out of bounds" in str(error) else ""
        raise GrouperError(f"not a whole Matrix Market file ({str(error).rstrip('.').lower()}){hint}") from None


def _check_lines(body: str, lines_above: int, layout: str, field: str) -> None:
    """Refuse a line that is not just what the banner promises."""
    if field == "complex":
        raise GrouperError("the matrix must hold real numbers, not complex ones")
    parts = {} if layout == "array" else {"a row": INDEX, "a column": INDEX}
    if field != "pattern":
        parts["a number such as 1.5 or 1.5e2"] = VALUE
    entry = re.compile(rf"\s*(?:{r'\s+'.join(parts.values())})?\s*", re.IGNORECASE)
    lines = pc.split_pattern(Cells.of([body]).store, "\n").flatten()
    right = to_numpy(full_match(lines, entry))
    if not right.all():
        index = int(right.argmin())
        line = lines[index].as_py().strip()
        hint = "; Matrix Market has no decimal commas" if "," in line else ""
        raise GrouperError(f"line {lines_above + index + 1} is {line[:40]!r}, not {' and '.join(parts)}{hint}")
