"""The results folder: names that no two inputs share, and finding inputs without finding results."""

import hashlib
import os
import re
from collections.abc import Iterator
from pathlib import Path

DEFAULT = Path("grouper-out")
# The hidden subfolder that holds claimed names, the journal and the record of work done.
STATE = ".grouper"

IMAGE_SUFFIXES: tuple[str, ...] = (
    ".png",
    ".jpg",
    ".jpeg",
    ".tif",
    ".tiff",
    ".bmp",
    ".gif",
    ".webp",
    ".pgm",
    ".ppm",
    ".pbm",
    ".jp2",
)
IMAGE_SUFFIXES += (".jpe", ".jfif", ".mpo", ".avif", ".pnm", ".pfm", ".j2k", ".btf")
TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".dat")
MATRIX_SUFFIXES = (".npy", ".npz", ".mtx", ".mat")
# In a folder, .txt and .dat files are more often notes than tables.
SOURCE_SUFFIXES = (*IMAGE_SUFFIXES, ".csv", ".tsv")
STAGED = re.compile(r"\.(edgelets|regions|affinity|groups)\.npz$")
PRODUCT = re.compile(
    r"\.(edgelets|regions|affinity|groups|contours|members|boundary|mask|labels)\.(png|csv)$|^summary-[0-9a-f]{8}\.csv$"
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


def files_under(folder: Path) -> Iterator[tuple[Path, OSError | None]]:
    """Files at any depth, in order, without hidden ones or grouper's products; and folders that cannot be listed."""
    try:
        holds_results, paths = (folder / STATE).is_dir(), sorted(folder.iterdir())
    except OSError as error:
        yield folder, OSError(error.errno, error.strerror)
        return
    for path in paths:
        if path.name.startswith(".") or (holds_results and PRODUCT.search(path.name)):
            continue
        if path.is_dir():
            yield from () if path.is_symlink() else files_under(path)
        else:
            yield path, None
