"""Where tasks run: here, in other processes, or on a Dask cluster. Each gives a way to wait for an outcome."""

import logging
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import Any
lazy import multiprocessing
lazy from multiprocessing import resource_tracker

lazy import distributed

from grouper.errors import GrouperError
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
    lock = threading.Lock()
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

    threads = ThreadPoolExecutor(count)
    try:
        yield lambda task: threads.submit(run, task).result
    finally:
        with lock:
            closed = True
        threads.shutdown(wait=False, cancel_futures=True)
        for process in started:
            process.kill()
        for process in started:
            process.join()


def _serve(line: Any) -> None:
    """Work until the line closes."""
    log_to_stderr()
    with suppress(EOFError, ConnectionError):
        while True:
            line.send(work(line.recv()))


@contextmanager
def cluster(address: str) -> Iterator[Submit]:
    """The workers of a Dask scheduler. They must see the same files at the same paths."""
    try:
        dask: Any = distributed
    except ImportError:
        raise GrouperError(
            "--scheduler needs Dask; install grouper with its extra, as in pip install '.[dask]'"
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = dask.Client(address, timeout=5, set_as_default=False)
    except OSError, ValueError, TypeError:
        raise GrouperError(f"{address}: no Dask scheduler answers there") from None

    def submit(task: Task) -> Wait:
        try:
            future = client.submit(work, task, pure=False)
        except RuntimeError:
            raise GrouperError(f"{address}: the scheduler has gone; run this again to finish") from None

        def wait() -> Outcome:
            try:
                outcome: Outcome = future.result()
            except dask.KilledWorker:
                return Outcome("failed", KILLED)
            except Exception as error:  # Dask raises many types when a cluster goes away or cannot load a task.
                cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
                raise GrouperError(f"{address}: the cluster failed ({cause}); run this again to finish") from None
            return outcome

        return wait

    with client:
        if not client.nthreads():
            logging.getLogger("grouper").info("waiting for a worker to join %s", address)
        yield submit
