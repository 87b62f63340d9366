"""The entrance: user input is checked once here, so that everything after sees clean arrays."""

from collections.abc import Sequence
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np
import xarray as xr

from koopscope.data import gaps
from koopscope.data.blocks import each_block
from koopscope.data.clock import Clock, counted, read_clock, times_of
from koopscope.data.geometry import is_lazy
from koopscope.data.hindsight import Filled, Trace
from koopscope.data.labelled import as_labelled, as_trajectories, in_memory
from koopscope.data.layout import Layout
from koopscope.data.step import chosen_step
from koopscope.errors import DataError


class Prepared(NamedTuple):
    states: np.ndarray
    breaks: np.ndarray
    layout: Layout
    dt: float
    time_unit: str
    times: np.ndarray | None
    weights: np.ndarray | None
    notes: list[str]
    hindsight: tuple[Trace, ...] = ()


class Mended(NamedTuple):
    """Each series' analysed cells with short gaps filled, and which of their rows are complete."""

    layout: Layout
    flats: list[np.ndarray]
    complete: list[np.ndarray]
    notes: list[str]
    filled: list[Filled]


def series(
    values: Any,
    dt: Any,
    time_unit: Any,
    weights: Any,
    longest_gap: int,
    copy: bool,
    check_finite: bool,
    hindsight: Sequence[Trace],
) -> Prepared:
    if not (isinstance(longest_gap, int | np.integer) and longest_gap >= 0):
        raise DataError(f"longest_gap must be a whole number of steps, 0 or more, not {longest_gap!r}.")
    given = as_trajectories(values)
    lengths = [len(item) for item in given]
    row_weights = _checked_weights(weights, sum(lengths), "row")
    orders = [_time_order(item) for item in given]
    given = [item if isinstance(order, slice) else item[order] for item, order in zip(given, orders, strict=True)]
    clocks = [read_clock(times_of(item)) for item in given]
    step, unit, is_stamped = chosen_step(dt, time_unit, clocks, stamps := times_of(given[0]))
    ticks = [clock.ticks if clock else counted(length) for length, clock in zip(lengths, clocks, strict=True)]
    layout, flats, complete, notes, filled = _mended(given, ticks, longest_gap, copy, check_finite)
    rows, runs = zip(*map(gaps.stretches, complete, ticks), strict=True)
    if (breaks := np.cumsum(np.concatenate([[0], *runs])))[-1] == 0:
        raise DataError("No two snapshots in a row are complete. Give a longer series, or one with fewer gaps.")
    joined, firsts = partial(gaps.joined, rows=rows), np.cumsum([0, *lengths[:-1]])
    times = joined([_stamps(clock, stamps, step) for clock in clocks if clock]) if is_stamped else None
    if row_weights is not None:
        parts = np.split(row_weights, firsts[1:])
        row_weights = joined([part[order] for part, order in zip(parts, orders, strict=True)])
    traces = (*hindsight, *filled)
    if (count := sum(lengths) - breaks[-1]) or len(breaks) - 1 > len(given):
        left = f"{len(breaks) - 1:,} unbroken stretch{'es' * (len(breaks) > 2)}"
        notes.append(f"Gaps leave {left}; {count:,} row{' was' if count == 1 else 's were'} set aside.")
    if count:
        dropped = np.concatenate(
            [at + np.flatnonzero(~kept) for at, kept in zip(firsts, rows, strict=True) if np.ndim(kept)]
        )
        traces = tuple(trace.without(dropped) for trace in traces)
    return Prepared(_rules(given).joined(flats, rows), breaks, layout, step, unit, times, row_weights, notes, traces)


def _stamps(clock: Clock, given: Any, step: float) -> np.ndarray:
    """A model's days have become plain numbers, which must be in the unit of the step."""
    is_counted = given.dtype == object and clock.stamps.dtype.kind == "f"
    return clock.stamps * (step / clock.dt) if is_counted else clock.stamps


