"""The error that users are meant to read."""

import math
from typing import Any

import numpy as np


class DataError(ValueError):
    """Input that cannot be used. The message names the cause and the fix."""


def is_number(value: Any, kinds: str = "iuf") -> bool:
    """Whether it is one number, of any of these NumPy kinds. An array with no dimensions counts."""
    is_single = np.isscalar(value) or getattr(value, "ndim", None) == 0
    return isinstance(value, int) or (is_single and np.asarray(value).dtype.kind in kinds)


def require_number(name: str, value: Any, low: float, high: float = math.inf, *, whole: bool = False) -> None:
    """Raise unless `value` is a number from `low` to `high`."""
    if not (is_number(value, "iu" if whole else "iuf") and low <= float(value) <= high):
        span = f"from {low:,} to {high:,}" if high < math.inf else f"of at least {low:,}"
        raise DataError(f"{name} must be a {'whole ' * whole}number {span}, not {value!r}.")
