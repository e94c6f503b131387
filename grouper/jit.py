"""The decorator that compiles hot loops."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event

F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile `function` on first use, and keep the machine code on disk where a folder is writable."""
    compile_ = numba.njit(error_model="numpy", nogil=True, no_cfunc_wrapper=True)
    compiled = compile_(function)
    try:
        compiled.enable_caching()
    except RuntimeError:
        logging.getLogger("grouper").debug("no writable cache folder for %s", function.__name__)
    return cast(F, compiled)


class _Notice(event.Listener):
    """Explains the pause on the first run after installing."""

    given = False

    def on_start(self, _: Any) -> None:
        if not self.given:
            self.given = True
            logging.getLogger("grouper").info("compiling for this machine; later runs skip this")

    def on_end(self, _: Any) -> None:
        """Nothing to add."""


event.register("numba:compile", _Notice())
