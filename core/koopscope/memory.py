"""Refusing work that would not fit in memory, before anything is allocated."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from koopscope.errors import DataError

USABLE_SHARE = 0.7
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")  # psutil sees the host's memory instead


def budget() -> float:
    """Bytes that one computation may take."""
    free = psutil.virtual_memory().available
    with suppress(OSError, ValueError):  # there is no container, or it has no limit
        free = min(free, int(CONTAINER_LIMIT.read_text()) - psutil.Process().memory_info().rss)
    return USABLE_SHARE * max(free, 0)


def require(cost: Callable[[int], float], size: int, noun: str) -> None:
    """Raise unless `cost(size)` bytes fit, naming the largest round size that does."""
    allowed = budget()
    if cost(size) <= allowed:
        return
    fitting = size
    while fitting > 0 and cost(fitting) > allowed:
        fitting = int(0.9 * fitting)
    fitting -= fitting % 10 ** max(len(str(fitting)) - 2, 0)
    advice = f"Up to {fitting:,} {noun} would fit." if fitting else "Free some memory first."
    raise DataError(
        f"{size:,} {noun} need about {cost(size) / 2**30:,.1f} GiB of memory, "
        f"and {allowed / 2**30:,.1f} GiB can be spared. {advice}"
    )
