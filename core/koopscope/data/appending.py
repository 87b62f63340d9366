"""A record followed by further snapshots."""

from dataclasses import replace
from typing import Any

import numpy as np
import xarray as xr

from koopscope.data.clock import read_clock
from koopscope.data.geometry import is_lazy
from koopscope.data.hindsight import rejoined
from koopscope.data.snapshots import Snapshots
from koopscope.errors import DataError


def appended(data: Snapshots, more: Snapshots, continues: bool | None) -> Snapshots:
    """The variables keep their scales. By default `more` continues the last trajectory only where that is evident."""
    _require_same_clock(data, more)
    columns = _matching_columns(data, more)
    added = more.states if columns.all() else more.states.compress(columns, axis=1)
    may_repeat = continues is None if data.times is None else more.times_at(np.array(0)) == data.times[-1]
    repeated = int(may_repeat and np.array_equal(added[0], data.states[-1]))
    continues = bool(repeated or (_is_next(data, more) if continues is None else continues))
    if not repeated and _overlaps(data, more):
        raise DataError("The new snapshots overlap the record in time. Give only later ones, with between().")
    first = len(data.states) - repeated
    traces = (trace.only(columns).within(repeated, len(added), to=len(data.states)) for trace in more.hindsight)
    return replace(
        data,
        geometry=data.geometry.extended(_stacked(data.states, added, repeated)),
        breaks=np.r_[data.breaks[:-1], first + more.breaks[continues:]],
        times=None if data.times is None else np.r_[data.times[:first], more.times],
        weights=_weights(data, more, first),
        about=replace(data.about, preserves_measure=data.about.preserves_measure and more.about.preserves_measure),
        hindsight=rejoined([*data.hindsight, *traces]),
    )


def _require_same_clock(data: Snapshots, more: Snapshots) -> None:
    is_timed = (more.dt, more.time_unit) != (1, "step")
    same_unit = more.time_unit in (data.time_unit, "time unit", "step")
    if is_timed and not (same_unit and np.isclose(more.dt, data.dt, rtol=1e-3, atol=0)):
        raise DataError(
            f"The model's time step is {data.dt:g} {data.time_unit}, and the new snapshots' is {more.dt:g} "
            f"{more.time_unit}. Resample them to the model's."
        )
    if data.times is not None and (
        more.times is None or (more.times.dtype.kind == "M") != (data.times.dtype.kind == "M")
    ):
        raise DataError("The model's snapshots have time stamps. Give the new ones stamps of the same kind.")


def _matching_columns(data: Snapshots, more: Snapshots) -> np.ndarray:
    """Which of the new variables are the model's own."""
    ours, theirs = data.layout.grid, more.layout.grid
    if ours.size != theirs.size or (data.layout.is_gridded and ours.shape != theirs.shape):
        raise DataError(f"The model's snapshots have shape {ours.shape}, and the new ones {theirs.shape}. Match them.")
    for name in set(ours.dims) & set(ours.coords) & set(theirs.coords):
        if not np.array_equal(ours[name], theirs[name]):
            raise DataError(f"The new snapshots differ in {name!r}. Give the model's own, in the same order.")
    if np.iscomplexobj(more.states) and not np.iscomplexobj(data.states):
        raise DataError("The model's snapshots are real, and the new ones complex. Give real ones, or fit again.")
    wanted, present = ours.values.ravel(), theirs.values.ravel()
    if lacking := np.sum(wanted & ~present):
        raise DataError(f"The new snapshots lack {lacking:,} of the model's variables. Fill them in, or fit again.")
    return wanted[present]


def _overlaps(data: Snapshots, more: Snapshots) -> bool:
    """A pair given twice could be both fitted and held out. Numbered trials may all start at zero."""
    if data.times is None or more.times is None or data.times.dtype.kind != "M":
        return False
    return bool(np.isin(more.times[:1], data.times).any())


def _is_next(data: Snapshots, more: Snapshots) -> bool:
    """Whether the time stamps go on without a gap."""
    if data.times is None or more.times is None:
        return False
    stamps = np.r_[data.times[-2:], more.times[:2]]
    try:
        clock = read_clock(xr.Variable("time", stamps))
    except DataError:
        return False
    return clock is not None and clock.ticks[-1] == len(stamps) - 1


def _weights(data: Snapshots, more: Snapshots, first: int) -> np.ndarray | None:
    """Where only one side has weights, a pair of either counts the same on average."""
    old, new = data.weights, more.weights
    if old is None:
        return None if new is None else np.r_[np.ones(first), new / new[new > 0].mean()]
    return np.r_[old[:first], np.full(len(more.states), old[old > 0].mean()) if new is None else new]


def _stacked(states: Any, added: Any, skipped: int) -> Any:
    added = added.part(slice(skipped, None)) if is_lazy(added) else added[skipped:]
    if is_lazy(states) or is_lazy(added):
        from koopscope.large.states import concatenated

        return concatenated([states, added])
    joined = np.concatenate([states, added])
    joined.flags.writeable = False
    return joined
