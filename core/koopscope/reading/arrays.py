"""Bare arrays, as MATLAB, NumPy and HDF5 hold them: which is the data, and which of its axes is time."""

import math
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np
import xarray as xr

from koopscope.errors import DataError
from koopscope.reading.account import Account
from koopscope.reading.choices import NONE
from koopscope.reading.codes import without_codes
from koopscope.reading.files import File
from koopscope.reading.joining import side_by_side
from koopscope.reading.limits import decoded_bytes
from koopscope.reading.orientation import likely_orientation
from koopscope.reading.stamps import TIME_NAME, as_snapshot

STEP_NAME, RATE_NAME = re.compile(r"(?i)dt|delta_?t|time_?step|ts"), re.compile(r"(?i)fs|sampl(e|ing)_?(rate|freq\w*)")
AXIS_NAMES = ("lat", "latitude", "lon", "longitude", "x", "y", "z")


class Stored(NamedTuple):
    """An array that has not been read yet."""

    shape: tuple[int, ...]
    dtype: np.dtype
    load: Callable[[], np.ndarray]

    @property
    def lengths(self) -> tuple[int, ...]:
        return tuple(length for length in self.shape if length != 1)

    @property
    def nbytes(self) -> int:
        return decoded_bytes(self.shape, self.dtype.itemsize)


def series_of_arrays(
    tree: dict[str, Any], file: File | None, account: Account, time_last: bool = False
) -> list[xr.DataArray]:
    """`tree` nests dictionaries, lists and arrays. `time_last` is the format's custom, which counts as a hint."""
    found = dict(_flattened(tree, ""))

    def load(name: str) -> list[np.ndarray]:
        if file:
            file.admit(sum(item.nbytes for item in found[name]))
        return [item.load().reshape(item.lengths) for item in found[name]]

    vectors = [name for name, trials in found.items() if len(trials[0].lengths) == 1]
    clocks = [name for name in vectors if TIME_NAME.fullmatch(_leaf(name)) or found[name][0].dtype.kind in "Mm"]
    sizes = {name: sum(math.prod(item.shape) for item in trials) for name, trials in found.items()}
    sizes = {
        name: size for name, size in sizes.items() if found[name][0].lengths and found[name][0].dtype.kind in "iufc"
    }
    field_lengths = {length for name in sizes if name not in vectors for length in found[name][0].lengths}
    axes = [name for name in vectors if _leaf(name).lower() in AXIS_NAMES and sizes.get(name) in field_lengths]
    # Beside a vector called time, one called T is a measurement.
    clocks = [name for name in clocks if _leaf(name) != "T"] or clocks
    names = [name for name in sizes if name not in (*clocks, *axes, account.choices.time_column)]
    if not names:
        raise DataError(f"{file.name if file else 'The data'} holds no array of numbers to analyse.")
    largest = [name for name in names if sizes[name] == max(sizes[other] for other in names)]
    chosen = account.variables(largest if len(largest) == 1 or set(largest) <= set(vectors) else [], names)
    shapes = [item.lengths for item in found[chosen[0]]]
    if unlike := [name for name in chosen if [item.lengths for item in found[name]] != shapes]:
        raise DataError(f"{chosen[0]} and {unlike[0]} differ in shape. Choose variables of one shape.")

    fitting = [name for name in vectors if name not in chosen and _fits(found[name], shapes)]
    # Of Time_id and Time_test, the one for Y_id ends as it does.
    likely = sorted((name for name in fitting if name in clocks), key=lambda name: name[-2:] != chosen[0][-2:])
    clock = account.pick("time_column", likely[0] if likely else NONE, [*fitting, NONE])
    stamps = None if clock == NONE else load(clock)
    arrays = {name: [without_codes(values, account) for values in load(name)] for name in chosen}
    axis = _time_axis(arrays[chosen[0]], stamps, file, account, time_last)
    if stamps is not None:
        account.say("Time axis", f"Times come from {clock}.")
    step = None if stamps is not None else _declared_step(found, load, account)

    labels = {_leaf(name): load(name)[0] for name in axes}
    trials = []
    for index in range(len(shapes)):
        fields = [_labelled(arrays[name][index], axis, labels).rename(name) for name in chosen]
        series = side_by_side(fields)
        if axis is None:
            series = as_snapshot(series, file, account)
        elif stamps is not None:
            series = series.assign_coords(time=stamps[index % len(stamps)])
        trials.append(series.assign_coords(time=step * np.arange(len(series))) if step and axis is not None else series)
    return trials


