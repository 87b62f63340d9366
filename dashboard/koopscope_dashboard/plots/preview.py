"""A first look at data, before anything is fitted."""

import numpy as np
import xarray as xr

from koopscope.data.clock import CALENDAR_UNITS, month_starts
from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.backend import hv
from koopscope_dashboard.plots.names import with_units
from koopscope_dashboard.plots.thinning import extremes

MOST_SERIES = 4
MOST_STATES = 8_000


def charts(values: xr.DataArray, time_unit: str = "step") -> list[hv.Element]:
    """For data with time first: a curve for each of a few variables, one picture of many, or a field's last map."""
    times, label = _times(values, time_unit)
    name = _named(values.name or "value", values.attrs.get("units"))
    values = values.real
    if values.ndim > 2:
        frame = values[-1][(0,) * (values.ndim - 3)]
        return [_map(frame, name), series(times, values.mean(values.dims[1:]).values, label, "mean of the cells")]
    table = values.values.reshape(len(values), -1)
    across = values[values.dims[1]] if values.ndim == 2 else xr.DataArray([name])
    if table.shape[1] <= MOST_SERIES or across.dtype.kind in "OUT":
        names = [one if isinstance(one, str) else f"{name} {one}" for one in across.values[:MOST_SERIES].tolist()]
        return [series(times, column, label, one) for one, column in zip(names, table.T, strict=False)]
    picture = xr.DataArray(table.T, {"across": across.values, "along": times}, ("across", "along"))
    return [_map(picture, name).opts(xlabel=label, ylabel=_named(across.name, across.attrs.get("units")))]


def series(times: np.ndarray, values: np.ndarray, time_label: str, name: str) -> hv.Element:
    kept = extremes(values := values.astype(float))
    title = style.literal(name).replace("{", "{{").replace("}", "}}")  # HoloViews formats it
    labels = {"xlabel": time_label, "ylabel": "", "yticks": 3, "title": title}  # the chart is too low for a long label
    return hv.Curve((times[kept], values[kept])).opts(color=style.BLUE, line_width=1, **labels, **style.CHART)


def states(points: np.ndarray, names: list[str], images: np.ndarray) -> hv.Element:
    """The first variable against the last, or for a single variable its image against itself."""
    up, label = (points[:, -1], names[-1]) if len(names) > 1 else (images[:, 0], f"next {names[0]}")
    cloud = hv.Points((points[:MOST_STATES, 0], up[:MOST_STATES]))
    return cloud.opts(color=style.BLUE, size=2, alpha=0.6, xlabel=names[0], ylabel=label, **style.CHART)


def _map(frame: xr.DataArray, name: str) -> hv.Image:
    """Drawn on evenly spaced axes from the first coordinate to the last, and thinned to the screen."""
    frame = frame.sortby([dimension for dimension in frame.dims if dimension in frame.coords])
    up, across = (frame[dimension] for dimension in frame.dims)
    ends = [
        axis.values[[0, -1]] if axis.dtype.kind in "iuf" and len(axis) > 1 else (0, len(axis)) for axis in (across, up)
    ]
    pixels = frame.values[:: len(up) // 500 + 1, :: len(across) // 1_000 + 1].astype(np.float32)
    labels = {f"{side}label": _named(axis.name, axis.attrs.get("units")) for side, axis in (("x", across), ("y", up))}
    image = hv.Image(pixels[::-1], bounds=tuple(np.array(ends, float).T.ravel()))
    return image.opts(cmap=style.THERMAL, colorbar=True, clabel=name, **labels, **style.CHART | {"show_grid": False})


def _times(values: xr.DataArray, unit: str) -> tuple[np.ndarray, str]:
    """Trials that each start again are laid end to end."""
    stamps = values[values.dims[0]].values
    if stamps.dtype == object and unit in CALENDAR_UNITS:  # a model's calendar
        stamps = month_starts(values[values.dims[0]])
    if stamps.dtype.kind in "iufM":
        times, label = style.time_axis(stamps, unit)
        if np.all(np.diff(times) > 0):
            return times, label
    return np.arange(len(values), dtype=float), "snapshot"


def _named(name: object, units: object) -> str:
    return style.literal(with_units(name, units))
