"""Subtracting the mean, a linear trend or the seasonal cycle, each fitted by least squares to the values present."""

import numpy as np
import xarray as xr

from koopscope.data.clock import elapsed_time, usual_gap
from koopscope.data.units import SECONDS
from koopscope.errors import DataError
from koopscope.reading.account import Account

HARMONICS = 6  # of the seasonal cycle; for monthly data they span the twelve monthly means exactly
DAYS_IN_YEAR = {"360_day": 360, "noleap": 365, "all_leap": 366}
WORDS = {
    "mean": "mean was",
    "trend": "mean and linear trend were",
    "season": "mean and seasonal cycle were",
    "trend-and-season": "mean, linear trend and seasonal cycle were",
}


def removed(series: xr.DataArray, dt: float, unit: str, account: Account) -> xr.DataArray:
    what = account.choices.remove
    steps = np.arange(len(series), dtype=float)
    if "time" in series.coords:
        elapsed = elapsed_time(series["time"])[0]
        steps = np.r_[0, np.cumsum(np.rint(np.diff(elapsed) / usual_gap(np.diff(elapsed))))]
    terms = [np.ones(len(series))]
    if "season" in what:
        period = _season(series, unit, account) / dt
        if not 2 <= period <= (steps[-1] + 1) / 2:
            raise DataError(
                f"A seasonal cycle of {period * dt:g} {unit} needs at least two steps in each cycle and two whole "
                f"cycles, and the data has a step of {dt:g} over {(steps[-1] + 1) * dt:g}. Set season to its length."
            )
        phases = 2 * np.pi * np.outer(np.arange(1, min(HARMONICS, int(period / 2)) + 1), steps / period)
        terms += [*np.cos(phases), *np.sin(phases)]
    # The trend is fitted even where it stays, since it would otherwise leak into the cycle as a sawtooth.
    terms += [steps / steps[-1] - 0.5] * (what != "mean")
    basis, kept = np.transpose(terms), len(terms) - (what == "season")
    values = series.values.reshape(len(series), -1).astype(np.result_type(series.values, np.float32))
    values -= basis[:, :kept].astype(values.real.dtype) @ _coefficients(basis, values)[:kept].astype(values.dtype)
    account.say("Changes", f"Each variable's {WORDS[what]} removed.")
    return series.copy(deep=False, data=values.reshape(series.shape))


def _season(series: xr.DataArray, unit: str, account: Account) -> float:
    year = SECONDS["year"]
    if "time" in series.coords and series["time"].dtype == object and unit not in ("month", "year"):
        year = DAYS_IN_YEAR.get(series["time"].dt.calendar, 365.25) * SECONDS["day"]
    if (season := account.decide("season", year / SECONDS[unit] if unit in SECONDS else None)) is None:
        raise DataError("The data has no dates, so the length of its seasonal cycle is unknown. Set season to it.")
    return season


def _coefficients(basis: np.ndarray, values: np.ndarray) -> np.ndarray:
    present = np.isfinite(values)
    rows = present.any(axis=1)
    whole = present[rows].all(axis=0)
    found = np.zeros((basis.shape[1], values.shape[1]), np.result_type(values, float))
    found[:, whole] = np.linalg.pinv(basis[rows], 1e-8) @ values[np.ix_(rows, whole)]
    for column in np.flatnonzero(~whole & present.any(axis=0)):
        found[:, column] = np.linalg.lstsq(basis[present[:, column]], values[present[:, column], column], 1e-8)[0]
    return found
