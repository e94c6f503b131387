"""The results folder: paths from it, and names that no two inputs share."""

import hashlib
import os
import re
from pathlib import Path

DEFAULT = Path("grouper-out")
# The hidden subfolder that holds claimed names, the journal and the record of work done.
STATE = ".grouper"

STAGED = re.compile(r"\.(edgelets|regions|affinity|groups)\.npz$")


def relative(path: Path, folder: Path) -> str:
    """The way from `folder` to `path`, which still holds when both move together."""
    path, folder = path.resolve(), folder.resolve()
    return Path(os.path.relpath(path, folder) if path.anchor == folder.anchor else path).as_posix()


def claim_name(folder: Path, wanted: str, owner: Path) -> str:
    """A name without dots that belongs to `owner` alone: `wanted` if it is free, else that with a short hash.

    The claim is a file that only one process can create, so concurrent runs agree.
    """
    identity = os.fsencode(relative(owner, folder))
    name = re.sub(r"[.\x00-\x1f]", "_", wanted).encode(errors="replace")[:150].decode(errors="ignore") or "_"
    names = folder / STATE / "names"
    names.mkdir(parents=True, exist_ok=True)
    while True:
        claim = names / name
        try:
            claim.touch(exist_ok=False)
            break
        except FileExistsError:
            if claim.read_bytes() == identity:
                return name
            name += "-" + hashlib.sha256(identity).hexdigest()[:6]
    try:
        claim.write_bytes(identity)
    except OSError:
        # On a full disk, an empty claim would keep the name from its owner.
        claim.unlink()
        raise
    return name


def stage_name(folder: Path, path: Path, kind: str) -> str:
    """The start of the names in `folder` of whatever is made from a stage file."""
    name = path.name.removesuffix(f".{kind}.npz")
    head, dot, rest = name.partition(".")
    return name if path.parent.samefile(folder) else claim_name(folder, head, path.parent / head) + dot + rest


def reserve_name(folder: Path, path: Path) -> None:
    """Claim an input's name before any worker starts on it, so that the order of the inputs decides between twins."""
    if path.is_file() and (staged := STAGED.search(path.name)):
        stage_name(folder, path, staged[1])
    elif path.is_file() and path.suffix != ".npz":
        claim_name(folder, path.stem, path)
