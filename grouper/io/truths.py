"""Ground truth: labels in an array or a table, pictures, and BSDS500's annotations."""

from pathlib import Path

import numpy as np
lazy from scipy.io import loadmat, matlab

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.io.arrays import read_array
from grouper.io.files import DAMAGE
from grouper.io.images import count_pages, read_image
from grouper.io.suffixes import IMAGE_SUFFIXES, TABLE_SUFFIXES, format_suffix
from grouper.model import Strings
lazy from grouper.io.label_tables import read_labels

SUFFIXES = (".truth.npy", ".npy", ".mat", *IMAGE_SUFFIXES, *TABLE_SUFFIXES)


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
def read_truth(
    path: str | Path, names: Strings | None = None, regions: bool = False, page: int | None = None
) -> np.ndarray | list[np.ndarray]:
    """Read labels or pictures for `score`.

    Parameters
    ----------
    path
        A .npy file, a table, a picture, or an annotation of BSDS500.
    names
        The nodes whose labels to take from a table. Without them, rows that are numbered are put in order.
    regions
        From an annotation of BSDS500, take each person's regions and not their lines.
    page
        Which page to take, if the picture has several.

    Examples
    --------
    >>> np.save("truth.npy", [0, 1, 1])
    >>> grouper.read_truth("truth.npy")
    array([0, 1, 1])
    """
    path = Path(path)
    suffix = format_suffix(path)
    if suffix in TABLE_SUFFIXES:
        return read_labels(path, names)
    if suffix == ".mat":
        with path.open("rb") as file:
            try:
                field = "Segmentation" if regions else "Boundaries"
                return [person[field].item() for person in loadmat(file)["groundTruth"].ravel()]
            except (*DAMAGE, matlab.MatReadError):
                raise GrouperError("not an annotation of BSDS500, with a cell array groundTruth") from None
    if suffix == ".npy":
        truth = read_array(path)
    else:
        truth = read_image(path, page=page if page and count_pages(path) > 1 else None)
    if truth.ndim != 3:
        return truth
    if (truth == truth[..., :1]).all():
        return truth[..., 0]
    # Each colour is a label.
    return np.unique(truth.reshape(-1, truth.shape[2]), axis=0, return_inverse=True)[1].reshape(truth.shape[:2])
