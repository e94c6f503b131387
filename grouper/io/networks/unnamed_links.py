"""Edge lists whose header, if they have one, does not name a source and a target."""

import logging
import re
from functools import cached_property

import numpy as np

from grouper.errors import GrouperError
from grouper.io.networks import headings
from grouper.io.networks.weights import is_weight_heading
from grouper.io.tables.header import differ_in_form
from grouper.io.tables.names import heading_key, heading_words
from grouper.io.tables.numbers import FEWEST_COUNTED, SAMPLE, are_whole, count_up, holds_numbers, is_word, values
from grouper.io.tables.table import Table
from grouper.model import Floats, Ints

NAME_THE_ENDS = "an edge list can say what it is with the header source,target,weight"
OTHER_KINDS = f"for a table of measurements add --features; {NAME_THE_ENDS}"
# Two columns of numbers may name the same nodes if this share of their values is in both,
SHARED = 0.5
# and if measurements like them would have met by chance this often, but they never do.
CHANCE_MEETINGS = 5
# So may two that use this share of all the numbers from 0 to their largest.
COVERED = 0.9
# And so may two that share their values, and use no more than this share of their range.
SCATTERED = 0.001


def as_edge_list(table: Table) -> Table:
    """The table under its header, if it has one, once it is seen to hold links in its first two columns."""
    if not table.header and _starts_with_header(table):
        table = table.headed()
    if not table.header and table.cells[0, 3:].blank().all():
        table = table.narrowed(min(table.width, 3))
    if not _holds_links(table):
        what = f"the columns {', '.join(table.header)[:60]}" if table.header else "its rows"
        raise GrouperError(f"{what} are neither a square matrix nor clearly links between nodes; {OTHER_KINDS}")
    return table


def _starts_with_header(table: Table) -> bool:
    first, below = table.row(0), table.cells[1:]
    ends = first[:2]
    if not all(map(is_word, ends)):
        return False
    if not len(below):
        return _share_a_stem(ends)
    over_numbers = [cell for column, cell in enumerate(first) if holds_numbers(below[:, column])]
    are_nodes = any(below[:, :2].equals(end).any() for end in ends)
    if are_nodes:
        # Only a repeated header, or one like a,b,weight over the nodes a and b, has words over numbers.
        is_repeated = all(below[:, column].equals(cell).any() for column, cell in enumerate(first))
        return any(is_word(cell) and (is_repeated or is_weight_heading(cell)) for cell in over_numbers)
    if over_numbers:
        return any(map(is_word, over_numbers))
    return _are_headings(ends, below[:SAMPLE, :2].texts(), table.place(0))


def _are_headings(ends: list[str], nodes: list[str], place: str) -> bool:
    """Whether two words that no link below names are headings, and not two nodes linked only to each other."""
    stems = {_without_digits(node) for node in nodes}
    if stems.intersection(map(_without_digits, ends)):
        return False
    if differ_in_form(ends, nodes) or headings.are_unordered(ends) or _share_a_stem(ends):
        logging.getLogger("grouper").info("taking %s as the header", ",".join(ends))
        return True
    if all(end != _without_digits(end) for end in ends):
        return False
    raise GrouperError(f"{place}: {','.join(ends)[:60]} could be a header or a link; {NAME_THE_ENDS}")


def _without_digits(text: str) -> str:
    return re.sub(r"\d+", "", text)


def _share_a_stem(ends: list[str]) -> bool:
    """Whether two words are a pair such as citing and cited."""
    first, second = map(heading_key, ends)
    half = (max(len(first), len(second)) + 1) // 2
    stem = first[: max(half, 3)]
    return len(stem) >= 3 and stem.isalpha() and second.startswith(stem)


def _holds_links(table: Table) -> bool:
    """Whether the first two columns hold nodes, and not things and their measurements."""
    if not len(table) or (not table.header and table.width > 3):
        return False
    ends = table.cells[:, :2]
    numeric = [holds_numbers(column) for column in (ends[:, 0], ends[:, 1])]
    numbers = values(ends[:, numeric])
    if not are_whole(numbers[~np.isnan(numbers)]):
        return False
    if headings.are_nodes(table.header):
        return True

    pairs = _Pairs(ends.distinct()[1])
    if table.header and any(numeric):
        return all(numeric) and table.width <= 3 and _number_the_same_nodes(numbers, pairs, table.header[:2])
    # One column names things, or both sort them into kinds, and the other says something of each.
    describes_things = len(table) > 3 and not pairs.shared
    lists_things = describes_things and pairs.sources.max() == 1
    if table.header:
        return not (lists_things or (describes_things and 2 * pairs.repeats > len(table)))
    return not (lists_things and numeric == [False, True]) and 2 * pairs.loops <= len(table)


class _Pairs:
    """Counts of the values in two columns, which are given as codes from 0."""

    def __init__(self, codes: Ints) -> None:
        self.codes = codes
        self.values = int(codes.max()) + 1
        self.sources = np.bincount(codes[:, 0], minlength=self.values)
        self.targets = np.bincount(codes[:, 1], minlength=self.values)
        self.shared = int(np.count_nonzero(self.sources * self.targets))
        self.loops = int(np.count_nonzero(codes[:, 0] == codes[:, 1]))

    @cached_property
    def repeats(self) -> int:
        """The number of rows that repeat another's pair."""
        keys = np.sort(self.codes[:, 0].astype(np.int64) * self.values + self.codes[:, 1])
        return int(np.count_nonzero(keys[1:] == keys[:-1]))

    def by_chance(self) -> tuple[float, float]:
        """The loops and the repeats that there would be if the two columns were shuffled apart."""
        rows = len(self.codes)
        alike = [float(counts @ (counts - 1)) for counts in (self.sources, self.targets)]
        return float(self.sources @ self.targets) / rows, alike[0] * alike[1] / (2 * rows**2)


def _number_the_same_nodes(numbers: Floats, pairs: _Pairs, ends: list[str]) -> bool:
    """Whether two columns of whole numbers under unknown headings are clearly the ends of links.

    Two measurements of like range, such as the marks of two tests, betray themselves by equal and repeated pairs.
    """
    loops, repeats = pairs.by_chance()
    overlap = pairs.shared >= SHARED * pairs.values
    if overlap and not pairs.loops and (loops >= CHANCE_MEETINGS or _are_roles(ends) or _are_scattered(numbers, pairs)):
        return True
    if pairs.repeats or (len(numbers) >= FEWEST_COUNTED and count_up(numbers[:, 0])):
        return False
    if pairs.values >= COVERED * np.nanmax(numbers) and not pairs.loops:
        return True
    return overlap and (repeats if pairs.loops else repeats + loops) >= CHANCE_MEETINGS


def _are_roles(ends: list[str]) -> bool:
    """Whether two single words differ only in their endings, as caller and callee do."""
    return _share_a_stem(ends) and all(len(heading_words(end)) == 1 for end in ends)


def _are_scattered(numbers: Floats, pairs: _Pairs) -> bool:
    """Whether the numbers are so few of those in their range that only identifiers would come up in both columns."""
    present = numbers[~np.isnan(numbers)].clip(max=2**62).astype(np.int64)
    return bool(pairs.values * np.gcd.reduce(present) <= SCATTERED * np.ptp(present))
