"""Work in a process of its own: it can be stopped at once, yields the cores to others, and may die harmlessly."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import closing
from multiprocessing.connection import Connection
from typing import Any, TypeVar

import cloudpickle

import koopscope as ks
from koopscope.progress import Progress, checkpoint, report, watching
from koopscope_dashboard.work.turns import resting

Result = TypeVar("Result")

_processes: Any = multiprocessing.get_context("forkserver" if sys.platform == "linux" else "spawn")
multiprocessing.set_forkserver_preload([__name__, "koopscope.reading"])


class WorkerDied(Exception):
    pass


class Workers:
    def __init__(self, count: int) -> None:
        self._free = threading.Semaphore(count)

    def run(self, function: Callable[..., Result], *arguments: Any) -> Result:
        """`function(*arguments)`, with its progress, its cancellation and its errors as if it ran here."""
        with resting():
            while not self._free.acquire(timeout=0.1):
                report("Waiting for a free worker", 0, 0)
            try:
                return _supervise(cloudpickle.dumps((function, arguments)))
            finally:
                self._free.release()


def warm_up() -> None:
    """The first worker waits for the libraries to load, and later ones do not."""
    Workers(1).run(int)


def _supervise(request: bytes) -> Any:
    receiver, sender = _processes.Pipe(duplex=False)
    worker = _processes.Process(target=_work, args=(request, sender), daemon=True, name="koopscope-worker")
    with closing(sender):
        worker.start()
    try:
        while True:
            checkpoint()
            if receiver.poll(0.05):
                kind, content = receiver.recv()
                if kind == "result":
                    return content
                if kind == "error":
                    raise content
                report(*content)
    except (EOFError, ConnectionError) as error:
        raise WorkerDied from error
    finally:
        worker.kill()
        worker.join()
        receiver.close()


def _work(request: bytes, sender: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's affair
    if hasattr(os, "nice"):
        os.nice(15)
    lock = threading.Lock()

    def send(kind: str, content: Any) -> None:
        with lock:
            sender.send_bytes(cloudpickle.dumps((kind, content)))

    def watch(progress: Progress | None) -> None:
        if progress:
            send("progress", progress)

    try:
        function, arguments = pickle.loads(request)
        with watching(watch):
            send("result", function(*arguments))
    except ks.DataError as error:
        send("error", error)
    except Exception:
        send("error", RuntimeError(traceback.format_exc()))
