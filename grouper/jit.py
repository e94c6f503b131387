"""The decorator that compiles hot loops."""

import logging
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import event, types
from numba.extending import intrinsic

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


@intrinsic
def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, __: Any, args: Any) -> None:
        byte, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        address = builder.gep(context.make_array(array)(context, builder, args[0]).data, [args[1]])
        kind = ir.FunctionType(ir.VoidType(), [byte, word, word, word])
        function = builder.module.declare_intrinsic("llvm.prefetch", [byte], kind)
        builder.call(function, [builder.bitcast(address, byte), word(0), word(3), word(1)])

    return types.void(array, types.intp), emit


# In a kernel, start to load ``array[index]`` into the cache. The index need not be valid.
prefetch: Callable[[Any, Any], None] = _prefetch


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
