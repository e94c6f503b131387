"""Ctrl-C and SIGTERM end a command at once, with one line and exit status 130.

They raise no exception. Compiled libraries that call back into Python would swallow it, or turn it into an error of
their own. Results appear only when they are complete, so there is little to tidy, and that is registered here.
"""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

SIGNALS = (signal.SIGINT, signal.SIGTERM)
STATUS = 130
STDERR = 2
# Takes away a progress bar, and the terminal's own "^C".
CLEAR_LINE = b"\r\x1b[K"

_tidiers: list[Callable[[], object]] = []


@contextmanager
def on_stop(tidy: Callable[[], object]) -> Iterator[None]:
    """Call `tidy` if the command is stopped in this block. Inner blocks come first."""
    _tidiers.append(tidy)
    try:
        yield
    finally:
        _tidiers.remove(tidy)


def stop_on_signals() -> Callable[[], None]:
    """Stop at a signal from now on, unless it is ignored, as in a shell's background job. Returns what undoes this."""
    before = {}
    if threading.current_thread() is threading.main_thread():
        for number in SIGNALS:
            if signal.getsignal(number) != signal.SIG_IGN:
                before[number] = signal.signal(number, _stop)

    def undo() -> None:
        for number, handler in before.items():
            signal.signal(number, handler)

    return undo


def _stop(*_: object) -> None:
    try:
        for number in SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        for tidy in reversed(_tidiers):
            with suppress(OSError):
                tidy()
        start = CLEAR_LINE if os.isatty(STDERR) else b""
        os.write(STDERR, start + b"grouper: interrupted; run this again to finish\n")
    finally:
        os._exit(STATUS)
