"""The entrance: user input is checked once here, so that everything after sees clean arrays."""

from functools import partial
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
import xarray as xr

from koopscope.data import gaps
from koopscope.data.clock import counted, read_clock
from koopscope.data.geometry import MIXED_UNITS_RATIO, chunks, is_lazy, spreads, standardising_scale
from koopscope.data.labelled import as_labelled, as_trajectories, in_memory
from koopscope.data.layout import Layout
from koopscope.errors import DataError

WIDEST_TABLE = 32  # more unnamed columns than this are cells of one field, in one unit


class Prepared(NamedTuple):
    states: np.ndarray
    breaks: np.ndarray
    layout: Layout
    dt: float
    time_unit: str
    times: np.ndarray | None
    weights: np.ndarray | None
    notes: list[str]


def series(values: Any, dt: float | None, weights: Any, longest_gap: int, copy: bool) -> Prepared:
    given = as_trajectories(values)
    row_weights = _checked_weights(weights, sum(map(len, given)), "row")
    orders = [_time_order(item) for item in given]
    given = [item[order] for item, order in zip(given, orders, strict=True)]
    clocks = [read_clock(item) for item in given]
    ticks = [clock.ticks if clock else counted(len(item)) for item, clock in zip(given, clocks, strict=True)]
    layout, flats, complete, notes = _mended(given, ticks, longest_gap, copy)
    rows, runs = zip(*map(gaps.stretches, complete, ticks), strict=True)
    lengths = np.concatenate(runs)
    if len(lengths) == 0:
        raise DataError("No two snapshots in a row are complete. Give a longer series, or one with fewer gaps.")
    joined = partial(gaps.joined, rows=rows)
    states, steps = _rules(given).joined(flats, rows), [clock.dt for clock in clocks if clock]
    if dt is None and steps and not np.allclose(steps, steps[0], rtol=1e-3, atol=0):
        raise DataError(f"The series have time steps from {min(steps):g} to {max(steps):g}. Resample to one.")
    times, unit = None, ""
    if clocks[0] and all(clocks) and (dt is None or np.isclose(dt, steps[0], rtol=1e-3, atol=0)):
        dt, unit, times = dt or steps[0], clocks[0].unit, joined([clock.stamps for clock in clocks if clock])
    if row_weights is not None:
        parts = np.split(row_weights, np.cumsum([len(item) for item in given])[:-1])
        row_weights = joined([part[order] for part, order in zip(parts, orders, strict=True)])
    if (dropped := sum(map(len, given)) - len(states)) or len(lengths) > len(given):
        left = f"{len(lengths):,} unbroken stretch{'es' * (len(lengths) > 1)}"
        notes.append(f"Gaps leave {left}; {dropped:,} row{' was' if dropped == 1 else 's were'} set aside.")
    return Prepared(states, np.r_[0, np.cumsum(lengths)], layout, *_step(dt, unit), times, row_weights, notes)


def _mended(
    given: list[xr.DataArray], ticks: list[np.ndarray], longest_gap: int, copy: bool
) -> tuple[Layout, list[np.ndarray], list[np.ndarray], list[str]]:
    """The layout, each series' analysed cells with short gaps filled, which of their rows are complete, and notes."""
    rules = _rules(given)
    if rules is gaps:
        layout = _layout(given[0], _analysed_cells(given))
        flats = [_flat(item, layout, copy) for item in given]
    else:
        kept, flats = rules.surveyed(
            given, _precision(np.result_type(*(item.dtype for item in given)), given[0].ndim > 2)
        )
        layout = _layout(given[0], kept)
    complete = list(map(rules.complete_rows, flats))
    if all(rows.all() for rows in complete):
        return layout, flats, complete, []
    mended = [rules.filled(flat, tick, longest_gap) for flat, tick in zip(flats, ticks, strict=True)]
    flats, filled = [flat for flat, _ in mended], sum(count for _, count in mended)
    notes = [f"{filled:,} missing values, in gaps of up to {longest_gap} steps, were interpolated."] if filled else []
    if not _is_table(layout) and (patchy := rules.patchy_cells(flats)).any():
        kept = layout.grid.values.copy()
        kept[layout.grid.values] = ~patchy
        layout, flats = Layout.of(given[0], kept), [flat.compress(~patchy, axis=1) for flat in flats]
        notes.append(f"{patchy.sum():,} cells with gaps that could not be filled were set aside.")
    return layout, flats, list(map(rules.complete_rows, flats)), notes


def _rules(given: list[xr.DataArray]) -> ModuleType:
    """`gaps`, or the module that applies its rules to Dask arrays."""
    if not any(map(is_lazy, given)):
        return gaps
    from koopscope.large import mending

    return mending


