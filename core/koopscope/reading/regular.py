"""One row for each step: sorting, repeated times, absent rows, changes of rate and jitter."""

from typing import NamedTuple

import numpy as np
import xarray as xr

from koopscope.data.clock import (
    CALENDAR_UNITS,
    JITTER,
    STEADY,
    elapsed_time,
    month_starts,
    steady_step,
    times_of,
    usual_gap,
)
from koopscope.data.geometry import is_lazy
from koopscope.data.hindsight import Resampled, Trace
from koopscope.data.labelled import in_memory
from koopscope.data.units import SECONDS
from koopscope.errors import DataError
from koopscope.reading.account import Account
from koopscope.reading.joining import on_times
from koopscope.reading.limits import require_room
from koopscope.reading.stamps import is_dated, shown

MOST_INSERTED = 2_000  # rows of a lazy series; each splits one of its chunks
OTHER_RATE = 8  # long steps in a row that mark another rate of sampling, rather than lost rows


def ordered(series: xr.DataArray, account: Account) -> xr.DataArray:
    """Sorted by time, with each time once."""
    if (times := times_of(series)) is None or np.all(times.values[1:] > times.values[:-1]):
        return series
    if (undated := series["time"].isnull().values).any():
        account.tally("Left out", "Rows with no time", undated.sum())
        series = series[~undated]
    if not series.indexes["time"].is_monotonic_increasing:
        account.say("Changes", "The rows were sorted by time.")
        series = series[np.argsort(series["time"].values, kind="stable")]
    stamps = series["time"].values
    repeats = 1 + np.flatnonzero(stamps[1:] == stamps[:-1])
    later, earlier = (in_memory(series[rows], "Comparing repeated times").values for rows in (repeats, repeats - 1))
    conflicts = ((later != earlier) & ~(np.isnan(later) & np.isnan(earlier))).any(axis=tuple(range(1, series.ndim)))
    if conflicts.any():
        raise DataError(
            f"The time {shown(stamps[repeats[conflicts][0]])} occurs more than once, with different values. Keep one "
            "row for each time; or choose the trial_column that tells them apart; or set time_column to 'none'."
        )
    account.tally("Left out", "Rows that repeat another", len(repeats))
    return series[np.delete(np.arange(len(series)), repeats)] if len(repeats) else series


class Regular(NamedTuple):
    trials: list[xr.DataArray]
    step: float
    unit: str
    hindsight: list[Trace]


def regular(trials: list[xr.DataArray], longest_gap: int, account: Account) -> Regular:
    """The trials on one regular step. Long gaps stay, and split the record later."""
    clocks = [elapsed_time(trial.coords.variables["time"]) for trial in trials]
    if len(units := {unit for _, unit in clocks}) > 1:
        raise DataError(
            f"The trials have steps of different kinds: {', '.join(sorted(units))}. Open like ones together."
        )
    unit, wanted = units.pop(), account.ask("resample")
    is_calendar = unit in CALENDAR_UNITS and is_dated(trials[0])
    if is_calendar and unit == "month":
        trials = [trial.assign_coords(time=month_starts(trial["time"])) for trial in trials]
    if len(trials) == 1 and not wanted and (step := steady_step(clocks[0][0])):
        return Regular(trials, step, unit, [])
    gaps = np.concatenate([np.diff(elapsed) for elapsed, _ in clocks])
    if not np.isfinite(gaps).all():
        raise DataError("Some times are infinite. Correct them, or set time_column to 'none'.")
    usual = usual_gap(gaps)
    step = float(gaps[np.abs(gaps - usual) < 0.5 * usual].mean())
    if wanted and is_calendar and wanted % 1:
        raise DataError(f"The data is dated by the {unit}, so it can be resampled only to whole {unit}s.")
    done: list[xr.DataArray] = []
    traces: list[Trace] = []
    for trial, (elapsed, _) in zip(trials, clocks, strict=True):
        is_steady = not wanted and _is_steady(elapsed, step, trial["time"].dtype)
        if is_steady and (elapsed[-1] - elapsed[0]) / step < len(elapsed) - 0.5:
            exact = trial["time"].dtype.kind != "f" or np.ptp(gaps) < JITTER / 2 * step
            done.append(
                trial if exact else on_times(trial, trial.data, np.linspace(elapsed[0], elapsed[-1], len(elapsed)))
            )
            continue
        bridged = _bridged(np.diff(elapsed), step, max((longest_gap + 1.5) * step, wanted or 0), not wanted, account)
        if is_steady:
            values, moments = _with_absent_rows(trial, elapsed, step, bridged)
        else:
            values, moments, trace = _interpolated(
                in_memory(trial, "Resampling").values, elapsed, wanted or step, bridged
            )
            cause = "" if wanted else f"The steps vary from {gaps.min():.3g} to {gaps.max():.3g} {unit}".rstrip() + ". "
            account.say(
                "Changes",
                f"{cause}The data was resampled linearly to a step of {wanted or step:.6g} {unit}".rstrip() + ".",
            )
            traces.append(trace.within(0, len(values), to=sum(map(len, done))))
        if len(values) > 1:
            done.append(on_times(trial, values, _stamps(trial["time"], moments - elapsed[0], unit)))
    return Regular(done, wanted or step, unit, traces)


