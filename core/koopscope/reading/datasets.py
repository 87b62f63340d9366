"""Labelled data sets, as NetCDF, Zarr and xarray hold them. Only the chosen variables and times are loaded."""

import re

import numpy as np
import xarray as xr

from koopscope.data.geometry import is_lazy
from koopscope.errors import DataError
from koopscope.reading import sea_ice, streamed
from koopscope.reading.account import Account
from koopscope.reading.choices import NONE
from koopscope.reading.files import File
from koopscope.reading.grids import is_geographic, with_coordinates
from koopscope.reading.joining import TRIAL_NAME, side_by_side
from koopscope.reading.limits import decoded_bytes, require_room, require_unpacked
from koopscope.reading.packing import KEPT_ATTRIBUTES, repacked, unpacked
from koopscope.reading.stamps import TIME_NAME, as_snapshot, decoded, in_range

ALL_LEVELS = "all"
REFERENCES = ("bounds", "climatology", "coordinates", "grid_mapping", "cell_measures")


def series_of_dataset(dataset: xr.Dataset, file: File | None, account: Account) -> list[xr.DataArray]:
    """`file` is None for a caller's own object, which is never changed."""
    measured = _measurements(dataset)
    if not measured:
        if file and not file.is_alone:
            account.tally("Left out", "Files with no data", 1)
            return []
        raise DataError(f"{file.name if file else 'The data'} holds no array of numbers to analyse.")
    clocks = _clocks(dataset)
    timed = [name for name in measured if clocks and set(dataset[clocks[0]].dims) & set(dataset[name].dims)] or measured
    chosen = account.variables(_likely(dataset, timed), measured if account.choices.time_column else timed)
    first = dataset.variables[chosen[0]]
    if unlike := [name for name in chosen if set(dataset[name].dims) != set(first.dims)]:
        raise DataError(f"{chosen[0]} and {unlike[0]} have different dimensions. Choose variables on one grid.")
    if file:  # the coordinates and masks that may be loaded with it
        beside = [item for item in dataset.variables.values() if item.ndim <= 2 and set(item.dims) <= set(first.dims)]
        lengths = [decoded_bytes((length,), 8) for length in first.shape]
        require_unpacked(max(lengths + [item.nbytes for item in beside]), file.name, file.size)

    time, stamps = _time_axis(dataset, first, clocks, file, account)
    if time and stamps is not None:
        rows = in_range(stamps, account)
        dataset, stamps = dataset.isel({time: rows}), stamps[rows]
    dataset = dataset.isel({dim: 0 for dim, length in first.sizes.items() if length == 1 and dim != time})
    trial = _trial_dimension(dataset, chosen[0], time, account)
    dataset = _at_level(dataset, [dim for dim in dataset[chosen[0]].dims if dim not in (time, trial)], account)

    size = sum(decoded_bytes(dataset[name].shape, dataset[name].dtype.itemsize) for name in chosen)
    steps, fields = dataset.sizes.get(time, 1), {name: dataset.variables[name] for name in chosen}
    # Many files of sea ice are averaged as they are read.
    is_ice = file and not file.is_alone and first.attrs.get("standard_name") == sea_ice.CONCENTRATION
    stays = any(map(is_lazy, fields.values())) or bool(file and not is_ice and streamed.is_too_large(file, size, steps))
    if not stays:
        (file.admit if file else require_room)(size, steps, "snapshots")
    elif file:
        require_unpacked(size, file.name, file.size)
    values = [
        streamed.unpacked_lazily(field, file, time, account) if stays else _loaded(field, file, account)
        for field in fields.values()
    ]
    series = side_by_side(list(map(_named, values, chosen, fields.values())))
    series = with_coordinates(series, dataset, chosen[0], {time, trial}, whole=file is None or file.is_first)
    if file is None or file.is_first:
        series = sea_ice.with_lakes(series, dataset, time)
    if time:
        series = series.rename({time: "time"}).transpose("time", ...)
    else:
        series = as_snapshot(series, file if stamps is None else None, account)
    if stamps is not None:
        series = series.assign_coords(time=stamps)
    if credit := "; ".join(str(dataset.attrs[key])[:120] for key in ("title", "institution") if key in dataset.attrs):
        series.attrs["credit"] = credit + "; copyright EUMETSAT" * ("EUMETSAT" in str(dataset.attrs.get("license")))
    return (
        [series] if trial is None else [series.isel({trial: index}, drop=True) for index in range(series.sizes[trial])]
    )


def _measurements(dataset: xr.Dataset) -> list[str]:
    """Not bounds, coordinates, flags or text."""
    described = [item.attrs | item.encoding for item in dataset.variables.values()]
    referred = {word for attrs in described for key in REFERENCES for word in str(attrs.get(key, "")).split()}
    return [
        str(name)
        for name, item in dataset.data_vars.items()
        if item.dtype.kind in "iufc"
        and item.size > 1
        and name not in referred
        and not re.search(r"(?i)(^|_)(bnds|bounds|flags?)$|^(time|date|datesec)$", str(name))
        and not is_geographic(str(name), item.attrs)
        and " since " not in str(item.attrs.get("units", ""))
        and "flag_masks" not in item.attrs
        and ("flag_values" not in item.attrs or {"units", "scale_factor"} & {*item.attrs, *item.encoding})
    ]


