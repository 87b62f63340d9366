"""The time step that a series' own time stamps imply."""

from typing import NamedTuple

import numpy as np
import xarray as xr

from koopscope.data.units import SECONDS
from koopscope.errors import DataError

CLOCK_UNITS = {unit: int(SECONDS[unit]) for unit in ("day", "hour", "minute", "s")}  # in seconds, longest first
CALENDAR_UNITS = ("month", "year")
BLOCK, SAMPLE = 2**15, 5_000
STEADY = 0.02  # of a step: stamps this close to a regular grid are taken to lie on it
JITTER = 0.2  # of a step; rounding in printed time stamps stays well below it


class Clock(NamedTuple):
    dt: float
    unit: str
    ticks: np.ndarray  # each row's time, in whole steps from the first
    stamps: np.ndarray  # as dates or numbers


def read_clock(series: xr.DataArray) -> Clock | None:
    """The clock of a series sorted by time, or None where it has no time stamps."""
    time = series.dims[0]
    if time not in series.coords or len(series) < 2 or series[time].dtype.kind in "US":
        return None
    elapsed, unit = elapsed_time(series[time])
    stamps = series[time].values
    if stamps.dtype == object:  # a model's calendar, whose days NumPy's dates cannot hold
        stamps = month_starts(series[time]) if unit in CALENDAR_UNITS else elapsed
    if step := steady_step(elapsed):
        del elapsed
        return Clock(step, unit, counted(len(series)), stamps)
    gaps = np.diff(elapsed)
    if not np.all(gaps > 0):
        stamp = series[time].values[1:][~(gaps > 0)][0]
        raise DataError(f"The time {stamp} is repeated or missing. Keep one row for each time.")
    steps = gaps / usual_gap(gaps)
    whole = np.rint(steps).clip(min=1)
    # A long gap only splits the record, so it need not be a whole number of steps.
    uneven = (np.abs(steps - whole) > JITTER) & (steps < 4)
    if uneven.any():
        stamp = series[time].values[1:][uneven][0]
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


def month_starts(stamps: xr.DataArray) -> np.ndarray:
    months = 12 * (stamps.dt.year.values - 1970) + stamps.dt.month.values - 1
    return months.astype("datetime64[M]").astype("datetime64[s]")


def elapsed_time(stamps: xr.DataArray) -> tuple[np.ndarray, str]:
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
    if stamps.dtype.kind != "m" and typical >= 28 * CLOCK_UNITS["day"]:
        months = (12 * stamps.dt.year + stamps.dt.month).values.astype(float)
        if np.all(
            np.abs(np.diff(since) / np.timedelta64(1, "D") - 30.44 * np.diff(months)) < 4 + 0.5 * np.diff(months)
        ):
            return (months / 12, "year") if np.all(np.diff(months) % 12 == 0) else (months, "month")
    unit = next((name for name, length in CLOCK_UNITS.items() if typical >= 0.9 * length), "s")
    elapsed, length = np.empty(len(since)), np.timedelta64(CLOCK_UNITS[unit], "s")
    for start in range(0, len(since), BLOCK):  # the stamps of a lazy record may be most of its memory
        elapsed[start : start + BLOCK] = (since[start : start + BLOCK] - since[0]) / length
    return elapsed, unit
