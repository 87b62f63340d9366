"""A bounded pool of turns to compute, shared fairly among visitors."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from koopscope.parallel import worker_count

LOW_PRIORITY = 10
QUANTUM = 0.1  # seconds, after which a run gives way to one that has had less


class Superseded(Exception):
    """Raised inside work that a newer request has replaced."""


class Run:
    def __init__(self, visitor: object) -> None:
        self.visitor, self.stopped = visitor, threading.Event()
        self.served, self.is_resting = 0.0, False


class Turns:
    """The run that has had the least time goes first, and no visitor ever holds every turn.

    A run gives way only at its checkpoints, so there are more turns than cores.
    """

    def __init__(self, count: int) -> None:
        self.count = count
        self._since: dict[Run, float] = {}
        self._waiting: dict[Run, None] = {}
        self._changed = threading.Condition()

    def take(self, run: Run) -> None:
        """Return once it is this run's turn. Any of its threads may call this, as often as it likes."""
        with self._changed:
            if run in self._since and self._waiting and time.monotonic() - self._since[run] > QUANTUM:
                self._charge(run)
            while not (run in self._since or run.is_resting or run.stopped.is_set()):
                self._waiting[run] = None
                self._admit()
                if run not in self._since:
                    self._changed.wait(0.2)
            self._waiting.pop(run, None)
        if run.stopped.is_set():
            raise Superseded

    def leave(self, run: Run) -> None:
        with self._changed:
            self._charge(run)
            self._waiting.pop(run, None)
            self._admit()

    def _charge(self, run: Run) -> None:
        if run in self._since:
            run.served += time.monotonic() - self._since.pop(run)

    def _admit(self) -> None:
        for run in sorted(self._waiting, key=lambda run: run.served):
            held = sum(other.visitor is run.visitor for other in self._since)
            if len(self._since) < self.count and held < self.count - 1:
                del self._waiting[run]
                self._since[run] = time.monotonic()
                self._changed.notify_all()


TURNS = Turns(worker_count() + 2)
current_run: ContextVar[Run | None] = ContextVar("run", default=None)


def make_way() -> None:
    """Let everything else on the machine go before this thread. Only Linux gives threads priorities of their own."""
    if sys.platform == "linux":
        thread = threading.get_native_id()
        os.setpriority(os.PRIO_PROCESS, thread, max(os.getpriority(os.PRIO_PROCESS, thread), LOW_PRIORITY))


@contextmanager
def resting() -> Iterator[None]:
    """Give up the turn while waiting for something else."""
    if (run := current_run.get()) is None or run.is_resting:
        yield
        return
    run.is_resting = True
    TURNS.leave(run)
    try:
        yield
    finally:
        run.is_resting = False
    TURNS.take(run)
