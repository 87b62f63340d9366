"""A kernel over the pieces of a Dask array: on this machine's cores, or on the active cluster."""

import operator
import sys
import threading
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import count
from typing import Any, NamedTuple

import dask.array as da

from koopscope.parallel import parallel_map, worker_count
from koopscope.progress import report

WORKING_BYTES = 2**29  # for the pieces that this machine holds at once
COPIES = 4  # of a piece: its chunks as stored and unpacked, their concatenation, and the cells that are analysed


class Job(NamedTuple):
    piece: da.Array
    detail: Any  # whatever the kernel needs to know of this piece alone


Kernel = Callable[[Any, Any], Any]  # a piece's values and its detail → a result


def active_client() -> Any:
    """The default client is the same in every thread. There can be none until `distributed` is imported."""
    try:
        return sys.modules["distributed"].default_client()
    except (KeyError, AttributeError, ValueError):
        return None


def total(task: str, kernel: Kernel, jobs: Sequence[Job], combine: Callable[[Any, Any], Any] = operator.add) -> Any:
    """The results combined in a fixed order, so that a second run gives the same digits."""
    if client := active_client():
        from koopscope.large import cluster

        return cluster.total(client, task, kernel, jobs, combine)
    run, workers = _runner(task, kernel, jobs), _workers(jobs)
    if len(jobs) == 1:  # the kernel may then use the cores itself
        return run(jobs[0])
    return reduce(combine, parallel_map(lambda first: reduce(combine, map(run, jobs[first::workers])), range(workers)))


def each(task: str, kernel: Kernel, jobs: Sequence[Job], receive: Callable[[int, Any], None]) -> None:
    """Hand each job's number and result to `receive`, in any order but one at a time."""
    if client := active_client():
        from koopscope.large import cluster

        return cluster.each(client, task, kernel, jobs, receive)
    run, workers = _runner(task, kernel, jobs), _workers(jobs)
    turn = threading.Lock()

    def share(first: int) -> None:
        for number in range(first, len(jobs), workers):
            result = run(jobs[number])
            with turn:
                receive(number, result)

    parallel_map(share, range(workers))
    return None


def _runner(task: str, kernel: Kernel, jobs: Sequence[Job]) -> Callable[[Job], Any]:
    """Each piece is read by the thread that uses it, so no more are held than there are threads."""
    finished = count(1)
    report(task, 0, len(jobs))

    def run(job: Job) -> Any:
        result = kernel(job.piece.compute(scheduler="synchronous"), job.detail)
        report(task, next(finished), len(jobs))
        return result

    return run


def _workers(jobs: Sequence[Job]) -> int:
    largest = int(max((job.piece.nbytes for job in jobs), default=0))
    return max(min(worker_count(), len(jobs), WORKING_BYTES // (COPIES * largest + 1)), 1)
