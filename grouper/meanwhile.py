"""Slow imports done on a second core, while the first works on arrays."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from importlib import import_module

# The modules that later steps will need.
wanted: ContextVar[tuple[str, ...]] = ContextVar("wanted", default=())
# Seconds after which a thread must hand over the interpreter. The usual 5 ms would be lost after every array operation.
TURN = 2e-5


@contextmanager
def importing_ahead() -> Iterator[None]:
    """Import the `wanted` modules during this block. It must import nothing itself: circular imports would race."""
    missing = [name for name in wanted.get() if name not in sys.modules]
    if not missing or os.process_cpu_count() == 1:
        yield
        return
    usual = sys.getswitchinterval()
    sys.setswitchinterval(TURN)
    thread = threading.Thread(target=_import, args=(missing,))
    thread.start()
    try:
        yield
    finally:
        thread.join()
        sys.setswitchinterval(usual)


def _import(names: list[str]) -> None:
    # The step that needs a broken module says so itself.
    with suppress(Exception):
        for name in names:
            import_module(name)
