"""Other libraries' objects as a matrix and names. A library is looked at only if the caller has imported it."""

import sys
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from grouper.errors import GrouperError
from grouper.model.arrays import Floats, Ints, Strings, as_floats

ENDS = (("source", "target"), ("from", "to"), ("loser", "winner"))


class Parts(NamedTuple):
    """What a `Network` is made of."""

    matrix: Any
    names: Strings | None = None
    sources: str = "columns"


def is_instance(given: Any, library: str, name: str) -> bool:
    """Whether something is of a class of another library, which is not imported to find out."""
    return library in sys.modules and isinstance(given, getattr(sys.modules[library], name, ()))


def is_link_frame(given: Any) -> bool:
    """Whether something is a DataFrame with a row for each link."""
    return is_instance(given, "pandas", "DataFrame") and "source" not in given.index and bool(_ends(given))


def _ends(frame: Any) -> list[str]:
    """The columns that hold the links' sources and targets, if there are any."""
    return next(([*ends] for ends in ENDS if set(ends) <= set(frame.columns)), [])


def parts_of(given: Any) -> Parts:
    """The parts of a pandas DataFrame, or of a networkx or igraph graph. Anything else is taken for a bare matrix."""
    if is_instance(given, "pandas", "DataFrame"):
        return _of_link_frame(given) if is_link_frame(given) else _of_matrix_frame(given)
    if is_instance(given, "networkx", "Graph"):
        return _of_networkx(given)
    if is_instance(given, "igraph", "Graph"):
        return _of_igraph(given)
    return Parts(given)


def _of_matrix_frame(frame: Any) -> Parts:
    """Columns are matched to rows by their labels, and the rows keep their order."""
    rows, columns = _text(frame.index), _text(frame.columns)
    values = as_floats(frame.to_numpy(na_value=np.nan), "a DataFrame's entries")
    numbers = _text(range(len(rows)))
    rows_numbered, columns_numbered = np.array_equal(rows, numbers), np.array_equal(columns, numbers)
    if np.array_equal(rows, columns):
        return Parts(values, None if rows_numbered else rows)
    if len(rows) != len(columns):
        raise GrouperError(f"the matrix must be square, but its shape is {values.shape}; is it a table of features?")
    if len(set(rows)) == len(rows) and set(rows) == set(columns):
        return Parts(values[:, np.argsort(columns)[np.argsort(np.argsort(rows))]], rows)
    if rows_numbered or columns_numbered:
        return Parts(values, columns if rows_numbered else rows)
    odd = sorted(set(rows.tolist()) ^ set(columns.tolist()))
    cause = f"{odd[0]!r} is in only one of them" if odd else "a label repeats"
    raise GrouperError(f"the DataFrame's rows and columns cannot be matched by their labels: {cause}")


def _of_link_frame(frame: Any) -> Parts:
    """A row for each link, with a pair of `ENDS` among the columns, and perhaps a `weight`."""
    source, target = _ends(frame)
    if frame[[source, target]].isna().any(axis=None):
        raise GrouperError("a link in the DataFrame lacks its source or its target")
    names, ends = np.unique(np.c_[_text(frame[source]), _text(frame[target])], return_inverse=True)
    return _of_links(names, ends, frame.get("weight", np.ones(len(frame))), directed=True)


def _of_networkx(graph: Any) -> Parts:
    number = {node: index for index, node in enumerate(graph)}
    links = list(graph.edges(data="weight", default=1))
    ends = [(number[source], number[target]) for source, target, _ in links]
    return _of_links(_text(graph), ends, [weight for *_, weight in links], graph.is_directed())


def _of_igraph(graph: Any) -> Parts:
    named = "name" in graph.vs.attributes()
    names = _text(graph.vs["name"] if named else range(graph.vcount()))
    weights = np.ones(graph.ecount())
    if "weight" in graph.es.attributes():
        weights = np.array([1 if weight is None else weight for weight in graph.es["weight"]])
    parts = _of_links(names, graph.get_edgelist(), weights, graph.is_directed())
    return parts if named else parts._replace(names=None)


def _of_links(names: Strings, ends: Ints | list[Any], weights: Floats | list[Any], directed: bool) -> Parts:
    """A link supports its target. Repeated links add up."""
    source, target = np.array(ends, np.int64).reshape(-1, 2).T
    shape = len(names), len(names)
    matrix = sparse.csc_array((as_floats(weights, "the links' weights"), (target, source)), shape)
    if not directed:
        matrix = matrix + matrix.T - sparse.diags_array(matrix.diagonal())
    return Parts(matrix, names, "list")


def _text(labels: Any) -> Strings:
    return np.array([str(label) for label in labels], str)
