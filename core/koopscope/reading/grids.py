"""Where the cells of a field lie, and how large they are."""

import re
from typing import Any

import numpy as np
import xarray as xr

from koopscope.reading.account import Account

EQUATORIAL_RADIUS, ECCENTRICITY_SQUARED = 6378.137, 6.69438e-3  # WGS 84, in km
GEOGRAPHIC = {"latitude": r"(nav_|x|t)?lat(itude)?", "longitude": r"(nav_|x|t)?lon(g|gitude)?"}
DEGREES = {"latitude": "degrees_north", "longitude": "degrees_east"}


def is_geographic(name: str, attrs: dict[Any, Any]) -> str | None:
    """ "latitude" or "longitude" for a variable that is one, and otherwise None."""
    for kind, pattern in GEOGRAPHIC.items():
        if re.fullmatch(pattern, name, re.IGNORECASE) or str(attrs.get("units")) == DEGREES[kind]:
            return kind
    return None


def with_coordinates(series: xr.DataArray, dataset: xr.Dataset, name: str, skipped: set, whole: bool) -> xr.DataArray:
    """The axes that a data set gives its variable and, if the `whole` grid is wanted, the cells' places and areas."""
    attrs = dataset[name].attrs | dataset[name].encoding
    dims = [dim for dim in dataset[name].dims if dim not in skipped]
    for label, item in dataset.variables.items():
        if not item.dims or not set(item.dims) <= set(dims) or item.ndim > 2:
            continue
        kind, units = (
            is_geographic(str(label), item.attrs),
            {"units": str(item.attrs["units"])} if "units" in item.attrs else {},
        )
        is_axis = (
            item.ndim == 1
            and item.dims[0] not in dataset.variables
            and ((kind and len(dims) > 1) or "axis" in item.attrs)
        )
        if item.dims == (label,) or is_axis:
            values = item.values if item.dtype.kind in "iuf" else item.values.astype(str)
            series = series.assign_coords(
                {item.dims[0]: (item.dims, values, {"units": DEGREES[kind]} if kind else units)}
            )
        elif whole and kind and item.ndim == 2:
            series = series.assign_coords({kind: (item.dims, item.values, {"units": DEGREES[kind]})})
        elif whole and (label == "cell_area" or f"area: {label} " in f"{attrs.get('cell_measures')} "):
            factor = 1e-6 if units.get("units") in ("m2", "m^2", "m²") else 1
            area = np.where(item.values < 1e19, factor * item.values, 0).clip(min=0)
            series = series.assign_coords(cell_area=(item.dims, area))
    mapping = dataset.variables.get(attrs.get("grid_mapping"))
    is_plane = len(dims) == 2 and all(
        dim in series.coords and not is_geographic(str(dim), series[dim].attrs) for dim in dims
    )
    if whole and is_plane and mapping is not None and not set(GEOGRAPHIC) <= set(series.coords):
        return with_projection(_upright(series, dims), mapping.attrs)
    return series


def with_projection(series: xr.DataArray, mapping: dict[Any, Any]) -> xr.DataArray:
    """Latitude and longitude from a CF grid mapping, for a series whose last dimensions are y and x.

    Only an EPSG code or CF's numbers are used, since the text forms of a projection can name files.
    """
    from pyproj import CRS, Transformer
    from pyproj.exceptions import ProjError

    code = re.search(r"\d+$", str(mapping.get("srid", mapping.get("epsg_code", ""))))
    numbers = {key: value for key, value in mapping.items() if not isinstance(value, str) or key == "grid_mapping_name"}
    y, x = (
        series[dim].values * (1000.0 if series[dim].attrs.get("units") == "km" else 1.0) for dim in series.dims[-2:]
    )
    try:
        crs = CRS.from_epsg(code[0]) if code else CRS.from_cf(numbers)
        base = crs.source_crs or crs.geodetic_crs
        longitude, latitude = Transformer.from_crs(crs, base, always_xy=True).transform(*np.meshgrid(x, y))
    except (ProjError, KeyError):
        return series  # the plane can still be mapped, with cells of equal weight
    places = {"latitude": latitude, "longitude": longitude}
    return series.assign_coords(
        {kind: (series.dims[-2:], values, {"units": DEGREES[kind]}) for kind, values in places.items()}
    )


def mapped(series: xr.DataArray, account: Account) -> xr.DataArray:
    """A field with rows that run north or up, numbers along both axes, and an area for cells that differ in size."""
    dims = [dim for dim in series.dims[1:] if dim != "variable"]
    if len(dims) < 2:
        return series
    series = _upright(series, dims[-2:])
    up, across = series.dims[-2:]
    for dim in (up, across):
        if dim not in series.coords or series[dim].dtype.kind not in "iuf":
            series = series.assign_coords({dim: np.arange(series.sizes[dim])})
    kinds = [is_geographic(str(dim), series[dim].attrs) for dim in (up, across)]
    if kinds[1] == "longitude":  # a region that straddles the seam of its longitudes
        series = series.assign_coords({across: series[across].copy(data=np.unwrap(series[across].values, period=360))})
    if "cell_area" in series.coords:
        account.say("Grid", "Cells are weighted by the areas that the file gives.")
        return series
    if min(series.shape[-2:]) < 2:
        return series
    if all(kind in series.coords and series[kind].dims == (up, across) for kind in GEOGRAPHIC):
        area = _areas(series["latitude"].values, series["longitude"].values)
    else:
        height, width = (np.abs(np.gradient(series[dim].values.astype(float))) for dim in (up, across))
        height *= np.cos(np.radians(series[up].values)).clip(min=0) if kinds[0] == "latitude" else 1
        area = np.outer(height, width)
        if np.allclose(area, area.flat[0], rtol=1e-3, atol=0):
            return series
    if not (np.isfinite(area).all() and area.max() > 0):
        return series
    account.say("Grid", "Cells are weighted by their area, worked out from the coordinates.")
    return series.assign_coords(cell_area=((up, across), area))


def _upright(series: xr.DataArray, dims: list) -> xr.DataArray:
    first = str(dims[0])
    runs_across = is_geographic(first, series[first].attrs) == "longitude" or re.fullmatch(r"(?i)xc?|xgrid", first)
    return series.transpose(..., *(dims[::-1] if runs_across else dims))


def _areas(latitude: np.ndarray, longitude: np.ndarray) -> np.ndarray:
    """In km²: the parallelogram that a step along each axis spans on the ellipsoid. It holds at the pole too."""
    with np.errstate(invalid="ignore"):
        north, east = np.radians(latitude, dtype=float), np.radians(longitude, dtype=float)
        normal = EQUATORIAL_RADIUS / np.sqrt(1 - ECCENTRICITY_SQUARED * np.sin(north) ** 2)
        ring, height = normal * np.cos(north), normal * (1 - ECCENTRICITY_SQUARED) * np.sin(north)
        places = np.stack([ring * np.cos(east), ring * np.sin(east), height], axis=-1)
        return np.nan_to_num(np.linalg.norm(np.cross(*np.gradient(places, axis=(0, 1))), axis=-1))
