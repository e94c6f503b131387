"""The headings that say which columns of an edge list hold the ends of its links."""

import re

from grouper.errors import GrouperError
from grouper.io.tables.names import heading_key

ENDING = r"(node)?(id|name)?"
# A link is support for its target, so a loser is a source.
SOURCE = re.compile(rf"(source|src|from|sender|origin|loser){ENDING}")
TARGET = re.compile(rf"(target|tgt|dst|dest|destination|to|receiver|recipient|winner){ENDING}")
RESULT = re.compile(rf"(winner|loser){ENDING}")
# Two headings that give the ends no order, such as node1 and node2, once joined by a space.
UNORDERED = re.compile(r"(.*)a \1b|(.+)1 \2[2]|u v|i j")
NODES = re.compile(r"(node|vertex|id)[1a]|[aui]")


class SeveralCandidates(GrouperError):
    """More than one column could have a role."""


def names_ends(header: list[str]) -> bool:
    """Whether a row has the headings of a source and a target."""
    return bool(_matching(header, SOURCE) and _matching(header, TARGET))


def named_ends(header: list[str]) -> tuple[int, int]:
    """The columns of the source and the target, in a header that names them."""
    source = only_one(header, _matching(header, SOURCE), "source")
    target = only_one(header, _matching(header, TARGET), "target")
    return source, target


def only_one(header: list[str], columns: list[int], role: str) -> int:
    """The column that has a role: the one with the role's own name, or else the only candidate."""
    columns = [column for column in columns if heading_key(header[column]) == role] or columns
    if len(columns) > 1:
        choices = " or ".join(header[column] for column in columns)
        raise SeveralCandidates(f"the {role} could be in {choices[:80]}; name one {role}")
    return columns[0]


def are_unordered(header: list[str]) -> bool:
    """Whether the first two headings give the ends no order."""
    return bool(UNORDERED.fullmatch(" ".join(map(heading_key, header[:2]))))


def are_nodes(header: list[str]) -> bool:
    """Whether the first two headings are like node1,node2 or a,b, and no third goes on with c or node3."""
    keys = [heading_key(heading) for heading in header]
    if not (are_unordered(header) and NODES.fullmatch(keys[0])):
        return False
    stem = keys[0][:-1]
    return not {f"{stem}3", f"{stem}c"}.intersection(keys[2:])


def _matching(header: list[str], pattern: re.Pattern[str]) -> list[int]:
    """The columns with such a heading. Winners and losers count only if there is no other."""
    keys = {column: heading_key(heading) for column, heading in enumerate(header) if heading}
    columns = [column for column, key in keys.items() if pattern.fullmatch(key)]
    return [column for column in columns if not RESULT.fullmatch(keys[column])] or columns
