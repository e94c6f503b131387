"""Tasks on a Dask cluster."""

import logging
import pickle
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

lazy import distributed

from grouper.errors import GrouperError
from grouper.pipeline.batch.task import Outcome, Task, work
from grouper.pipeline.batch.workers import KILLED, Submit, Wait

# Seconds: between looks at the cluster, and until one that has lost every worker is given up.
GLANCE = 1
PATIENCE = 20


@contextmanager
def cluster(address: str) -> Iterator[Submit]:
    """The workers of a Dask scheduler. They must see the same files at the same paths."""
    try:
        dask: Any = distributed
    except ImportError:
        advice = "install grouper with its extra, as in pip install '.[dask]'"
        raise GrouperError(f"--scheduler needs Dask; {advice}") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        client = dask.Client(address, timeout=5, set_as_default=False)
    except OSError, ValueError, TypeError:
        raise GrouperError(f"{address}: no Dask scheduler answers there") from None
    with client:
        yield _Cluster(client, address).submit


class _Parcel:
    """A task that is done by being unpickled.

    A scheduler unpickles what it is sent. It is sent this as bytes, so that only its workers need grouper.
    """

    def __init__(self, task: Task) -> None:
        self._task = task

    def __reduce__(self) -> tuple[Any, ...]:
        return _work_as_plain_data, (self._task,)


def _work_as_plain_data(task: Task) -> dict[str, Any]:
    return vars(work(task))


class _Cluster:
    """Sends tasks, and waits for them for as long as there is a worker. For the first worker it waits without end."""

    def __init__(self, client: Any, address: str) -> None:
        self._client = client
        self._address = address
        self._worker_seen: float | None = None
        self._look_for_workers()
        if self._worker_seen is None:
            logging.getLogger("grouper").info("waiting for a worker to join %s", address)

    def submit(self, task: Task) -> Wait:
        try:
            future = self._client.submit(pickle.loads, pickle.dumps(_Parcel(task)), pure=False)
        except RuntimeError:
            raise self._trouble("the scheduler has gone") from None
        return partial(self._wait, future)

    def _wait(self, future: Any) -> Outcome:
        try:
            return self._outcome(future)
        except distributed.KilledWorker:
            return Outcome("failed", KILLED)
        except GrouperError:
            raise
        except Exception as error:  # Dask raises many types when a cluster goes away or cannot load a task.
            cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
            raise self._trouble(f"the cluster failed ({cause})") from None

    def _outcome(self, future: Any) -> Outcome:
        while True:
            try:
                outcome = Outcome(**future.result(timeout=GLANCE))
            except TimeoutError:
                self._look_for_workers()
            else:
                self._worker_seen = time.monotonic()
                return outcome

    def _look_for_workers(self) -> None:
        now = time.monotonic()
        if self._client.nthreads():
            self._worker_seen = now
        elif self._worker_seen is not None and now - self._worker_seen > PATIENCE:
            raise self._trouble(f"every worker has gone, and none has joined for {PATIENCE} s")

    def _trouble(self, cause: str) -> GrouperError:
        return GrouperError(f"{self._address}: {cause}; run this again to finish")