def _likely(dataset: xr.Dataset, names: list[str]) -> list[str]:
    if ice := sea_ice.main_variable({name: dataset[name].attrs for name in names}):
        return [ice]
    ancillary = " ".join(str(dataset[name].attrs.get("ancillary_variables", "")) for name in names).split()
    ranks = {name: sum(length > 1 for length in dataset[name].shape) for name in names if name not in ancillary}
    richest = [name for name, rank in ranks.items() if rank == max(ranks.values())]
    is_table = all(ranks[name] == 1 and dataset[name].dims == dataset[richest[0]].dims for name in richest)
    return richest if is_table or len(richest) == 1 else []


def _clocks(dataset: xr.Dataset) -> list[str]:
    """The variables and dimensions that may be time, the likeliest first."""

    def evidence(name: str) -> int:
        item = dataset.variables.get(name, xr.Variable((), 0))
        declared = item.attrs.get("axis") == "T" or item.attrs.get("standard_name") == "time" or name.lower() == "time"
        dated = item.dtype.kind in "Mm" or " since " in str(item.attrs.get("units", ""))
        dated |= isinstance(dataset.indexes.get(name), xr.CFTimeIndex)
        named = TIME_NAME.fullmatch(name) and (name in dataset.dims or name == "t")
        return (item.ndim <= 1) * (4 * declared + 2 * dated + bool(named))

    names = dict.fromkeys(map(str, [*dataset.dims, *dataset.variables]))
    return sorted(filter(evidence, names), key=lambda name: (evidence(name), name in dataset.variables), reverse=True)


def _time_axis(
    dataset: xr.Dataset, field: xr.Variable, clocks: list[str], file: File | None, account: Account
) -> tuple[str | None, xr.Variable | None]:
    """The dimension of time, or None if the field is one snapshot; and the stamps, if there are any."""
    dims = list(map(str, field.dims))
    usable = [name for name in clocks if set(dataset[name].dims) <= set(dims) or dataset[name].size == 1]
    usable.sort(key=lambda name: dataset[name].size == 1)
    name = account.pick("time_column", usable[0] if usable else NONE, list(dict.fromkeys([*usable, *dims, NONE])))
    if name == NONE:
        if along := [dim for clock in usable for dim in dataset[clock].dims if dim in dims]:
            return str(along[0]), None
        is_map = any(is_geographic(dim, dataset[dim].attrs) for dim in dims if dim in dataset.variables)
        is_snapshot = len(dims) <= 2 and (is_map or (file and not file.is_alone))
        way = account.decide("orientation", "files" if is_snapshot else "rows")
        time = {"rows": dims[0], "columns": dims[-1]}.get(way)
        if time:
            account.say("Time axis", f"No dimension is marked as time, so {time} is taken for it.")
        return time, None
    time = next((str(dim) for dim in dataset[name].dims if dim in dims), None)
    if name not in dataset.variables:
        return time, None
    clock = dataset.variables[name]
    require_room(16.0 * clock.size, clock.size, "time stamps")
    values = np.ravel(clock.values)
    bounds = dataset.variables.get(clock.attrs.get("bounds"))
    # A mean that is stamped with the end of its period would fall in the next month.
    if bounds is not None and bounds.size == 2 * len(values) and np.array_equal(bounds.values[..., 1].ravel(), values):
        starts = bounds.values[..., 0].ravel()
        values = starts + (values - starts) / 2
    account.say("Time axis", f"Times come from {name}.")
    return time, decoded(xr.Variable("time", values, clock.attrs))


def _trial_dimension(dataset: xr.Dataset, name: str, time: str | None, account: Account) -> str | None:
    others = [str(dim) for dim in dataset[name].dims if dim != time]
    if not (time and others):
        return None
    guess = next((dim for dim in others if TRIAL_NAME.fullmatch(dim)), NONE)
    trial = account.pick("trial_column", guess, [*others, NONE])
    return None if trial == NONE else trial


def _at_level(dataset: xr.Dataset, dims: list, account: Account) -> xr.Dataset:
    """A field of three dimensions can be cut to one level of its first, which makes it a map."""
    if len(dims) < 3 or dataset.sizes[dims[0]] > 1000:
        return dataset
    levels = [f"{level:g}" if isinstance(level, float) else str(level) for level in dataset[dims[0]].values.tolist()]
    level = account.pick("level", ALL_LEVELS, [ALL_LEVELS, *levels])
    if level == ALL_LEVELS:
        account.say("Grid", f"All {len(levels)} levels of {dims[0]} are analysed together. Choose one to see maps.")
        return dataset
    account.say("Grid", f"Only the level {dims[0]} = {level} is used.")
    return dataset.isel({dims[0]: levels.index(level)})


def _loaded(variable: xr.Variable, file: File | None, account: Account) -> xr.DataArray:
    raw, attrs = (
        (variable.values, variable.attrs) if file else repacked(variable.values, variable.attrs, variable.encoding)
    )
    return xr.DataArray(unpacked(np.require(raw, raw.dtype.newbyteorder("="), "W"), attrs, account), dims=variable.dims)


def _named(values: xr.DataArray, name: str, variable: xr.Variable) -> xr.DataArray:
    kept = {key: str(variable.attrs[key]) for key in KEPT_ATTRIBUTES if key in variable.attrs}
    values.name, values.attrs = name, {"long_name": name} | kept | values.attrs
    return values
