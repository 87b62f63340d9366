"""The time step that a series' own time stamps imply."""

from typing import NamedTuple

import numpy as np
import xarray as xr

from koopscope.data.units import SECONDS, clock_unit
from koopscope.errors import DataError

CALENDAR_UNITS = ("month", "year")
BLOCK, SAMPLE = 2**15, 5_000
STEADY = 0.02  # of a step: stamps this close to a regular grid are taken to lie on it
JITTER = 0.2  # of a step; rounding in printed time stamps stays well below it


class Clock(NamedTuple):
    dt: float
    unit: str
    ticks: np.ndarray  # each row's time, in whole steps from the first
    stamps: np.ndarray  # as dates or numbers


def times_of(series: xr.DataArray) -> xr.Variable | None:
    """The coordinate along the first dimension. Unlike `series["time"]`, this builds nothing."""
    return series.coords.variables.get(series.dims[0])


def read_clock(times: xr.Variable | None) -> Clock | None:
    """The clock of sorted times, or None where there are no time stamps."""
    if times is None or len(times) < 2 or times.dtype.kind in "US":
        return None
    elapsed, unit = elapsed_time(times)
    stamps = times.values
    if stamps.dtype == object:  # a model's calendar, whose days NumPy's dates cannot hold
        stamps = month_starts(stamps) if unit in CALENDAR_UNITS else elapsed
    if step := steady_step(elapsed):
        del elapsed
        return Clock(step, unit, counted(len(times)), stamps)
    gaps = np.diff(elapsed)
    if not np.all(gaps > 0):
        stamp = times.values[1:][~(gaps > 0)][0]
        raise DataError(f"The time {stamp} is repeated or missing. Keep one row for each time.")
    steps = gaps / usual_gap(gaps)
    whole = np.rint(steps).clip(min=1)
    # A long gap only splits the record, so it need not be a whole number of steps.
    uneven = (np.abs(steps - whole) > JITTER) & (steps < 4)
    if uneven.any():
        stamp = times.values[1:][uneven][0]
        raise DataError(f"The time steps are uneven, first at {stamp}. ks.read resamples such a series.")
    ticks = np.r_[0, np.cumsum(whole.clip(max=2**31))].astype(int)
    return Clock(float(gaps[whole == 1].mean()), unit, ticks, stamps)


def counted(rows: int) -> np.ndarray:
    """The ticks of a series without gaps, in half the usual memory where they fit."""
    return np.arange(rows, dtype=np.int32 if rows < 2**31 else int)


def steady_step(elapsed: np.ndarray) -> float | None:
    """The step of a series with neither gaps nor jitter: the usual case, and the quickest to confirm."""
    step = float(elapsed[-1] - elapsed[0]) / (len(elapsed) - 1)
    blocks = (np.diff(elapsed[start : start + BLOCK + 1]) for start in range(0, len(elapsed) - 1, BLOCK))
    is_steady = 0 < step < np.inf and all(step - gaps.min() < STEADY * step > gaps.max() - step for gaps in blocks)
    return step if is_steady else None


def usual_gap(gaps: np.ndarray) -> float:
    """The lower median, so that it is one of the gaps."""
    return float(np.quantile(gaps, 0.5, method="lower"))


def month_starts(dates: np.ndarray | xr.DataArray) -> np.ndarray:
    return _months(np.asarray(dates)).astype("datetime64[M]").astype("datetime64[s]")


def _months(dates: np.ndarray) -> np.ndarray:
    """Since January 1970, in any calendar."""
    if dates.dtype == object:
        return np.array([12 * (date.year - 1970) + date.month - 1 for date in dates])
    return dates.astype("datetime64[M]").astype(int)


def elapsed_time(stamps: xr.Variable) -> tuple[np.ndarray, str]:
    """Sorted time stamps as numbers, in the unit that suits their step."""
    if stamps.dtype.kind in "iuf":
        return stamps.values.astype(float, copy=False), str(stamps.attrs.get("units", ""))
    since = stamps.values
    if since.dtype == object:
        since = (since - since[0]).astype("timedelta64[us]")
    sampled = (
        np.random.default_rng(0).integers(len(since) - 1, size=SAMPLE)
        if len(since) > SAMPLE
        else np.arange(len(since) - 1)
    )
    typical = usual_gap((since[sampled + 1] - since[sampled]) / np.timedelta64(1, "s"))
    if stamps.dtype.kind != "m" and typical >= 28 * SECONDS["day"]:
        months = _months(stamps.values).astype(float)
        if np.all(
            np.abs(np.diff(since) / np.timedelta64(1, "D") - 30.44 * np.diff(months)) < 4 + 0.5 * np.diff(months)
        ):
            return (months / 12, "year") if np.all(np.diff(months) % 12 == 0) else (months, "month")
    unit = clock_unit(typical)
    elapsed, length = np.empty(len(since)), np.timedelta64(int(SECONDS[unit]), "s")
    for start in range(0, len(since), BLOCK):  # the stamps of a lazy record may be most of its memory
        elapsed[start : start + BLOCK] = (since[start : start + BLOCK] - since[0]) / length
    return elapsed, unit
