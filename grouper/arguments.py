"""The check that public functions make of their arguments."""

import operator
import os
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from types import NoneType
from typing import Any, TypeAliasType, Union, get_args
lazy import inspect

from grouper.errors import GrouperError

WORDS = frozendict({int: "a whole number", float: "a number", bool: "True or False", str: "text", Path: "a path"})


def checks_arguments[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Make `function` raise `GrouperError` for an argument that is not what its annotation says.

    Only annotations that consist of plain classes are checked. The function looks after the others, such as arrays.
    """

    @wraps(function)
    def checked(*args: P.args, **kwargs: P.kwargs) -> R:
        wanted = _wanted(function)
        given = dict(zip(wanted, args, strict=False)) | kwargs
        for name, value in given.items():
            classes = wanted.get(name)
            if classes and not any(_fits(value, one) for one in classes):
                choices = " or ".join(WORDS.get(one, one.__name__) for one in classes if one is not NoneType)
                raise GrouperError(f"{function.__name__} needs {choices} as `{name}`, not {type(value).__name__}")
        return function(*args, **kwargs)

    return checked


@cache
def _wanted(function: Callable[..., Any]) -> dict[str, tuple[type, ...]]:
    """The classes that each parameter takes, or none if it is not checked."""
    wanted = {}
    for name, parameter in inspect.signature(function).parameters.items():
        choices = _alternatives(parameter.annotation)
        plain = all(isinstance(choice, type) and choice is not Any for choice in choices)
        wanted[name] = choices if plain else ()
    return wanted


def _alternatives(annotation: Any) -> tuple[Any, ...]:
    if isinstance(annotation, TypeAliasType):
        return _alternatives(annotation.__value__)
    if type(annotation) is Union:
        return tuple(choice for part in get_args(annotation) for choice in _alternatives(part))
    return (annotation,)


def _fits(value: Any, wanted: type) -> bool:
    """Whether a value is of a class. NumPy's scalars count as Python's numbers."""
    if wanted not in (int, float, bool):
        return isinstance(value, os.PathLike if wanted is Path else wanted)
    if isinstance(value, str | bytes) or getattr(value, "shape", ()) != ():
        return False
    convert: Callable[[Any], Any] = operator.index if wanted is int else float
    try:
        convert(value)
    except TypeError:
        return False
    return True
