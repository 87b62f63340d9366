"""The error that users are meant to read."""

import math
from numbers import Integral, Real


class DataError(ValueError):
    """Input that cannot be used. The message names the cause and the fix."""


def require_number(name: str, value: object, low: float, high: float = math.inf, *, whole: bool = False) -> None:
    """Raise unless `value` is a number from `low` to `high`."""
    if not (isinstance(value, Integral if whole else Real) and low <= float(value) <= high):
        span = f"from {low:,} to {high:,}" if high < math.inf else f"of at least {low:,}"
        raise DataError(f"{name} must be a {'whole ' * whole}number {span}, not {value!r}.")
