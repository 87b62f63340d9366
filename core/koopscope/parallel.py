"""Independent pieces of work on all cores, each with a single-threaded BLAS.

On matrices of a few hundred rows this beats a threaded BLAS by a wide margin.
"""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from typing import TypeVar

import scipy.linalg  # noqa: F401  (loads SciPy's own BLAS, so that the controller finds it)
from threadpoolctl import ThreadpoolController

from koopscope.progress import checkpoint

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST_WORKERS = 8

_inside_worker: ContextVar[bool] = ContextVar("inside_worker", default=False)
_controller = cache(ThreadpoolController)
_lock = threading.Lock()
_limit = ExitStack()
_holders = 0


def worker_count() -> int:
    """How many pieces `parallel_map` runs at once from here: nested calls run serially."""
    from dask.system import CPU_COUNT  # of the cores that a container or a batch job allows

    return 1 if _inside_worker.get() else min(CPU_COUNT, MOST_WORKERS)


@contextmanager
def single_threaded_blas() -> Iterator[None]:
    """The limit is process-wide, so it is lifted only when the last of overlapping holders leaves."""
    global _holders
    with _lock:
        if _holders == 0:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
        _holders += 1
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if _holders == 0:
                _limit.close()


def serially(function: Callable[[], Result]) -> Result:
    """`function` on one core, as in a cluster's worker, whose other cores have tasks of their own."""

    def run() -> Result:
        _inside_worker.set(True)
        return function()

    with single_threaded_blas():
        return copy_context().run(run)


def cluster(address: str, timeout: float = 3) -> AbstractContextManager:
    """Within this context, every thread sends its work on lazy data to the Dask scheduler at `address`.

    It is a DataError if no scheduler answers within `timeout` seconds, or if it then has no worker.
    """
    from koopscope.large.cluster import connected

    return connected(address, timeout)


def parallel_map(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`function` of each item, in order. It gains only where `function` releases the GIL."""

    def run(item: Item) -> Result:
        _inside_worker.set(True)
        checkpoint()
        return function(item)

    workers = worker_count()
    with single_threaded_blas():
        if workers == 1:
            return [copy_context().run(run, item) for item in items]
        pool = ThreadPoolExecutor(workers)
        try:
            futures = [pool.submit(copy_context().run, run, item) for item in items]
            return [future.result() for future in futures]
        finally:
            pool.shutdown(cancel_futures=True)
