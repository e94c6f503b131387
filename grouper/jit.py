"""The decorator that compiles hot loops."""

import logging
import os
import threading
from collections.abc import Callable
from contextlib import ExitStack, suppress
from contextvars import ContextVar
from functools import wraps
from typing import Any, cast
lazy import fcntl

import numba
from llvmlite import ir
from numba.core import event, types
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.extending import intrinsic, overload

from grouper.caches import spare_cache

OPTIONS = frozendict(error_model="numpy", no_cfunc_wrapper=True)
# Called when the first run after installing starts to compile, so that other cores can help.
on_first_run: ContextVar[Callable[[], None] | None] = ContextVar("on_first_run", default=None)


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile `function` on first use, and keep the machine code on disk where a folder is writable.

    Processes take turns, so that one compiles and the others load its work. Another kernel links to a copy
    without a way in from Python, which is quicker to compile.
    """
    compiled = numba.njit(nogil=True, **OPTIONS)(function)
    _enable_caching(compiled)

    @wraps(function)
    def call(*args: Any) -> Any:
        if not compiled.overloads:
            signature = tuple(map(numba.typeof, args))
            with ExitStack() as held:
                if compiled.stats.cache_path:
                    _lock(function.__code__.co_filename, held, wait=True)
                # On a full disk the code is compiled, and only not kept.
                with suppress(OSError):
                    compiled.compile(signature)
        return compiled(*args)

    overload(call, jit_options=dict(OPTIONS), strict=False)(wraps(function)(lambda *_: function))
    return cast(F, call)


class _QuickCache(FunctionCache):
    """numba's own sets up the whole compiler before it loads, which takes longer than all the loading."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


def _enable_caching(compiled: Any) -> None:
    """numba keeps machine code beside the source, or else in the user's home. A container may allow neither."""
    try:
        compiled._cache = _QuickCache(compiled.py_func)
    except RuntimeError:
        if spare := spare_cache():
            numba.config.CACHE_DIR = str(spare / "numba")
            with suppress(RuntimeError):
                compiled._cache = _QuickCache(compiled.py_func)


def _lock(path: str, held: ExitStack, wait: bool) -> bool:
    """Lock a file until `held` closes, where the system can. False if another process has it."""
    if os.name == "posix":
        try:
            held.callback(os.close, file := os.open(path, os.O_RDONLY))
            fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        except OSError as error:
            return not isinstance(error, BlockingIOError)
    return True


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


class _FirstRun(event.Listener):
    """Explains the pause on the first run after installing, and shortens it. One of a batch's workers does so."""

    held: ExitStack | None = None

    def on_start(self, started: Any) -> None:
        dispatcher = started.data["dispatcher"]
        if self.held is None and dispatcher.py_func.__module__.startswith("grouper."):
            self.held = ExitStack()
            # A process that lives on, such as a notebook, must not speak for later ones.
            release = threading.Timer(30, self.held.close)
            release.daemon = True
            release.start()
            if _lock(numba.config.CACHE_DIR or __file__, self.held, wait=False):
                # This logger's messages are not held back until the input is done.
                logging.getLogger("grouper.jit").info("compiling for this machine; later runs skip this")
                if dispatcher.stats.cache_path and (call_for_help := on_first_run.get()):
                    call_for_help()

    def on_end(self, _: Any) -> None:
        """Nothing to add."""


event.register("numba:compile", _FirstRun())