def _flattened(item: Any, name: str) -> Iterator[tuple[str, list[Stored]]]:
    """Each variable with its trials. A list of like arrays is trials, and so is each field of a list of structs."""
    if isinstance(item, np.ndarray) and item.dtype == object:
        item = list(item.ravel())
    if (
        isinstance(item, list)
        and item
        and all(isinstance(part, dict) and part.keys() == item[0].keys() for part in item)
    ):
        item = {key: [part[key] for part in item] for key in item[0]}
    if isinstance(item, dict):
        for key, part in item.items():
            yield from _flattened(part, f"{name}.{key}" if name else key)
    elif isinstance(item, list):
        parts = [pair for index, part in enumerate(item, 1) for pair in _flattened(part, f"{name}{{{index}}}")]
        shapes = [trials[0].lengths for _, trials in parts]
        is_plain = all(len(trials) == 1 and label.endswith("}") for label, trials in parts)
        if parts and is_plain and len(set(map(len, shapes))) == 1 and len(_varying_axes(shapes)) <= 1:
            yield name, [trials[0] for _, trials in parts]
        else:
            yield from parts
    else:
        if isinstance(item, np.ndarray | np.number | int | float | complex):
            array = np.asarray(item)
            item = Stored(array.shape, array.dtype, lambda: array)
        if isinstance(item, Stored) and item.dtype.kind in "iufcMm" and 0 not in item.shape:
            yield name, [item]


def _leaf(name: str) -> str:
    return re.split(r"[./]", name)[-1]


def _varying_axes(shapes: list[tuple[int, ...]]) -> list[int]:
    return [axis for axis, lengths in enumerate(zip(*shapes, strict=True)) if len(set(lengths)) > 1]


def _fits(clock: list[Stored], shapes: list[tuple[int, ...]]) -> bool:
    return len(clock) in (1, len(shapes)) and all(
        clock[index % len(clock)].lengths[0] in shape for index, shape in enumerate(shapes)
    )


def _time_axis(
    trials: list[np.ndarray], stamps: list[np.ndarray] | None, file: File | None, account: Account, time_last: bool
) -> int | None:
    """None where the whole array is one snapshot."""
    first, varying = trials[0], _varying_axes([trial.shape for trial in trials])
    possible = varying or [axis for axis, length in enumerate(first.shape) if not stamps or length == len(stamps[0])]
    if len(possible) == 1 and (stamps or varying):
        return possible[0]
    is_dated_snapshot = file and not file.is_alone and file.date is not None and not stamps and first.ndim <= 2
    # Every file is turned as the first was.
    earlier = account.used.get("orientation")
    way = account.decide(
        "orientation", earlier or ("files" if is_dated_snapshot else likely_orientation(first, time_last))
    )
    if way == "files":
        return None
    if first.ndim > 1:
        account.say(
            "Time axis", f"Snapshots are taken to be the {way} of the {' × '.join(map(str, first.shape))} array."
        )
    return possible[0 if way == "rows" else -1]


def _declared_step(
    found: dict[str, list[Stored]], load: Callable[[str], list[np.ndarray]], account: Account
) -> float | None:
    for name, trials in found.items():
        for pattern, power in ((STEP_NAME, 1), (RATE_NAME, -1)):
            is_scalar = not trials[0].lengths and trials[0].dtype.kind in "iuf"
            if is_scalar and pattern.fullmatch(_leaf(name)) and 0 < (value := float(load(name)[0])) < np.inf:
                account.say("Time axis", f"The step comes from {name}.")
                return value**power
    return None


def _labelled(values: np.ndarray, axis: int | None, labels: dict[str, np.ndarray]) -> xr.DataArray:
    """Each other axis takes the name and values of a vector of its length."""
    dims = [] if axis is None else ["time"]
    values, coords = values if axis is None else np.moveaxis(values, axis, 0), {}
    shape = values.shape[len(dims) :]
    plain = {1: ["variable"], 2: ["row", "column"]}.get(len(shape), [f"dim_{index + 1}" for index in range(len(shape))])
    for length, default in zip(shape, plain, strict=True):
        name = next((name for name, label in labels.items() if len(label) == length and name not in dims), default)
        dims.append(name)
        if name in labels:
            coords[name] = labels[name]
    return xr.DataArray(values, coords, dims)
