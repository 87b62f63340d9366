"""Results shared by all visitors: equal requests make one computation, and the least recently used are dropped."""

import gc
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from types import FunctionType, ModuleType
from typing import Any, NamedTuple, TypeVar

import numpy as np

from koopscope.progress import checkpoint
from koopscope_dashboard.work.turns import resting

Result = TypeVar("Result")

MOST_BYTES = 2**30
MOST_ENTRIES = 300
MOST_PARTS_WEIGHED = 20_000


class _Entry(NamedTuple):
    value: Any
    arrays: dict[int, int]  # bytes by identity, since entries share their data


_entries: OrderedDict[Hashable, _Entry] = OrderedDict()
_under_way: dict[Hashable, threading.Event] = {}
_lock = threading.Lock()


def shared(function: Callable[..., Result], *arguments: Hashable) -> Result:
    """`function(*arguments)`. Pass a module-level function, and never change what it returns."""
    key = (function, *arguments)
    with alone(key):
        with _lock:
            if key in _entries:
                _entries.move_to_end(key)
                return _entries[key].value
        value = function(*arguments)
        _keep(key, _Entry(value, _arrays_in((arguments, value))))
        return value


def holds(function: Callable[..., Any], *arguments: Hashable) -> bool:
    return (function, *arguments) in _entries


def forget(mentioning: str) -> None:
    """Drop every result whose arguments mention this text, and every other that holds any of their arrays."""
    with _lock:
        named = {key for key in _entries if mentioning in repr(key)}
        arrays = {part for key in named for part in _entries[key].arrays}
        for key in named | {key for key, entry in _entries.items() if not arrays.isdisjoint(entry.arrays)}:
            del _entries[key]


@contextmanager
def alone(key: Hashable) -> Iterator[None]:
    """One at a time for each key. Those who wait give up their turn, and can still be cancelled."""
    mine = threading.Event()
    while (holder := _under_way.setdefault(key, mine)) is not mine:
        with resting():
            while not holder.wait(0.1):
                checkpoint()
    try:
        yield
    finally:
        del _under_way[key]
        mine.set()


def _keep(key: Hashable, entry: _Entry) -> None:
    with _lock:
        _entries[key] = entry
        counted: set[int] = set()
        total = 0.0
        for place, (older, kept) in enumerate(reversed(list(_entries.items()))):
            # One huge result is kept while it is in use, without pushing out everyone else's.
            total += min(sum(size for part, size in kept.arrays.items() if part not in counted), MOST_BYTES / 3)
            counted.update(kept.arrays)
            if total > MOST_BYTES or place >= MOST_ENTRIES:
                del _entries[older]


def _arrays_in(value: object) -> dict[int, int]:
    arrays: dict[int, int] = {}
    seen: set[int] = set()
    parts = [value]
    for part in parts:
        if id(part) in seen or isinstance(part, type | ModuleType) or len(seen) > MOST_PARTS_WEIGHED:
            continue
        seen.add(id(part))
        if isinstance(part, np.ndarray):
            whole = part.base if isinstance(part.base, np.ndarray) else part
            arrays[id(whole)] = whole.nbytes
        else:
            parts.extend(part.__closure__ or () if isinstance(part, FunctionType) else gc.get_referents(part))
    return arrays
