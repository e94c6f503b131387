"""Users' matrices, as NumPy, SciPy, MATLAB and Matrix Market save them."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import IO, Any, BinaryIO

import numpy as np
from scipy import sparse
lazy from scipy.io import loadmat, whosmat
lazy from scipy.io.matlab import MatReadError

from grouper.arguments import checks_arguments
from grouper.errors import GrouperError
from grouper.io.arrays import npy_header, npy_layout
from grouper.io.files import DAMAGE
from grouper.io.suffixes import GRAPH_SUFFIXES, IMAGE_SUFFIXES, format_suffix
from grouper.model.networks import Network, bands, check_real, check_shape
lazy from grouper.io.networks.graph_files import is_networkx_list, read_graph, read_networkx_list
lazy from grouper.io.networks.market import read_market
lazy from grouper.io.networks.tables import read_network_table

PICKLED = "it holds Python objects, not numbers; save a sparse matrix with scipy.sparse.save_npz"
DAMAGED = "the file is truncated or damaged"


@checks_arguments
def read_matrix(path: str | Path) -> Network:
    """Read a square matrix, or the matrix of an edge list.

    Parameters
    ----------
    path
        A .npy, .npz, .mtx, .mat, .graphml or .gml file, or a table in text, a workbook or Parquet.

    Returns
    -------
    Network

    Examples
    --------
    >>> "red2" in grouper.read_matrix("data/ratings.txt").names
    True
    """
    path = Path(path)
    suffix = format_suffix(path)
    if suffix in IMAGE_SUFFIXES:
        raise GrouperError("an image is not a matrix; use `grouper run`, or start with `grouper extract`")
    if suffix in READERS:
        return _read_arrays(path, READERS[suffix])
    if suffix == ".mtx":
        return read_market(path)
    if suffix in GRAPH_SUFFIXES:
        return read_graph(path)
    return read_networkx_list(path) if is_networkx_list(path) else read_network_table(path)


def _read_arrays(path: Path, reader: Callable[[BinaryIO], Network]) -> Network:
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
    return Network(_by_columns(file))


def _by_columns(file: IO[bytes]) -> np.ndarray:
    """The square matrix of a .npy stream, as the solvers take it without a copy: float64, column after column."""
    (n, _), by_columns, dtype = npy_layout(file)
    check_real(dtype)
    matrix = np.empty((n, n), order="F")
    as_stored = matrix.T if by_columns else matrix
    for band in bands(n):
        lines = as_stored[band]
        lines[:] = np.frombuffer(file.read(lines.size * dtype.itemsize), dtype).reshape(lines.shape)
    return matrix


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
        return Network(_by_columns(archive.zip.open(f"{key}.npy")), names)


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
READERS = frozendict({".npy": _npy, ".npz": _npz, ".mat": _mat})