def pairs(x: Any, y: Any, dt: float | None, weights: Any) -> Prepared:
    before, after = (in_memory(as_labelled(side), "from_pairs") for side in (x, y))
    if before.shape != after.shape:
        raise DataError(f"x has shape {before.shape} and y has {after.shape}. Give one row of y for each of x.")
    before, after = as_trajectories([before, after])
    pair_weights = _checked_weights(weights, len(before), "pair")
    layout = _layout(before, _analysed_cells([before, after]))
    starts, ends = _flat(before, layout, copy=False), _flat(after, layout, copy=False)
    complete = np.isfinite(starts.sum(axis=1) + ends.sum(axis=1))
    if not complete.any():
        raise DataError("Every pair has a missing value. Remove the variables that have gaps.")
    notes = []
    if not complete.all():
        notes.append(f"{np.sum(~complete):,} pairs with missing values were set aside.")
        starts, ends = starts[complete], ends[complete]

    opens = np.r_[True, (starts[1:] != ends[:-1]).any(axis=1)]
    rows = np.arange(len(starts)) + np.cumsum(opens) - 1
    states = np.empty((rows[-1] + 2, starts.shape[1]), np.result_type(starts, ends))
    states[rows[opens]], states[rows + 1] = starts[opens], ends
    row_weights = None
    if pair_weights is not None:
        row_weights = np.zeros(len(states))
        row_weights[rows] = pair_weights[complete]
    return Prepared(states, np.r_[rows[opens], len(states)], layout, *_step(dt, ""), None, row_weights, notes)


def variable_scale(prepared: Prepared, area_weighted: bool, standardise: bool | None) -> tuple[np.ndarray, list[str]]:
    """What each variable is multiplied by before distances are taken, and a note where that is news."""
    states, layout = prepared.states, prepared.layout
    if not (spreads(states).any() if is_lazy(states) else any((part != states[0]).any() for part in chunks(states))):
        raise DataError("The data never changes, so it has no dynamics. Check that the right variable was read.")
    if standardise or (standardise is None and _is_table(layout)):
        scale = standardising_scale(states, standardise)
        if scale is not None:
            return scale, ["Each variable was divided by its spread, so that all of them count."]
    areas = layout.areas() if area_weighted else None
    scale = np.ones(states.shape[1]) if areas is None else np.sqrt(areas / areas.mean())
    if layout.is_gridded and "variable" in layout.grid.coords and standardise is None:
        field = np.unique(layout.per_variable("variable"), return_inverse=True)[1]
        spread = np.sqrt(np.bincount(field, spreads(states) ** 2) / np.bincount(field))
        if spread.max() > MIXED_UNITS_RATIO * spread.min() > 0:
            return scale / spread[field], ["Each field was divided by its spread, so that all of them count."]
    return scale, []


def _time_order(item: xr.DataArray) -> np.ndarray | slice:
    index = item.indexes.get(item.dims[0])
    if index is None or item[item.dims[0]].dtype.kind in "US" or index.is_monotonic_increasing:
        return slice(None)
    return index.argsort()


def _analysed_cells(given: list[xr.DataArray]) -> np.ndarray:
    """Cells with no value at any time, such as land, are set aside."""
    kept = np.zeros(given[0][0].size, bool)
    for item in given:
        for block in chunks(item.values.reshape(len(item), -1)):
            kept |= np.isfinite(block).any(axis=0)
            if kept.all():
                return kept
    return kept


def _layout(series: xr.DataArray, kept: np.ndarray) -> Layout:
    if not kept.any():
        raise DataError("Every value is missing. Check that the right variable was read.")
    return Layout.of(series, kept)


def _precision(dtype: np.dtype, is_gridded: bool) -> np.dtype:
    """Fields keep single precision, which halves their memory."""
    return np.result_type(dtype, np.float32 if is_gridded else float)


def _flat(item: xr.DataArray, layout: Layout, copy: bool) -> np.ndarray:
    """The analysed cells."""
    values, kept = item.values.reshape(len(item), -1), layout.grid.values.ravel()
    dtype = _precision(values.dtype, layout.is_gridded)
    if kept.all():
        return np.array(values, dtype, order="C", copy=copy or None)
    return values.compress(kept, axis=1).astype(dtype, copy=False)


def _is_table(layout: Layout) -> bool:
    grid = layout.grid
    return not layout.is_gridded and (grid.values.sum() <= WIDEST_TABLE or "variable" in grid.coords)


def _step(dt: float | None, unit: str) -> tuple[float, str]:
    if dt is not None and not (isinstance(dt, int | float | np.number) and 0 < dt < np.inf):
        raise DataError(f"The time step must be a positive number, not {dt!r}.")
    step = 1.0 if dt is None else float(dt)
    return step, unit or ("step" if step == 1 else "time unit")


def _checked_weights(weights: Any, count: int, noun: str) -> np.ndarray | None:
    if weights is None:
        return None
    values = np.asarray(weights, dtype=float)
    if values.shape != (count,):
        raise DataError(f"The weights have shape {values.shape}. Give one for each {noun}: {count:,} in all.")
    if not (np.isfinite(values).all() and values.min() >= 0 and values.max() > 0):
        raise DataError("The weights must be finite, none negative and not all zero.")
    return None if np.all(values == values[0]) else values
