"""Recorded pairs or trajectories, checked once and brought to one form."""

from typing import Any, NamedTuple

import numpy as np

from koopscope.data import Snapshots
from koopscope.errors import DataError
from koopscope.zubov.frame import Frame, hull, numbers, require_dimension, require_samples

FEW_TRAJECTORIES = 10


class Pairs(NamedTuple):
    x: np.ndarray
    y: np.ndarray  # not finite where the state blew up
    dt: float
    time_unit: str
    frame: Frame


def from_arrays(x: Any, y: Any, dt: float | None, box: Any) -> Pairs:
    if y is None:
        raise DataError("Give the states x and their images y, or Snapshots, or a system.")
    before, after = numbers(x, "x"), numbers(y, "y")
    if before.ndim != 2 or before.shape != after.shape:
        raise DataError(f"x has shape {before.shape} and y has {after.shape}. Give both as (samples, variables).")
    require_dimension(before.shape[1])
    known = np.isfinite(before).all(axis=1)
    require_samples(int(known.sum()), before.shape[1])
    names = tuple(map(str, getattr(x, "columns", [f"x{number + 1}" for number in range(before.shape[1])])))
    frame = Frame.of(names, hull(before[known]) if box is None else box)
    return Pairs(before[known], after[known], dt or 1.0, "time unit", frame)


def from_snapshots(data: Snapshots, box: Any) -> Pairs:
    """Finely sampled trajectories are paired several rows apart, so that motion outweighs noise."""
    require_dimension(data.variables)
    require_samples(len(data), data.variables)
    states, lengths = numbers(data.load().states, "The data"), np.diff(data.breaks)
    left = np.repeat(data.breaks[1:] - 1, lengths) - np.arange(len(states))  # rows to the trajectory's end
    bounded = np.repeat(_bounded(states[data.breaks[:-1]], states[data.breaks[1:] - 1]), lengths)
    first = np.repeat(lengths - 1, lengths) == left
    frame = Frame.of(tuple(data.layout.names), hull(states[first | bounded & (left > 0)]) if box is None else box)

    points, stride = frame.scale(states), 1
    while 4 * stride <= np.median(lengths):
        rows = np.flatnonzero((left >= stride) & bounded)
        if np.mean((points[rows + stride] - points[rows]) ** 2) > 0.3 * points[rows].var(axis=0).mean():
            break
        stride *= 2
    rows = np.flatnonzero(left >= stride)
    return Pairs(states[rows], states[rows + stride], stride * data.dt, data.time_unit, frame)


def _bounded(firsts: np.ndarray, lasts: np.ndarray) -> np.ndarray:
    """Which trajectories may stretch the box: one that runs away would leave the basin a speck in it."""
    low, high = hull(firsts).T
    near = ((lasts >= low - (high - low) / 2) & (lasts <= high + (high - low) / 2)).all(axis=1)
    return near if near.sum() >= FEW_TRAJECTORIES else np.ones(len(firsts), bool)
