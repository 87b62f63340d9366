"""Results shared by all visitors: equal requests make one computation, and the least recently used are dropped."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import TypeVar

Result = TypeVar("Result")


@lru_cache(maxsize=64)
def shared(function: Callable[..., Result], *arguments: Hashable) -> Result:
    """`function(*arguments)`. Pass a module-level function, and never change what it returns."""
    return function(*arguments)