def _mended(
    given: list[xr.DataArray], ticks: list[np.ndarray], longest_gap: int, copy: bool, check_finite: bool
) -> Mended:
    rules = _rules(given)
    if rules is gaps:
        layout = _layout(given[0], _analysed_cells(given))
        flats = [_flat(item, layout, copy) for item in given]
    else:
        precision = _precision(np.result_type(*(item.dtype for item in given)), given[0].ndim > 2)
        kept, flats = rules.surveyed(given, precision)
        layout = _layout(given[0], kept)
    complete = [rules.complete_rows(flat) if check_finite else np.ones(len(flat), bool) for flat in flats]
    if all(rows.all() for rows in complete):
        return Mended(layout, flats, complete, [], [])
    filled, total, first = [], 0, 0
    for index, flat in enumerate(flats):
        trace = Filled.of(flat, np.flatnonzero(~complete[index]))
        flats[index], count = rules.filled(flat, ticks[index], longest_gap)
        filled += [trace.within(0, len(flat), to=first)] * (count > 0)
        total, first = total + count, first + len(flat)
    notes = [f"{total:,} missing values, in gaps of up to {longest_gap} steps, were interpolated."] if total else []
    if not layout.is_table and (patchy := rules.patchy_cells(flats)).any():
        kept = layout.grid.values.copy()
        kept[layout.grid.values] = ~patchy
        layout, flats = Layout.of(given[0], kept), [flat.compress(~patchy, axis=1) for flat in flats]
        filled = [trace.only(~patchy) for trace in filled]
        notes.append(f"{patchy.sum():,} cells with gaps that could not be filled were set aside.")
    return Mended(layout, flats, list(map(rules.complete_rows, flats)), notes, filled)


def _rules(given: list[xr.DataArray]) -> ModuleType:
    """`gaps`, or the module that applies its rules to Dask arrays."""
    if not any(map(is_lazy, given)):
        return gaps
    from koopscope.large import mending

    return mending


def pairs(x: Any, y: Any, dt: Any, time_unit: Any, weights: Any) -> Prepared:
    step, unit, _ = chosen_step(dt, time_unit, [None], None)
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
    return Prepared(states, np.r_[rows[opens], len(states)], layout, step, unit, None, row_weights, notes)


def _time_order(item: xr.DataArray) -> np.ndarray | slice:
    times = times_of(item)
    if times is None or times.dtype.kind in "US" or np.all(times.values[1:] >= times.values[:-1]):
        return slice(None)
    return times.to_index().argsort()


def _analysed_cells(given: list[xr.DataArray]) -> np.ndarray:
    """Cells with no value at any time, such as land, are set aside."""
    kept = np.zeros(given[0].size // len(given[0]), bool)
    for item in given:
        values = item.values.reshape(len(item), -1)

        def look(rows: slice, values: np.ndarray = values) -> None:
            if not kept.all():
                kept[np.isfinite(values[rows]).any(axis=0)] = True

        look(slice(1))
        each_block(look, values)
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
    cells, flat = np.flatnonzero(kept), np.empty((len(values), kept.sum()), values.dtype)
    each_block(lambda rows: values[rows].take(cells, axis=1, out=flat[rows], mode="clip"), values)
    return flat.astype(dtype, copy=False)


def _checked_weights(weights: Any, count: int, noun: str) -> np.ndarray | None:
    if weights is None:
        return None
    try:
        values = np.asarray(weights).astype(float, casting="same_kind")
    except (TypeError, ValueError) as error:
        raise DataError(f"The weights must be real numbers, one for each {noun}.") from error
    if values.shape != (count,):
        raise DataError(f"The weights have shape {values.shape}. Give one for each {noun}: {count:,} in all.")
    if not (np.isfinite(values).all() and values.min() >= 0 and values.max() > 0):
        raise DataError("The weights must be finite, none negative and not all zero.")
    return None if np.all(values == values[0]) else values
