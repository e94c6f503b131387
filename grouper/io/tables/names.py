"""The names of nodes and rows, and the words of headings."""

import logging
import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from grouper.errors import GrouperError
from grouper.io.tables.numbers import are_whole
from grouper.model import Floats, Ints, Strings

# NumPy gives every name the room of the longest. One past this length is refused if that wastes much memory.
LONG_NAME = 256
SPARE_CHARACTERS = 2_000_000
# NumPy's savetxt and pandas write whole numbers like this.
WHOLE = re.compile(r"[0-9]+([.,]0+)?|[0-9]([.,][0-9]+)?[eE]\+[0-9]{1,2}")
# The last word of a heading over numbers that tell things apart, and measure nothing.
IDENTIFIERS = frozenset({"id", "key", "name", "node", "vertex"})


def as_names(texts: Sequence[str]) -> Strings:
    """Names as an array, with one spelling for each accent."""
    longest = max(texts, key=len, default="")
    if len(longest) > LONG_NAME and len(longest) * len(texts) > SPARE_CHARACTERS + 10 * sum(map(len, texts)):
        size = f"{len(longest):,} characters, past the limit of {LONG_NAME}"
        raise GrouperError(f"the name that starts with {longest[:30]!r} has {size}")
    return np.array([unicodedata.normalize("NFC", text) for text in texts], str)


def plain_numbers(texts: Sequence[str]) -> Sequence[str]:
    """If all names are whole numbers, 7.0 and 7e+00 are spelled 7."""
    if not all(map(WHOLE.fullmatch, texts)):
        return texts
    decimals = {text: float(text.replace(",", ".")) for text in texts if not text.isdigit()}
    if not all(number.is_integer() for number in decimals.values()):
        return texts
    return [str(int(decimals[text])) if text in decimals else text for text in texts]


def in_order(texts: Sequence[str]) -> tuple[Strings, Ints]:
    """The distinct names, sorted as numbers if all are whole, and the place of each given name among them."""
    names, places = np.unique(as_names(plain_numbers(texts)), return_inverse=True)
    if not np.strings.isdigit(names).all():
        return names, places
    order = np.argsort(np.strings.str_len(names), kind="stable")
    return names[order], np.argsort(order)[places]


def warn_of_lookalikes(names: Sequence[str]) -> None:
    """Say so if two names differ only in case, in the width of their letters, or by a final point."""
    joined = "\0".join([*names, ""])
    folded = unicodedata.normalize("NFKC", joined).casefold().replace(".\0", "\0")
    if folded == joined:
        return
    seen: dict[str, str] = {}
    for name, key in zip(names, folded.split("\0"), strict=False):
        if seen.setdefault(key, name) != name:
            logging.getLogger("grouper").warning("%r and %r are taken for different nodes", seen[key][:40], name[:40])
            return


def heading_words(heading: str) -> list[str]:
    """The words and numbers of a heading in small letters, without a unit in brackets."""
    heading = re.sub(r"\(.*\)|\[.*\]", "", unicodedata.normalize("NFKC", heading))
    heading = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading)
    return re.findall(r"[^\W\d_]+|\d+", heading.lower())


def heading_key(heading: str) -> str:
    """One spelling for "Source node", "source_node" and "SourceNode"."""
    return "".join(heading_words(heading))


def heads_identifiers(heading: str) -> bool:
    """Whether a heading is like `id` or `edge_key`, or is what pandas puts over its index."""
    words = heading_words(heading)
    return words in ([], ["index"]) or words[0] == "unnamed" or words[-1] in IDENTIFIERS


def are_identifiers(heading: str, numbers: Floats) -> bool:
    """Whether numbers tell things apart, and measure nothing. An index whose values repeat is a measurement."""
    if not (heads_identifiers(heading) and are_whole(numbers)):
        return False
    return heading_key(heading) != "index" or len(np.unique(numbers)) == len(numbers)
