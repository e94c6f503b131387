"""Names for results that no two inputs share, and that an input keeps when its project moves.

A claim is a file in the results folder's hidden part. Its name is the claimed one, and it holds the way to its owner.
"""

import glob
import hashlib
import os
import re
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from grouper.errors import GrouperError
from grouper.io.files import digest, key, write_record
from grouper.io.results_folder import STAGED, STATE, follow, relative, way_to
lazy from grouper.io import stage_files

# What is added to a name that is taken.
HASHES = r"(-[0-9a-f]{6})*"


def claim_name(folder: Path, wanted: str, owner: Path) -> str:
    """A name without dots that belongs to `owner` alone: `wanted` if it is free, else that with a short hash.

    Only one process can create a claim, so concurrent runs agree.
    """
    (folder / STATE / "names").mkdir(parents=True, exist_ok=True)
    while True:
        name = _own_or_free_name(folder, _plain(wanted), owner)
        claim = _claim(folder, name)
        try:
            claim.touch(exist_ok=False)
            break
        except FileExistsError:
            if _owner(folder, name) == owner.resolve():
                return name
    try:
        claim.write_bytes(os.fsencode(way_to(owner, folder)))
    except OSError:
        # On a full disk, an empty claim would keep the name from its owner.
        claim.unlink()
        raise
    return name


def stage_name(folder: Path, path: Path, kind: str) -> str:
    """The start of the names in `folder` of whatever is made from a stage file."""
    name = path.name.removesuffix(f".{kind}.npz")
    if path.parent.samefile(folder):
        return name
    head, dot, rest = name.partition(".")
    return claim_name(folder, head, path.parent / head) + dot + rest


class Reservations:
    """Claims a batch's names before any worker starts, so that the order of the inputs decides between twins.

    An input takes over the claim of a file that is gone, if that had the same name and content: it has only moved.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._abandoned: dict[str, dict[str | None, list[str]]] = {}

    def reserve(self, path: Path, wanted: str | None = None) -> str:
        """The name that an input's results will start with: `wanted`, or else its stem, if that is free."""
        if not path.is_file():
            return path.name
        if staged := STAGED.search(path.name):
            head = path.name.partition(".")[0]
            if not path.parent.samefile(self._folder):
                self._take_over(_plain(head), path.parent / head, path)
            return stage_name(self._folder, path, staged[1])
        if path.suffix == ".npz" and stage_files.is_stage_file(path):
            return path.name
        wanted = wanted or path.stem
        self._take_over(_plain(wanted), path, path)
        return claim_name(self._folder, wanted, path)

    def _take_over(self, wanted: str, owner: Path, file: Path) -> None:
        """Give `owner` the claim that it had before it moved, if there is one."""
        folder = self._folder
        name = _own_or_free_name(folder, wanted, owner)
        if name == wanted or _claim(folder, name).exists():
            return
        abandoned = self._abandoned_by(owner.resolve().name)
        if not abandoned:
            return
        content = digest(file) if file == owner else _source_digest(file)
        # A claim under which nothing was ever made is as good as free.
        for names in (abandoned[content], abandoned[None]):
            for name in names:
                if re.fullmatch(re.escape(wanted) + HASHES, name):
                    names.remove(name)
                    write_record(_claim(folder, name), os.fsencode(way_to(owner, folder)))
                    write_record(_pointer(folder, wanted, owner), os.fsencode(name))
                    return

    def _abandoned_by(self, file_name: str) -> dict[str | None, list[str]]:
        """The claims of files of this name that are gone, by the digests that those files had."""
        if file_name not in self._abandoned:
            self._abandoned[file_name] = defaultdict(list)
            for name, owner in self._claims.get(file_name, []):
                if _is_gone(owner):
                    result = self._results.get(name)
                    content = _source_digest(result) if result else None
                    self._abandoned[file_name][content].append(name)
        return self._abandoned[file_name]

    @cached_property
    def _claims(self) -> dict[str, list[tuple[str, Path]]]:
        """Each claimed name with its owner, by the owner's file name."""
        claims = defaultdict(list)
        for claim in sorted((self._folder / STATE / "names").iterdir()):
            owner = _owner(self._folder, claim.name)
            claims[owner.name].append((claim.name, owner))
        return claims

    @cached_property
    def _results(self) -> dict[str, Path]:
        """The newest stage file under each claimed name."""
        files = [path for path in self._folder.iterdir() if STAGED.search(path.name)]
        files.sort(key=lambda path: path.lstat().st_mtime_ns)
        return {path.name.partition(".")[0]: path for path in files}


def _plain(wanted: str) -> str:
    """A name without dots or control characters, and short enough to add to."""
    name = re.sub(r"[.\x00-\x1f]", "_", wanted)
    return name.encode(errors="replace")[:150].decode(errors="ignore") or "_"


def _own_or_free_name(folder: Path, wanted: str, owner: Path) -> str:
    """The name that `owner` has claimed, or else the one that it is to claim."""
    pointer = _pointer(folder, wanted, owner)
    name = os.fsdecode(pointer.read_bytes()) if pointer.is_file() else wanted
    while _claim(folder, name).exists() and _owner(folder, name) != owner.resolve():
        name += "-" + hashlib.sha256(os.fsencode(relative(owner, folder))).hexdigest()[:6]
    return name


def _claim(folder: Path, name: str) -> Path:
    return folder / STATE / "names" / name


def _pointer(folder: Path, wanted: str, owner: Path) -> Path:
    """Holds the name that `owner` took over, whose hash is that of the place where it was before."""
    return folder / STATE / "moved" / key(wanted, way_to(owner, folder))


def _owner(folder: Path, name: str) -> Path:
    return follow(os.fsdecode(_claim(folder, name).read_bytes()), folder)


def _is_gone(owner: Path) -> bool:
    """An owner is a user's file, or the start of the names of stage files in another folder."""
    return not owner.exists() and not any(owner.parent.glob(f"{glob.escape(owner.name)}.*.npz"))


def _source_digest(stage_file: Path) -> str:
    """The digest of the file that a stage file comes from, or else its own."""
    with suppress(GrouperError), stage_files.opened(stage_file) as (_, meta):
        if meta["source"]:
            return str(meta["source"]["sha256"])
    return digest(stage_file)
