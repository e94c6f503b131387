"""Where tasks run: here, or in other processes. Each gives a way to wait for an outcome."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any
lazy import multiprocessing
lazy from multiprocessing import resource_tracker

from grouper.pipeline.batch.stopping import on_stop
from grouper.pipeline.batch.task import Outcome, Task, log_to_stderr, work

type Wait = Callable[[], Outcome]
type Submit = Callable[[Task], Wait]
KILLED = "its worker was killed each time, perhaps for lack of memory"


def cores() -> int:
    """How many processors this process may use."""
    return os.process_cpu_count() or 1


@contextmanager
def here() -> Iterator[Submit]:
    """This process."""

    def submit(task: Task) -> Wait:
        outcome = work(task)
        return lambda: outcome

    yield submit


@contextmanager
def processes(count: int) -> Iterator[Submit]:
    """Up to `count` others. Each has a thread of its own here, so a death costs only the task that it had."""
    context = multiprocessing.get_context("spawn")
    own = threading.local()
    lock = threading.RLock()
    started: list[Any] = []
    closed = False

    def start() -> Any:
        ours, theirs = context.Pipe()
        with lock, theirs:
            if closed:
                raise EOFError
            if os.name == "posix":
                # Workers inherit the mask, so Ctrl-C is for this process alone. Starting the tracker clears it.
                resource_tracker.ensure_running()
                signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            process = context.Process(target=_serve, args=(theirs,), daemon=True)
            process.start()
            started.append(process)
        return ours

    def run(task: Task) -> Outcome:
        for _ in range(2):
            try:
                own.line = getattr(own, "line", None) or start()
                own.line.send(task)
                outcome: Outcome = own.line.recv()
                return outcome
            except EOFError, ConnectionError:
                own.line = None
        return Outcome("failed", KILLED)

    def kill() -> None:
        nonlocal closed
        with lock:
            closed = True
        for process in started:
            process.kill()
        for process in started:
            process.join()

    threads = ThreadPoolExecutor(count)
    try:
        with on_stop(kill):
            yield lambda task: threads.submit(run, task).result
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        kill()


def _serve(line: Any) -> None:
    """Work until the line closes."""
    log_to_stderr()
    with suppress(EOFError, ConnectionError):
        while True:
            line.send(work(line.recv()))
