"""Units of time: their lengths, and the ways in which they are spelt."""

import re
from datetime import timedelta
from numbers import Real
from typing import Any

import numpy as np

from koopscope.errors import DataError

SECONDS = {"ns": 1e-9, "µs": 1e-6, "ms": 1e-3, "s": 1, "minute": 60, "hour": 3_600, "day": 86_400, "week": 604_800}
SECONDS |= {"month": 2_629_746, "year": 31_556_952}  # Gregorian means
SPELLINGS = {"us": "µs", "μs": "µs", "millisecond": "ms", "second": "s", "sec": "s", "min": "minute", "h": "hour"}
SPELLINGS |= {"hr": "hour", "d": "day", "yr": "year"}


def plain_unit(unit: str) -> str:
    """ "Seconds" is "s". An unknown unit is left as it is."""
    for spelling in (unit.lower(), unit.lower().removesuffix("s")):
        if spelling in SECONDS or spelling in SPELLINGS:
            return SPELLINGS.get(spelling, spelling)
    return unit


def clock_unit(seconds: float) -> str:
    """The unit that suits a step of this length."""
    return next((unit for unit in ("day", "hour", "minute") if seconds >= 0.9 * SECONDS[unit]), "s")


def converted(length: float, unit: str, wanted: str) -> float:
    if (wanted := plain_unit(wanted)) not in SECONDS:
        raise DataError(f"{wanted!r} is not a unit of time. Choose from: {', '.join(SECONDS)}.")
    return length * (SECONDS[unit] / SECONDS[wanted])


def checked_step(dt: Any) -> tuple[float, str]:
    """A number, which has no unit; or a duration, as a timedelta or as words such as "6h" and "1 month"."""
    step, unit = dt, ""
    if isinstance(dt, np.timedelta64) and (code := np.datetime_data(dt.dtype)[0]) in ("M", "Y"):
        step, unit = dt / np.timedelta64(1, code), "month" if code == "M" else "year"  # type: ignore[call-overload]
    elif isinstance(dt, timedelta | np.timedelta64):
        seconds = dt / np.timedelta64(1, "s")
        step, unit = seconds / SECONDS[clock_unit(seconds)], clock_unit(seconds)
    # To pandas, "MS" is a month and not a millisecond.
    elif isinstance(dt, str) and (found := re.fullmatch(r"(\d*\.?\d+)? ?(?!MS)(\D+)", dt.strip())):
        step, unit = float(found[1] or 1), plain_unit(found[2])
    if not (isinstance(step, Real) and 0 < float(step) < np.inf and unit in ("", *SECONDS)):
        raise DataError(
            f"The time step must be a positive number, or a duration such as '6h' or '1 month', not {dt!r}."
        )
    return float(step), unit
