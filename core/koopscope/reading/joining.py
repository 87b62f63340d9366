"""Several variables as one state, and several files as one record or as trials."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, pairwise

import numpy as np
import xarray as xr

from koopscope.data.geometry import is_lazy
from koopscope.data.labelled import in_memory
from koopscope.errors import DataError
from koopscope.reading.account import Account, listed
from koopscope.reading.choices import NONE
from koopscope.reading.limits import require_room
from koopscope.reading.stamps import is_dated

TRIAL_NAME = re.compile(
    r"(?i)(trial|run|traj|trajectory|episode|experiment|segment|subject|member|realization|realisation|ensemble|sweep)"
    r"s?([ _]?(id|no|number|index))?|id"
)
BY_FILE = "file"


def side_by_side(fields: list[xr.DataArray]) -> xr.DataArray:
    if len(fields) == 1:
        return fields[0]
    first = fields[0]
    renamed = {"variable": "cell"} if "variable" in first.dims else {}
    joined = xr.concat([field.rename(renamed) for field in fields], "variable", combine_attrs="drop_conflicts")
    names = [str(field.name) for field in fields]
    return joined.assign_coords(variable=names).rename(", ".join(names)).transpose(*set(first.dims) & {"time"}, ...)


def alike(pieces: Iterable[tuple[str, xr.DataArray]]) -> Iterator[xr.DataArray]:
    """Each named piece, once it is found to have the variables, grid, units and kind of time of the first."""
    pieces = iter(pieces)
    for origin, first in pieces:
        yield first
        for name, piece in pieces:
            if "variable" in first.coords and "variable" in piece.coords:
                wanted, found = (item["variable"].values.tolist() for item in (first, piece))
                if sorted(wanted) != sorted(found):
                    raise DataError(
                        f"{origin} has {listed(wanted)}, but {name} has {listed(found)}. Choose shared variables."
                    )
                piece = piece if wanted == found else piece.sel(variable=wanted)
            differences = {
                "grids": piece.shape[1:] != first.shape[1:]
                or not all(_same_axis(first, piece, axis) for axis in range(1, first.ndim)),
                "units": piece.attrs.get("units") != first.attrs.get("units"),
                "kinds of time": _kind_of_time(piece) != _kind_of_time(first),
            }
            for what in filter(differences.get, differences):
                raise DataError(f"{origin} and {name} have different {what}. Open files of one kind together.")
            yield piece


def _same_axis(first: xr.DataArray, piece: xr.DataArray, axis: int) -> bool:
    one, other = (item[item.dims[axis]].values for item in (first, piece))
    if one.dtype.kind == other.dtype.kind == "f":
        return np.allclose(one, other, rtol=1e-6, atol=0, equal_nan=True)
    return np.array_equal(one, other)


def _kind_of_time(series: xr.DataArray) -> object:
    if "time" not in series.coords:
        return None
    stamps = series["time"]
    return type(stamps.values[0]) if stamps.dtype == object else (stamps.dtype.kind == "M", stamps.attrs.get("units"))


def gathered(pieces: Iterable[xr.DataArray]) -> list[xr.DataArray]:
    """Stops as soon as the pieces outgrow the memory."""
    kept, size, rows = [], 0, 0
    for piece in pieces:
        kept.append(piece)
        size, rows = size + piece.nbytes * (not is_lazy(piece)), rows + len(piece)
        if len(kept) > 1:
            require_room(size, rows, "snapshots")
    return kept


def are_trials(pieces: list[xr.DataArray], account: Account) -> bool:
    """Files continue one another if they are dated, or single snapshots, or if their times do not overlap."""
    first = pieces[0]
    if is_dated(first) or all(len(piece) == 1 for piece in pieces):
        separate = False
    elif "time" in first.coords:
        spans = sorted((piece["time"].values.min(), piece["time"].values.max()) for piece in pieces)
        separate = any(later[0] < earlier[1] for earlier, later in pairwise(spans))
    else:
        separate = True
    columns = [name for name in account.offered.get("trial_column", ()) if name not in (NONE, BY_FILE)]
    return account.decide("trial_column", BY_FILE if separate else NONE, [*columns, BY_FILE, NONE]) == BY_FILE


def end_to_end(pieces: list[xr.DataArray]) -> xr.DataArray:
    """With the labels of the first."""
    first = pieces[0]
    if len(pieces) == 1:
        return first
    order = pieces
    if "time" in first.coords:
        order = (
            pieces
            if any("trial" in piece.coords for piece in pieces)
            else sorted(pieces, key=lambda piece: piece["time"].values[0])
        )
    coords = {
        name: ("time", np.concatenate([piece[name].values for piece in order]), item.attrs)
        if "time" in item.dims
        else item.variable
        for name, item in first.coords.items()
    }
    return xr.DataArray(np.concatenate([piece.data for piece in order]), coords, first.dims, first.name, first.attrs)


def averaged(pieces: Iterable[xr.DataArray], period: str, account: Account) -> xr.DataArray:
    """Daily or monthly means of the values present. The pieces are summed as they arrive, and are not kept."""
    pieces = iter(pieces)
    first = next(pieces)
    if not is_dated(first):
        raise DataError(f"The data has no dates, so it has no {period} means. Set average to 'none'.")
    sums: dict[object, np.ndarray] = {}
    counts: dict[object, np.ndarray] = {}
    for piece in chain.from_iterable(map(_in_stretches, chain([first], pieces))):
        stamps = piece["time"].values
        if stamps.dtype == object:
            midnight = dict.fromkeys(("hour", "minute", "second", "microsecond"), 0)
            stamps = np.array(
                [stamp.replace(**midnight, day=1 if period == "monthly" else stamp.day) for stamp in stamps]
            )
        else:
            stamps = stamps.astype("M8[M]" if period == "monthly" else "M8[D]").astype("M8[s]")
        order = np.argsort(stamps, kind="stable")
        starts, edges = np.unique(stamps[order], return_index=True)
        for start, rows in zip(starts, np.split(order, edges[1:]), strict=True):
            block = piece.values[rows]
            present = np.isfinite(block)
            total = np.where(present, block, 0).sum(axis=0, dtype=np.result_type(block, float))
            sums[start] = (sums.get(start, 0) + total).astype(np.result_type(block, np.float32))
            counts[start] = counts.get(start, 0) + present.sum(axis=0, dtype=np.float32)
        require_room(len(sums) * 4 * first[0].size, len(sums), f"{period} means")
    starts = np.sort(np.array(list(sums)))
    with np.errstate(invalid="ignore"):
        means = np.stack([sums.pop(start) / counts.pop(start) for start in starts])
    account.say("Changes", f"Values were replaced by their {period} means.")
    return on_times(first, means, starts)


def _in_stretches(series: xr.DataArray) -> Iterable[xr.DataArray]:
    if not is_lazy(series):
        return [series]
    from koopscope.large.states import LazyStates

    return (in_memory(series[rows], "Averaging") for rows in LazyStates(series.data).row_pieces())


def on_times(series: xr.DataArray, values: np.ndarray, stamps: np.ndarray) -> xr.DataArray:
    """Other values at other times, with the labels of `series`."""
    coords = {name: item.variable for name, item in series.coords.items() if "time" not in item.dims}
    coords["time"] = xr.Variable("time", stamps, series["time"].attrs)
    return xr.DataArray(values, coords, series.dims, series.name, series.attrs)
