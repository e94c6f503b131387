"""A user's table of measurements."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from grouper.errors import GrouperError
from grouper.model.arrays import Floats, Strings, as_floats
from grouper.model.foreign import is_instance, is_link_frame
from grouper.model.networks import Network, as_network


@dataclass(frozen=True, eq=False)
class Features:
    """Things in rows, and their measurements in columns.

    Attributes
    ----------
    values : (n, d)
        Each column has a unit of its own. NaN is a missing value.
    columns : (d,)
        The measurements' names, if they have any.
    names : (n,)
        The things' names, if they have any.
    """

    values: Floats
    columns: Strings | None = None
    names: Strings | None = None

    kind: ClassVar[str] = "features"

    def __post_init__(self) -> None:
        values = as_floats(self.values, "a table of features")
        if values.ndim != 2 or not values.size:
            raise GrouperError(f"a table of features needs rows and columns, but its shape is {values.shape}")
        if np.isinf(values).any():
            row, column = np.argwhere(np.isinf(values))[0] + 1
            raise GrouperError(f"the table holds an infinite value at row {row:,}, column {column:,}, counting from 1")
        object.__setattr__(self, "values", values)
        for field, count in zip(("names", "columns"), values.shape, strict=True):
            if getattr(self, field) is not None:
                labels = np.asarray(getattr(self, field), str)
                if labels.shape != (count,):
                    raise GrouperError(f"there are {labels.size:,} {field} where the table needs {count:,}")
                object.__setattr__(self, field, labels)


def as_features(given: Any) -> Features:
    """`Features` as they are, or those of an array or a DataFrame."""
    if isinstance(given, Features):
        return given
    if not is_instance(given, "pandas", "DataFrame"):
        return Features(given)
    numbers = given.select_dtypes(["number", "bool"])
    others = given.drop(columns=numbers.columns)
    numbered = given.index.tolist() == list(range(len(given)))
    if others.shape[1] > numbered:
        raise GrouperError(f"the column {others.columns[-1]!r} holds no numbers; drop it, or make it the index")
    names = others.iloc[:, 0] if others.shape[1] else None if numbered else given.index
    values = numbers.to_numpy(float, na_value=np.nan)
    return Features(values, numbers.columns.map(str), None if names is None else names.map(str))


def as_source(given: Any) -> Features | Network:
    """What some groups of nodes came from. An array or a DataFrame holds features if it cannot hold a network."""
    shape: Any = getattr(given, "shape", ())
    is_oblong = len(shape) == 2 and shape[0] != shape[1]
    if isinstance(given, Features) or (is_oblong and not is_link_frame(given)):
        return as_features(given)
    return as_network(given)
