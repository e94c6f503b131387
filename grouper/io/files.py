"""Whole files: digests, and writes that never leave half a file."""

import hashlib
import os
import platform
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

lazy import psutil

from grouper.io.results_folder import STATE

# What NumPy and SciPy raise on a damaged file.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, LookupError, TypeError, ValueError)
HOST = f"{zlib.crc32(os.fsencode(platform.node())):08x}"
# Another machine's temporary file is given up after this many seconds without a write.
ABANDONED = 3600


def digest(path: Path) -> str:
    """The SHA-256 of a file's bytes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def digest_if_there(path: Path) -> str | None:
    """The same, or None if there is no such file."""
    return digest(path) if path.is_file() else None


@contextmanager
def replacing(path: Path, scratch: Path | None = None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is completely written.

    Until then it is in `scratch`: by default a results folder's hidden one, or else beside `path`.
    """
    scratch = scratch or (path.parent / STATE if (path.parent / STATE).is_dir() else path.parent)
    temporary = scratch / f".{HOST}-{os.getpid()}-{os.urandom(8).hex()}.tmp"
    try:
        with temporary.open("xb") as file:
            yield file
        temporary.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        temporary.unlink(missing_ok=True)


def _alive(process: int) -> bool:
    try:
        return bool(psutil.Process(process).status() != psutil.STATUS_ZOMBIE)
    except psutil.Error as error:
        return not isinstance(error, psutil.NoSuchProcess)


def sweep(scratch: Path) -> None:
    """Remove the temporary files of writers that were killed."""
    for path in scratch.glob(".*-*-*.tmp"):
        host, process, _ = path.name[1:].split("-", 2)
        with suppress(OSError):
            if not _alive(int(process)) if host == HOST else time.time() - path.stat().st_mtime > ABANDONED:
                path.unlink()
