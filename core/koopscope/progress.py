"""Progress reports and cancellation for long computations.

Work calls `report` or `checkpoint` between its steps. A caller who cares installs a watcher with
`watching`, and stops the work by raising from it.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple


class Progress(NamedTuple):
    task: str
    done: float
    total: float


Watcher = Callable[[Progress | None], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Call `watcher`, from any worker thread, with each report; a bare checkpoint passes None."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def shown() -> Iterator[None]:
    """Draw the reports as a bar on standard error, unless they are watched already. A terminal's is then cleared."""
    if _watcher.get():
        yield
        return
    from rich import console, markup, progress

    # By default rich captures standard output while a bar is live, and in a notebook it draws there.
    errors = console.Console(stderr=True, force_jupyter=False)
    bar = progress.Progress(console=errors, transient=errors.is_terminal, redirect_stdout=False, redirect_stderr=False)
    with bar:
        row = bar.add_task("Working", total=None)

        def show(now: Progress | None) -> None:
            if now is not None:
                bar.update(row, description=markup.escape(now.task), completed=now.done, total=now.total)

        with watching(show):
            yield


def report(task: str, done: float, total: float) -> None:
    if watcher := _watcher.get():
        watcher(Progress(task, done, total))


def checkpoint() -> None:
    """Give the watcher a chance to cancel."""
    if watcher := _watcher.get():
        watcher(None)
