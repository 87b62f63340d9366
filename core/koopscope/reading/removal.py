"""Subtracting the mean, a linear trend or the seasonal cycle, each fitted by least squares to the values present."""

import numpy as np
import xarray as xr

from koopscope.data.clock import elapsed_time, times_of, usual_gap
from koopscope.data.hindsight import Removed
from koopscope.data.units import SECONDS
from koopscope.errors import DataError
from koopscope.reading.account import Account

DAYS_IN_YEAR = {"360_day": 360, "noleap": 365, "all_leap": 366}
WORDS = {
    "mean": "mean was",
    "trend": "mean and linear trend were",
    "season": "mean and seasonal cycle were",
    "trend-and-season": "mean, linear trend and seasonal cycle were",
}


def removed(series: xr.DataArray, dt: float, unit: str, account: Account) -> tuple[xr.DataArray, Removed]:
    what, rows = account.choices.remove, np.arange(len(series))
    steps, period = rows, 0.0
    if (times := times_of(series)) is not None:
        gaps = np.diff(elapsed_time(times)[0])
        steps = np.r_[0, np.cumsum(np.rint(gaps / usual_gap(gaps)))]
    if "season" in what and not 2 <= (period := _season(series, unit, account) / dt) <= (steps[-1] + 1) / 2:
        raise DataError(
            f"A seasonal cycle of {period * dt:g} {unit} needs at least two steps in each cycle and two whole "
            f"cycles, and the data has a step of {dt:g} over {(steps[-1] + 1) * dt:g}. Set season to its length."
        )
    trace = Removed(rows, steps, what, period, steps[-1])
    values = series.values.reshape(len(series), -1).astype(np.result_type(series.values, np.float32))
    values -= trace.fitted(values, steps)
    account.say("Changes", f"Each variable's {WORDS[what]} removed.")
    return series.copy(deep=False, data=values.reshape(series.shape)), trace


def _season(series: xr.DataArray, unit: str, account: Account) -> float:
    year = SECONDS["year"]
    if "time" in series.coords and series["time"].dtype == object and unit not in ("month", "year"):
        year = DAYS_IN_YEAR.get(series["time"].dt.calendar, 365.25) * SECONDS["day"]
    if (season := account.decide("season", year / SECONDS[unit] if unit in SECONDS else None)) is None:
        raise DataError("The data has no dates, so the length of its seasonal cycle is unknown. Set season to it.")
    return season
