"""The results folder: names that no two inputs share, and finding inputs without finding results."""

import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

DEFAULT = Path("grouper-out")
# The hidden subfolder that holds claimed names and the journal.
STATE = ".grouper"

IMAGE_SUFFIXES = (".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".webp", ".pgm", ".ppm", ".pbm", ".jp2")
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".dat")
MATRIX_SUFFIXES = (".npy", ".npz", ".mtx", ".mat")
# In a folder, .txt and .dat files are more often notes than tables.
SOURCE_SUFFIXES = (*IMAGE_SUFFIXES, ".csv", ".tsv")
STAGED = re.compile(r"\.(edgelets|regions|affinity|groups)\.npz$")
DRAWN_OR_EXPORTED = re.compile(
    r"\.(edgelets|regions|affinity|groups|contours|members|boundary|mask|labels)\.(png|csv)$"
)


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
        try:
            with (names / name).open("xb") as file:
                file.write(identity)
            return name
        except FileExistsError:
            if (names / name).read_bytes() == identity:
                return name
            name += "-" + hashlib.sha256(identity).hexdigest()[:6]


def files_under(folder: Path, suffixes: tuple[str, ...]) -> Iterator[Path]:
    """Files with one of `suffixes` at any depth, in order, leaving out hidden ones, pictures and exports."""
    holds_results = (folder / STATE).is_dir()
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or (holds_results and DRAWN_OR_EXPORTED.search(path.name)):
            continue
        if path.is_dir():
            yield from () if path.is_symlink() else files_under(path, suffixes)
        elif path.name.lower().endswith(suffixes):
            yield path
