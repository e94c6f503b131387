"""A text file, plain or gzipped, in blocks of whole lines."""

import zlib
from collections.abc import Generator
from pathlib import Path
from typing import TextIO
lazy import gzip

from grouper.errors import GrouperError

# The characters in a block, roughly.
BLOCK = 1 << 23
# A quoted cell may run over this many lines at the end of a block.
QUOTED_LINES = 1000
NOT_UTF8 = "not UTF-8 text (it may be UTF-16 or Windows-1252); save it as UTF-8, which Excel calls CSV UTF-8"


def blocks(path: Path, errors: str = "strict") -> Generator[str]:
    """The file's text, with a line feed at the end of every line. `errors` is as for `open`."""
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig", errors=errors) as file:
            block = _block(file)
            if not block or block.isspace():
                raise GrouperError("the file is empty")
            while block:
                yield block if block.endswith("\n") else f"{block}\n"
                block = _block(file)
    except UnicodeDecodeError:
        raise GrouperError(NOT_UTF8) from None
    except gzip.BadGzipFile, EOFError, zlib.error:
        raise GrouperError("not a whole gzip file") from None


def _block(file: TextIO) -> str:
    """The next lines. They do not end inside quotes."""
    parts = [file.read(BLOCK), file.readline()]
    quotes = sum(part.count('"') for part in parts if '"' in part)
    while quotes % 2 and len(parts) < QUOTED_LINES:
        parts.append(file.readline())
        quotes += parts[-1].count('"')
    block = "".join(parts)
    if "\0" in block:
        raise GrouperError(NOT_UTF8)
    return block