def _is_steady(elapsed: np.ndarray, step: float, dtype: np.dtype) -> bool:
    """Whether stamps differ from a regular grid by no more than printing or storing them would explain."""
    steps = np.diff(elapsed) / step
    misses = np.abs(steps - np.rint(steps).clip(min=1))[steps < 4]
    if misses.max(initial=0) <= STEADY:
        return True
    sample, rounding = elapsed[:1000], 0.0
    if dtype.kind == "f":
        rounding = float(np.finfo(dtype).eps * np.abs(elapsed).max())
        quanta = 10.0 ** (np.floor(np.log10(step / 2.5)) - np.arange(3))
        rounding += next((size for size in quanta if np.allclose(sample / size, np.rint(sample / size), 0, 1e-3)), 0)
    drift = elapsed - np.linspace(elapsed[0], elapsed[-1], len(elapsed))
    return bool(misses.max() <= min(rounding / step, JITTER) or np.abs(drift).max() <= min(rounding, step / 2))


def _bridged(gaps: np.ndarray, step: float, longest: float, one_rate: bool, account: Account) -> np.ndarray:
    """Which gaps are short enough to interpolate across."""
    bridged, long = gaps <= longest, gaps > 1.5 * step
    run = np.cumsum(~long)
    slower = long & (np.bincount(run, long)[run] >= OTHER_RATE)
    if one_rate and slower.any():
        every = usual_gap(gaps[slower]) / step
        account.tally("Gaps", f"Rows at a slower rate, {every:.3g} steps apart, which are not used", slower.sum())
        return bridged & ~slower
    return bridged


def _with_absent_rows(
    series: xr.DataArray, elapsed: np.ndarray, step: float, bridged: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """A row of NaN for each time that a short gap lacks, to be filled like any other missing value."""
    rows = np.r_[0, np.cumsum(np.where(bridged, np.rint(np.diff(elapsed) / step).clip(min=1), 1))].astype(int)
    if rows[-1] < len(series):
        return series.data, elapsed
    moments = np.interp(np.arange(rows[-1] + 1), rows, elapsed)
    if is_lazy(series) and rows[-1] - len(series) < MOST_INSERTED:
        places = np.repeat(np.arange(1, len(rows)), np.diff(rows) - 1)
        return np.insert(series.data, places, series.dtype.type(np.nan), axis=0), moments
    values = in_memory(series, "Filling so many absent rows").values
    require_room((rows[-1] + 1) * values[0].nbytes, int(rows[-1] + 1), "snapshots")
    full = np.full((rows[-1] + 1, *values.shape[1:]), np.nan, np.result_type(values, np.float32))
    full[rows] = values
    return full, moments


def _interpolated(
    values: np.ndarray, elapsed: np.ndarray, step: float, bridged: np.ndarray
) -> tuple[np.ndarray, np.ndarray, Resampled]:
    position = (elapsed - elapsed[0]) / step
    firsts = np.ceil(position - 1e-6)
    counts = np.r_[np.diff(firsts) * bridged, 0]
    counts[np.r_[~bridged, True]] = (firsts - position < 1e-6)[np.r_[~bridged, True]]  # a stretch may end on the grid
    require_room(counts.sum() * (values[0].nbytes + 40), int(counts.sum()), "resampled snapshots")
    before = np.repeat(np.arange(len(values)), counts.astype(int))
    ticks = firsts[before] + np.arange(len(before)) - np.searchsorted(before, before)
    share = ((ticks - position[before]) / np.r_[np.diff(position), 1][before]).reshape(-1, *[1] * (values.ndim - 1))
    values = values.astype(np.result_type(values, np.float32), copy=False)
    between = values[before] + share.astype(values.real.dtype) * (
        values.take(before + 1, 0, mode="clip") - values[before]
    )
    is_exact = np.abs(share) < 1e-6
    # At the last row, every sample has been taken.
    waits = np.minimum(firsts.take(before + 1, mode="clip"), ticks[-1]) - ticks
    rows = np.flatnonzero(waits * ~is_exact.ravel())
    trace = Resampled(rows, waits[rows].astype(np.int32))
    return np.where(is_exact, values[before], between), elapsed[0] + step * ticks, trace


def _stamps(original: xr.DataArray, since_first: np.ndarray, unit: str) -> np.ndarray:
    first = original.values[0]
    if original.dtype.kind in "iuf":
        return float(first) + since_first
    if unit in CALENDAR_UNITS and original.dtype.kind != "m":
        months = np.rint(since_first * (12 if unit == "year" else 1)).astype(int)
        return (month_starts(original[:1]).astype("M8[M]") + months).astype("M8[s]")
    offsets = np.rint(since_first * SECONDS[unit] * 1e6).astype("m8[us]")
    return first + (offsets.astype(object) if original.dtype == object else offsets)
