"""Where a forecast starts, and the times that it reaches."""

import numpy as np
import pandas as pd
import xarray as xr

from koopscope.data import Snapshots
from koopscope.data.clock import read_clock
from koopscope.data.units import SECONDS, plain_unit
from koopscope.errors import DataError

Start = int | str | np.datetime64 | None

# Of a date, by the longest unit of which the step is a whole number.
SPELLINGS = {"year": "%Y", "month": "%B %Y", "day": "%Y-%m-%d", "minute": "%Y-%m-%d %H:%M", "s": "%Y-%m-%d %H:%M:%S"}


def row_of(data: Snapshots, start: Start) -> int:
    """The last row seen: a row number (negative from the end), or the last row up to the end of a date."""
    count = len(data.states)
    if start is None:
        return count - 1
    if isinstance(start, int | np.integer):
        if not -count <= start < count:
            raise DataError(f"The data has {count:,} rows, so it cannot start at row {start:,}. Choose one of them.")
        return int(start) % count
    if data.timeline.dtype.kind != "M":
        raise DataError(f"This data has no dates, so give the start as a row number, not {start!r}.")
    try:
        period = pd.Period(str(start))
        rows = np.flatnonzero(data.timeline <= period.end_time)
    except (ValueError, AttributeError) as error:
        raise DataError(f"{start!r} is not a date. Write the start like '2012-05', or as a row number.") from error
    if len(rows) == 0 or period.start_time > data.timeline.max():
        raise DataError(f"The record runs from {label(data, 0)} to {label(data, -1)}. Start inside it.")
    return int(rows[-1])


def times_after(data: Snapshots, row: int, leads: np.ndarray) -> np.ndarray:
    """The time stamps `leads` steps after a row, whether or not the record reaches them."""
    now = data.times_at(np.array([row % len(data.states)]))[0]
    if now.dtype.kind not in "Mm":
        return now + leads * data.dt
    seconds = _seconds(data)
    if now.dtype.kind == "M" and _is_whole(seconds, "month"):
        first, months = pd.Timestamp(now), round(seconds / SECONDS["month"])
        return np.array([(first + pd.DateOffset(months=months * int(lead))).to_datetime64() for lead in leads])
    return now + (leads * seconds * 1e6).round().astype("timedelta64[us]")


def _seconds(data: Snapshots) -> float:
    """In a step, rounded so that seven steps of 0.142857142857 weeks end at midnight."""
    return float(f"{data.dt * SECONDS.get(plain_unit(data.time_unit), 1):.10g}")


def _is_whole(seconds: float, unit: str) -> bool:
    count = seconds / SECONDS[unit]
    return count > 0.5 and abs(count - round(count)) < 1e-3


def label(data: Snapshots, row: int, lead: int = 0) -> str:
    """'May 2012', '2012-05-03' or 't = 4.5', as fine as the step needs."""
    time = times_after(data, row, np.array([lead]))[0]
    if time.dtype.kind != "M":
        return str(pd.Timedelta(time)) if time.dtype.kind == "m" else f"t = {time:.8g}"
    spellings = (spelling for unit, spelling in SPELLINGS.items() if _is_whole(_seconds(data), unit))
    return pd.Timestamp(time).strftime(next(spellings, "%Y-%m-%d %H:%M:%S.%f"))


def ticks_of(data: Snapshots, rows: slice, ages: np.ndarray) -> np.ndarray:
    """Each row's time in steps. Stretches between gaps share one clock; separate trials each start again."""
    if data.trajectories == 1 or data.times is None or not np.all(data.times[rows][1:] > data.times[rows][:-1]):
        return ages
    clock = read_clock(xr.Variable("time", data.times[rows]))
    return clock.ticks if clock else ages
