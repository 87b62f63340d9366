"""Jobs on a `dask.distributed` cluster. Nothing is scattered, so whatever a lost worker held is computed again."""

import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager
from typing import Any

import cloudpickle
import numpy as np
from dask import delayed
from distributed import Client, Future, KilledWorker

from koopscope.errors import DataError
from koopscope.large.running import Job, Kernel
from koopscope.parallel import serially
from koopscope.progress import checkpoint, report

PAUSES = 0.002, 0.05  # seconds between looks at the futures: short at first, and then long enough to cost nothing


class _Client(Client):
    def start(self, **options: Any) -> None:
        """One that fails to connect would otherwise be closed as Python exits, with a wait and a traceback."""
        try:
            super().start(**options)
        except BaseException:
            self.close()
            raise


@contextmanager
def connected(address: str, timeout: float) -> Iterator[Client]:
    try:
        client = _Client(address, timeout=timeout)
    except (OSError, ValueError, RuntimeError) as error:
        raise DataError(
            f"No Dask scheduler answers at {address}. Check the address, such as tcp://host:8786, and that "
            "`dask scheduler` is running there; or leave it out, to work on this machine."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout)
        except TimeoutError as error:
            raise DataError(f"The scheduler at {address} has no workers. Start one: dask worker {address}") from error
        yield client


def total(client: Client, task: str, kernel: Kernel, jobs: Sequence[Job], combine: Callable[[Any, Any], Any]) -> Any:
    """Results are combined in pairs on the workers, and only the last comes back."""
    with _submitted(client, kernel, jobs) as pending:
        level = list(pending.values())
        while len(level) > 1:
            paired = zip(level[::2], level[1::2], strict=False)
            level = [client.submit(combine, *pair, priority=1) for pair in paired] + level[len(level) // 2 * 2 :]
        pending[last := len(jobs) - 1] = level.pop()  # the total stands in for the last job
        return next(future.result() for number, future in _finishing(task, pending) if number == last)


def each(client: Client, task: str, kernel: Kernel, jobs: Sequence[Job], receive: Callable[[int, Any], None]) -> None:
    with _submitted(client, kernel, jobs) as pending:
        for number, future in _finishing(task, pending):
            receive(number, future.result())


@contextmanager
def _submitted(client: Client, kernel: Kernel, jobs: Sequence[Job]) -> Iterator[dict[int, Future]]:
    """The kernel travels once, as a task of its own. As bytes, it and the details are not searched by Dask."""
    shared = delayed(pickle.loads)(cloudpickle.dumps(kernel))
    pending: dict[int, Future] = {}
    tasks = [delayed(_apply)(shared, job.piece, cloudpickle.dumps(job.detail)) for job in jobs]
    try:
        pending.update(enumerate(client.compute(tasks)))
        yield pending
    except KilledWorker as error:
        raise DataError("Several workers died on one piece. Give them more memory, or use smaller chunks.") from error
    except ImportError as error:
        raise DataError(f"A worker lacks a library ({error}). Install the same Koopscope on each.") from error
    except CancelledError as error:
        raise DataError("The connection to the Dask scheduler was lost. Connect again, and start over.") from error
    finally:
        for future in pending.values():  # which stops their tasks, unless another fit wants them too
            future.release()


def _finishing(task: str, pending: dict[int, Future]) -> Iterator[tuple[int, Future]]:
    """Each future is dropped once it has been seen, so that the cluster may forget its result."""
    jobs, (pause, longest) = len(pending), PAUSES
    report(task, 0, jobs)
    while pending:
        checkpoint()
        time.sleep(pause := min(1.2 * pause, longest))
        for number in [number for number, future in pending.items() if future.done()]:
            future = pending.pop(number)
            if future.status != "finished":
                future.result()  # raises what went wrong
            report(task, jobs - len(pending), jobs)
            yield number, future


def _apply(kernel: Kernel, values: np.ndarray, detail: bytes) -> Any:
    return serially(lambda: kernel(values, pickle.loads(detail)))
