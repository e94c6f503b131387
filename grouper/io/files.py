"""Whole files: digests, and writes that never leave half a file."""

import hashlib
import json
import os
import platform
import shutil
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO

lazy import psutil

from grouper.io.results_folder import STATE

# What NumPy and SciPy raise on a damaged file.
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, LookupError, TypeError, ValueError)
HOST = f"{zlib.crc32(os.fsencode(platform.node())):08x}"
# Another machine's temporary file is given up after this many seconds without a write.
ABANDONED = 3600
# The digest of a file of this many bytes is remembered, once it has not changed for this many seconds.
LARGE, SETTLED = 1 << 22, 3


def digest(path: Path) -> str:
    """The SHA-256 of a file's bytes. A large stack is hashed once, and not again for each of its pages."""
    status = path.stat()
    # A file that was only just written could change again within one tick of its clock.
    is_settled = time.time() - status.st_ctime > SETTLED
    if status.st_size < LARGE or not is_settled:
        return _hashed(path)
    return _remembered(path, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def _hashed(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@lru_cache(maxsize=64)
def _remembered(path: Path, *stamp: int) -> str:
    return _hashed(path)


def digest_if_there(path: Path) -> str | None:
    """The same, or None if there is no such file."""
    return digest(path) if path.is_file() else None


def key(*parts: Any) -> str:
    """A file name that stands for plain data."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def temporary_in(scratch: Path) -> Path:
    """A new name for a file or a folder, by which `sweep` can tell whose it is."""
    return scratch / f".{HOST}-{os.getpid()}-{os.urandom(8).hex()}.tmp"


@contextmanager
def replacing(path: Path, scratch: Path | None = None) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is completely written.

    Until then it is in `scratch`: by default a results folder's hidden one, or else beside `path`.
    """
    scratch = scratch or (path.parent / STATE if (path.parent / STATE).is_dir() else path.parent)
    temporary = temporary_in(scratch)
    try:
        with temporary.open("xb") as file:
            yield file
        temporary.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error
    finally:
        temporary.unlink(missing_ok=True)


def write_record(path: Path, content: bytes) -> None:
    """Write a file in a subfolder of a results folder's hidden one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path, scratch=path.parent.parent) as file:
        file.write(content)


def sweep(scratch: Path, own_too: bool = False) -> None:
    """Remove the temporary files and folders of writers that were killed, and of this process if it is stopping."""
    for path in scratch.glob(".*-*-*.tmp"):
        with suppress(OSError):
            if _is_abandoned(path, own_too):
                remove = shutil.rmtree if path.is_dir() else os.unlink
                remove(path)


def _is_abandoned(temporary: Path, own_too: bool) -> bool:
    host, process, _ = temporary.name[1:].split("-", 2)
    if host != HOST:
        return time.time() - temporary.stat().st_mtime > ABANDONED
    if int(process) == os.getpid():
        return own_too
    try:
        return bool(psutil.Process(int(process)).status() == psutil.STATUS_ZOMBIE)
    except psutil.Error as error:
        return isinstance(error, psutil.NoSuchProcess)
