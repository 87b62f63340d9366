"""Arrays, frames and lists of them, as labelled series with time first."""

from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from koopscope.data.geometry import is_lazy
from koopscope.errors import DataError


def as_trajectories(values: Any) -> list[xr.DataArray]:
    """A list of arrays or frames is several trajectories; a list of numbers, or of rows of them, is one."""
    several = isinstance(values, list | tuple) and len(values) > 0
    several = several and not isinstance(values[0], list | tuple) and np.ndim(values[0]) > 0
    trajectories = [as_labelled(item) for item in (values if several else [values])]
    shapes = {series.shape[1:] for series in trajectories}
    if len(shapes) > 1:
        raise DataError(
            f"The series have snapshots of different shapes, {sorted(shapes)}. "
            "Give every series the same variables, with time first."
        )
    first = trajectories[0]
    return [first, *(_in_order_of(first, series) for series in trajectories[1:])]


def as_labelled(values: Any) -> xr.DataArray:
    if isinstance(values, xr.Dataset):
        raise DataError("A Dataset holds several variables. Choose one, or give it to ks.read.")
    if isinstance(values, pd.Series):
        values = values.to_frame(values.name or "value")
    if isinstance(values, pd.DataFrame):
        values = _from_frame(values)
    if not isinstance(values, xr.DataArray):
        values = _from_array(values)
    if values.ndim == 0:
        raise DataError("The data must be an array, a DataFrame or a DataArray, with time first.")
    if values.dtype.kind not in "biufc":
        raise DataError(f"The values must be numbers, not {values.dtype}. Remove or convert the text.")
    if values.size == 0:
        raise DataError(f"The data is empty (shape {values.shape}). Give at least two snapshots.")
    time = next((name for name in values.dims if str(name).lower() == "time"), values.dims[0])
    return values if time == values.dims[0] else values.transpose(time, ...)


def in_memory(series: xr.DataArray, purpose: str) -> xr.DataArray:
    """For what cannot be done piece by piece. A lazy series is loaded if it fits, and is otherwise refused."""
    if not is_lazy(series):
        return series
    from koopscope.large.states import LazyStates, require_loadable

    require_loadable(len(series), series.nbytes // max(len(series), 1), purpose)
    return series.copy(deep=False, data=np.asarray(LazyStates(series.data)).reshape(series.shape))


def _from_array(values: Any) -> xr.DataArray:
    is_dask = hasattr(values, "dask") and is_lazy(values)
    if is_dask and np.isnan(values.shape).any():
        raise DataError("The Dask array's size is unknown. Call compute_chunk_sizes() on it first.")
    try:
        array = values if is_dask else np.ma.asarray(values)
    except ValueError as error:
        raise DataError("The rows differ in length. Give several series as a list of arrays.") from error
    cells = ["variable"] if array.ndim == 2 else [f"dim_{axis}" for axis in range(1, array.ndim)]
    return xr.DataArray(array if is_dask or np.ma.is_masked(array) else array.data, dims=["time", *cells][: array.ndim])


def _from_frame(frame: pd.DataFrame) -> xr.DataArray:
    dates = frame.select_dtypes(["datetime", "datetimetz"]).columns
    if len(dates) == 1 and not isinstance(frame.index, pd.DatetimeIndex):
        frame = frame.set_index(dates[0])
    numbers = frame.select_dtypes("number", exclude="timedelta")
    if numbers.columns.empty:
        raise DataError("The table has no numeric column. Convert the measurements to numbers.")
    is_complex = any(dtype.kind == "c" for dtype in numbers.dtypes)
    series = xr.DataArray(
        numbers.to_numpy(complex if is_complex else float, na_value=np.nan),
        dims=("time", "variable"),
        coords={"variable": [str(name) for name in numbers.columns]},
    )
    index = frame.index.to_timestamp() if isinstance(frame.index, pd.PeriodIndex) else frame.index
    if isinstance(index, pd.DatetimeIndex) and index.tz is not None:
        index = index.tz_convert(None)
    return series.assign_coords(time=index.to_numpy()) if index.dtype.kind in "iufMm" else series


def _in_order_of(first: xr.DataArray, series: xr.DataArray) -> xr.DataArray:
    """Columns are matched by name, so that a reordered table cannot swap two variables."""
    if "variable" not in first.coords or "variable" not in series.coords:
        return series
    wanted, found = (item["variable"].values.tolist() for item in (first, series))
    if sorted(wanted) != sorted(found):
        raise DataError(f"The series have different columns, {wanted} and {found}. Give each the same ones.")
    return series if wanted == found else series.sel(variable=wanted)
