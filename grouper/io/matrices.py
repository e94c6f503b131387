"""Users' matrices, as NumPy, SciPy, MATLAB and Matrix Market save them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, BinaryIO
lazy from io import BytesIO

import numpy as np
from scipy import sparse
lazy from scipy.io import loadmat, mminfo, mmread, whosmat
lazy from scipy.io.matlab import MatReadError

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.io.arrays import npy_header
from grouper.io.files import DAMAGE
from grouper.io.matrix_tables import read_matrix_table
from grouper.io.suffixes import IMAGE_SUFFIXES
from grouper.model.networks import Network, check_shape

PICKLED = "it holds Python objects, not numbers; save a sparse matrix with scipy.sparse.save_npz"
DAMAGED = "the file is truncated or damaged"


@checks_arguments
def read_matrix(path: str | Path) -> Network:
    """Read a square matrix, or the matrix of an edge list.

    Parameters
    ----------
    path
        A .npy, .npz, .mtx or .mat file, or a text table.

    Returns
    -------
    Network

    Examples
    --------
    >>> "red2" in grouper.read_matrix("data/ratings.txt").names
    True
    """
    path = Path(path)
    reader = READERS.get(path.suffix.lower())
    if path.suffix.lower() in IMAGE_SUFFIXES:
        raise GrouperError("an image is not a matrix; use `grouper run`, or start with `grouper extract`")
    if reader is None:
        return read_matrix_table(path)
    with path.open("rb") as file:
        if not file.peek(1):
            raise GrouperError("the file is empty")
        try:
            return reader(file)
        except GrouperError:
            raise
        except DAMAGE:
            raise GrouperError(DAMAGED) from None


def _npy(file: BinaryIO) -> Network:
    shape, dtype = npy_header(file)
    if dtype.hasobject:
        raise GrouperError(PICKLED)
    check_shape(shape, dense=True)
    return Network(np.load(file, allow_pickle=False))


def _npz(file: BinaryIO) -> Network:
    if file.read(2) != b"PK":
        raise GrouperError("not a NumPy archive")
    file.seek(0)
    with np.load(file, allow_pickle=False) as archive:
        headers = {key: npy_header(archive.zip.open(f"{key}.npy")) for key in archive}
        if "names" in archive and headers["names"][1].hasobject:
            raise GrouperError("its names are Python objects; save them as numpy.array(names, dtype=str)")
        names = archive.get("names")
        if {"format", "shape", "data"} <= set(archive):
            check_shape(tuple(archive["shape"]), dense=False)
            file.seek(0)
            return Network(_checked(sparse.load_npz(file)), names)
        shapes = {key: shape for key, (shape, dtype) in headers.items() if not dtype.hasobject and key != "names"}
        if len(shapes) < len(headers) - (names is not None) and not any(len(shape) == 2 for shape in shapes.values()):
            raise GrouperError(PICKLED)
        key = _the_matrix(shapes)
        check_shape(shapes[key], dense=True)
        return Network(archive[key], names)


def _mat(file: BinaryIO) -> Network:
    head = file.read(20)
    if head.startswith((b"MATLAB 7.3", b"#", b"\x89HDF", b"Octave")):
        raise GrouperError("this kind of MATLAB or Octave file cannot be read; save it again with -v7")
    try:
        variables = {name: (shape, kind) for name, shape, kind in whosmat(file)}
        key = _the_matrix({name: shape for name, (shape, kind) in variables.items() if kind not in NOT_NUMBERS})
        check_shape(variables[key][0], dense=variables[key][1] not in ("sparse", "logical"))
        content = loadmat(file, variable_names=[key, "names"], spmatrix=False)
    except MatReadError, OSError:
        raise GrouperError(DAMAGED) from None
    names = [str(np.squeeze(name)).rstrip() for name in content["names"].ravel()] if "names" in content else None
    return Network(_checked(content[key]), np.array(names) if names else None)


def _mtx(file: BinaryIO) -> Network:
    content = file.read()
    try:
        rows, columns, entries, layout, *_ = mminfo(BytesIO(content))
        check_shape((rows, columns), dense=layout == "array")
        if entries > 2 * len(content):
            raise GrouperError(DAMAGED)
        return Network(mmread(BytesIO(content), spmatrix=False))
    except GrouperError:
        raise
    except (ValueError, OverflowError) as error:
        hint = "; indices start at 1 and end at the stated size" if "out of bounds" in str(error) else ""
        raise GrouperError(f"not a whole Matrix Market file ({str(error).rstrip('.').lower()}){hint}") from None


def _the_matrix(shapes: Mapping[str, tuple[int, ...]]) -> str:
    """The name of the one square array among a file's variables, with scalars counted last."""
    planes = [name for name, shape in shapes.items() if len(shape) == 2 and min(shape) > 1]
    square = [name for name in planes if shapes[name][0] == shapes[name][1]]
    if len(square) > 1:
        raise GrouperError(f"it holds several square matrices ({', '.join(square)[:80]}); save one alone")
    if not (candidates := square or planes or list(shapes)):
        raise GrouperError("it holds no matrix")
    return candidates[0]


def _checked(matrix: Any) -> Any:
    """Compiled loops trust a sparse matrix's indices, and SciPy's readers do not check them."""
    if hasattr(matrix, "check_format"):
        matrix.check_format(full_check=True)
    return matrix


NOT_NUMBERS = ("char", "cell", "struct", "object", "function", "opaque")
READERS = frozendict({".npy": _npy, ".npz": _npz, ".mat": _mat, ".mtx": _mtx})
