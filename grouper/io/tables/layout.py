"""Where a table starts in its text, what separates its cells, and whether a known header is above it."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import NamedTuple

from grouper.errors import GrouperError
from grouper.io.tables.numbers import is_number, mostly_words

type Row = list[str]

# In the order of trust: a comma may be a decimal mark, and a space part of a name.
DELIMITERS = "\t;,| "
# The table must start within this many lines.
HEAD = 100
# A longer line is not searched for known headings.
LONGEST_HEADER = 20_000
# A mark and then a space starts a comment, since "#topic" may be a name.
COMMENT = re.compile(r'\n *"?[#%]+(?:[ \t].*|[,;]*)(?=\n)')


class Expected(NamedTuple):
    """What a reader knows of its tables.

    Attributes
    ----------
    is_header
        Whether a row has the headings that it looks for.
    comment
        A comment, with the line feed before it.
    errors
        What becomes of bytes that are not UTF-8, as for `open`. A reader that keeps no text can do without them.
    """

    is_header: Callable[[Row], bool] = lambda _: False
    comment: re.Pattern[str] = COMMENT
    errors: str = "strict"


class Layout(NamedTuple):
    """How a text holds its table.

    Attributes
    ----------
    start
        The number of lines above the first row. A `header` is among them.
    delimiter
        A space stands for any run of spaces and tabs.
    header
        The headings, if they are known to be such.
    remark
        Otherwise the cells of a comment just above the table, which may be headings.
    """

    start: int
    delimiter: str
    header: Row
    remark: Row


def find_layout(text: str, expected: Expected, delimiters: str) -> Layout:
    """The layout that the first lines of a text show."""
    lines = head(text)
    bare = without_comments("".join(f"{line}\n" for line in lines), expected.comment).split("\n")
    # Each line is split alone, so that rows and lines have the same numbers.
    rows = {delimiter: [_cells(line, delimiter) for line in bare] for delimiter in delimiters}
    return _by_header(lines, rows, expected) or _by_shape(lines, rows)


def head(text: str) -> list[str]:
    """The first lines."""
    return text.split("\n", HEAD)[:HEAD]


def without_comments(text: str, comment: re.Pattern[str]) -> str:
    """Whole lines, with the comments left empty."""
    if "#" not in text and "%" not in text:
        return text
    return comment.sub("\n", f"\n{text}")[1:]


def split(line: str, delimiter: str) -> Row:
    """The cells of one row, without the space round them."""
    if delimiter == " ":
        line = " ".join(line.split())
    if '"' not in line:
        return [cell.strip() for cell in line.split(delimiter)]
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise GrouperError(f"not a table ({error})") from None
    return [cell.strip() for cell in cells]


def trimmed(row: Row) -> Row:
    """A row without the blank cells at its end."""
    length = len(row)
    while length and not row[length - 1]:
        length -= 1
    return row[:length]


def commonest(widths: Iterable[int]) -> int:
    """The width that most rows have. Later rows win a tie, since titles come first."""
    counts = Counter(reversed(list(widths)))
    return counts.most_common(1)[0][0] if counts else 0


def grows(widths: list[int]) -> bool:
    """Whether each row is one cell longer than the last, as in the lower triangle of a matrix."""
    return len(widths) > 2 and all(later == earlier + 1 for earlier, later in pairwise(widths))


def _cells(line: str, delimiter: str) -> Row:
    if delimiter != " " and delimiter not in line and len(line) > LONGEST_HEADER:
        return [line]
    return trimmed(split(line, delimiter))


def _uncommented(line: str, delimiter: str) -> Row:
    return _cells(line.lstrip("#%").lstrip(" "), delimiter)


def _by_header(lines: list[str], rows: dict[str, list[Row]], expected: Expected) -> Layout | None:
    """The layout below the first line that has the expected headings and fits the rows under it."""
    for index, line in enumerate(lines):
        if len(line) > LONGEST_HEADER:
            continue
        for delimiter in rows:
            header = _uncommented(line, delimiter)
            if not expected.is_header(header) or _is_among_data(header, rows[delimiter], index):
                continue
            # NumPy writes a header as it was typed, whatever separates the numbers.
            for separator in (delimiter, *rows):
                below = [row for row in rows[separator][index + 1 :] if row]
                if _fits(header, below, loosely=separator == delimiter != " "):
                    return Layout(index + 1, separator, _over_row_names(header, line, below), [])
    return None


def _is_among_data(header: Row, rows: list[Row], index: int) -> bool:
    """Whether a line only happens to hold headings: they occur as cells in the rows above it too."""
    headings = set(header) - {""}
    return any(len(row) == len(header) and headings.intersection(row) for row in rows[:index])


def _fits(header: Row, below: list[Row], loosely: bool) -> bool:
    """Whether rows can be those of a header. A title that spaces split must fit exactly."""
    width = commonest(map(len, below))
    if not below or width - len(header) in (0, 1):
        return True
    return loosely and width > 1


def _over_row_names(header: Row, line: str, below: list[Row]) -> Row:
    """The header, with a blank heading in front if R left out that of its row names."""
    one_short = bool(below) and all(len(row) == len(header) + 1 for row in below)
    numbered = all(row[0] == str(number) for number, row in enumerate(below, 1))
    return ["", *header] if one_short and (line.startswith('"') or numbered) else header


def _by_shape(lines: list[str], split_rows: dict[str, list[Row]]) -> Layout:
    """The layout of the first delimiter that splits most lines, or else of one column."""
    delimiter = next((one for one, rows in split_rows.items() if _splits(rows)), "\t")
    rows = split_rows[delimiter]
    if not any(rows):
        raise GrouperError(f"its first {HEAD} lines hold only comments and blanks")
    start = _below_titles(rows)
    first = rows[start]
    header = _over_row_names(first, lines[start], [row for row in rows[start + 1 :] if row])
    if header != first and mostly_words(first):
        return Layout(start + 1, delimiter, header, [])
    is_below_comment = start > 0 and lines[start - 1].startswith(("#", "%"))
    return Layout(start, delimiter, [], _uncommented(lines[start - 1], delimiter) if is_below_comment else [])


def _splits(rows: list[Row]) -> bool:
    """Whether at least half of the rows have several cells. A few titles are allowed for."""
    filled = [sum(map(bool, row)) for row in rows if row]
    wide = sum(count > 1 for count in filled)
    titles = min(len(filled) - 2, 3)
    return wide >= min(len(filled), 2) and 2 * wide >= len(filled) - titles


def _below_titles(rows: list[Row]) -> int:
    """The index of the table's first row."""
    used = [index for index, row in enumerate(rows) if row]
    widths = [len(rows[index]) for index in used]
    width = commonest(widths)
    # A paragraph of narrower rows is about the table, whatever it holds.
    gap = rows.index([], used[0])
    above = [index for index in used if index < gap]
    if 2 * len(above) <= len(used) and all(len(rows[index]) < width for index in above) and not grows(widths[-3:]):
        used = used[len(above) :]

    for place, index in enumerate(used):
        row = rows[index]
        is_wide = width == 1 or sum(map(bool, row)) > 1
        if is_wide and (len(row) >= width - 1 or is_number(row[-1])):
            return index
        if grows(widths[place - len(used) :]):
            return index
    return used[0]
