"""The time step, from what was given for it and from the series' own clocks."""

import math
import re
from datetime import timedelta
from numbers import Real
from typing import Any

import numpy as np
import xarray as xr

from koopscope.data.clock import Clock
from koopscope.data.units import SECONDS, clock_unit, converted, plain_unit
from koopscope.errors import DataError

SAME_STEP = 1e-3  # steps that differ by less than this share


def chosen_step(dt: Any, wanted: Any, clocks: list[Clock | None], times: xr.Variable | None) -> tuple[float, str, bool]:
    """The step, its unit, and whether the time stamps agree with it. A duration is converted to the `wanted` unit."""
    if not isinstance(wanted, str | None):
        raise DataError(f"The time unit must be a word, such as 's' or 'day', not {wanted!r}.")
    step, unit = (1.0, "") if dt is None else _parsed(dt)
    steps = [clock.dt for clock in clocks if clock]
    if dt is None and steps and max(steps) > (1 + SAME_STEP) * min(steps):
        raise DataError(f"The series have time steps from {min(steps):g} to {max(steps):g}. Resample to one.")
    clock = clocks[0] if all(clocks) else None
    is_dated = times is not None and times.dtype.kind in "MOm"
    if clock and dt is None:
        step, unit = clock.dt, clock.unit * is_dated
    shown = converted(step, unit, wanted) if unit and wanted else step
    if clock and math.isclose(
        converted(step, unit, clock.unit) if unit and is_dated else shown, clock.dt, rel_tol=SAME_STEP
    ):
        return shown, wanted or unit or clock.unit or _nameless(shown), True
    return shown, wanted or unit or _nameless(shown), False


def _nameless(step: float) -> str:
    return "step" if step == 1 else "time unit"


def _parsed(dt: Any) -> tuple[float, str]:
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
