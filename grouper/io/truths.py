"""Ground truth: labels in an array or a table, pictures, and BSDS500's annotations."""

import re
from itertools import chain
from pathlib import Path

import numpy as np
lazy from scipy.io import loadmat, matlab

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.io import text
from grouper.io.arrays import read_array
from grouper.io.files import DAMAGE
from grouper.io.images import read_image
from grouper.io.suffixes import IMAGE_SUFFIXES, TABLE_SUFFIXES
from grouper.model import Strings

SUFFIXES = (".truth.npy", ".npy", ".mat", *IMAGE_SUFFIXES, *TABLE_SUFFIXES)
HEADING = re.compile(r'(?i)(?:^|[,;|\t"])\s*(labels?|truth|figure|class|group)\s*(?:$|[,;|"\t])')


def find_truth(source: Path, named: Path | None) -> Path:
    """The file that is named; or the one with the source's stem in the folder that is, or beside the source."""
    if named and not named.is_dir():
        return named
    suffixes = (*SUFFIXES, *map(str.upper, SUFFIXES)) if named else SUFFIXES[:1]
    for suffix in suffixes:
        path = (named or source.parent) / f"{source.stem}{suffix}"
        if path.is_file() and path.resolve() != source.resolve():
            return path
    where = f"{named} has no truth named {source.stem}" if named else f"there is no {source.stem}.truth.npy"
    raise GrouperError(f"{where}; name a file or a folder with --truth")


@checks_arguments
def read_truth(path: str | Path, names: Strings | None = None, regions: bool = False) -> np.ndarray | list[np.ndarray]:
    """Read labels or pictures for `score`.

    Parameters
    ----------
    path
        A .npy file, a table, a picture, or an annotation of BSDS500.
    names
        The nodes whose labels to take from a table of two columns.
    regions
        From an annotation of BSDS500, take each person's regions and not their lines.

    Examples
    --------
    >>> np.save("truth.npy", [0, 1, 1])
    >>> grouper.read_truth("truth.npy")
    array([0, 1, 1])
    """
    path = Path(path)
    suffix = path.suffix.lower()
    if suffix in TABLE_SUFFIXES:
        return _labels(path, names)
    if suffix == ".mat":
        with path.open("rb") as file:
            try:
                field = "Segmentation" if regions else "Boundaries"
                return [person[field].item() for person in loadmat(file)["groundTruth"].ravel()]
            except (*DAMAGE, matlab.MatReadError):
                raise GrouperError("not an annotation of BSDS500, with a cell array groundTruth") from None
    truth = read_array(path) if suffix == ".npy" else read_image(path)
    if truth.ndim != 3:
        return truth
    if (truth == truth[..., :1]).all():
        return truth[..., 0]
    # Each colour is a label.
    return np.unique(truth.reshape(-1, truth.shape[2]), axis=0, return_inverse=True)[1].reshape(truth.shape[:2])


def _labels(path: Path, names: Strings | None) -> np.ndarray:
    with text.opened(path, errors="strict") as (top, rest):
        start = next((index for index, line in enumerate(top) if HEADING.search(line)), None)
        lines = top[start:]
        delimiter = next((mark for mark in text.DELIMITERS if mark in lines[0].strip()), ",")
        rows = [row for row in text.rows(chain(lines, rest), delimiter) if any(row)]
    headings = [index for index, cell in enumerate(rows[0] if rows else []) if HEADING.fullmatch(cell)]
    width = len(rows[0]) if rows else 0
    column, rows = (headings[0], rows[1:]) if headings else (width - 1, rows)
    if (width > 2 and not headings) or any(len(row) != width or not row[column] for row in rows):
        raise GrouperError("a table of labels needs one in every row, in its last of two columns or under label")
    labels = [_plain(row[column]) for row in rows]
    if names is None or width == 1:
        return np.array(labels, str)
    known = {row[column == 0]: label for row, label in zip(rows, labels, strict=True)}
    if missing := [name for name in names.tolist() if name not in known]:
        raise GrouperError(f"the node {missing[0]!r} has no label")
    return np.array([known[name] for name in names.tolist()], str)


def _plain(label: str) -> str:
    """One spelling for 0, 0.0 and FALSE."""
    value = {"false": 0.0, "true": 1.0}.get(label.lower(), text.number(label))
    return label if np.isnan(value) else f"{value:.15g}"
