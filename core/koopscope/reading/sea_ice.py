"""Sea-ice concentration from any source, laid out as the built-in records are."""

from typing import Any

import numpy as np
import xarray as xr

from koopscope.reading.account import Account
from koopscope.records.coastlines import sea_number

CONCENTRATION = "sea_ice_area_fraction"  # its CF standard name
PREFERRED = ("ice_conc", "cdr_seaice_conc_monthly", "cdr_seaice_conc")
LONGEST_OUTAGE = 3  # months that are interpolated, as in the paper of Colbrook, Mezić and Stepanenko
MOST_DAILY_MAPS = 1_000  # a longer record is averaged by month
HOLE_LATITUDE = 84  # there is no land beyond it, and the widest pole hole begins just inside it


def is_concentration(series: xr.DataArray) -> bool:
    return series.attrs.get("standard_name") == CONCENTRATION


def main_variable(described: dict[str, dict[Any, Any]]) -> str | None:
    """The product itself, or the newest satellite's. A file with other fields in it has no main variable."""
    ice = [name for name, attrs in described.items() if attrs.get("standard_name") == CONCENTRATION]
    satellites = sorted((name for name in ice if name.endswith("_ICECON")), key=lambda name: name[1:])
    return next((name for name in (*PREFERRED, *satellites[-1:]) if name in ice), None)


def with_lakes(series: xr.DataArray, dataset: xr.Dataset, time: str | None) -> xr.DataArray:
    """OSI SAF gives ice on lakes too, and marks them with a bit of its status flag."""
    flag = dataset.variables.get("status_flag")
    if flag is None or not is_concentration(series) or set(flag.dims) != set(series.dims) or not flag.size:
        return series
    bits = dict(
        zip(str(flag.attrs.get("flag_meanings")).split(), np.ravel(flag.attrs.get("flag_masks", [])), strict=False)
    )
    if "lake" not in bits:
        return series
    flag = flag.isel({time: 0}) if time else flag
    return series.assign_coords(lake=(flag.dims, np.nan_to_num(flag.values).astype(int) & int(bits["lake"]) > 0))


def laid_out(series: xr.DataArray, account: Account) -> xr.DataArray:
    """As a fraction, with the `land`, `pole_hole` and `sea` of every cell, where the grid is a polar map."""
    if (
        series.ndim != 3
        or not {"latitude", "longitude", "cell_area"} <= set(series.coords)
        or series["latitude"].ndim != 2
    ):
        return series
    values = np.divide(series.values, 100 if series.attrs.get("units") in ("%", "percent") else 1, dtype=np.float32)
    latitude, longitude = series["latitude"].values, series["longitude"].values
    seen = np.isfinite(values)
    land = ~seen.any(axis=0) & (latitude <= HOLE_LATITUDE)
    if "lake" in series.coords:
        land |= series["lake"].values
        account.tally("Masks", "Cells of lakes, left out", series["lake"].values.sum())
    # The hole shrank with each new satellite. Cells that came into view would otherwise fake a trend.
    polar, counts = latitude > HOLE_LATITUDE, seen.sum(axis=(1, 2))
    absences = ~seen[:, polar][counts > 0.9 * counts.max()]
    hole = np.zeros_like(land)
    hole[polar] = absences.sum(axis=0) >= min(LONGEST_OUTAGE + 1, len(absences))
    account.tally("Masks", "Cells of the largest pole hole, left out at all times", hole.sum())
    values[:, land | hole] = np.nan
    masks = {"land": land, "pole_hole": hole}
    if latitude.min() > 0 and account.choices.remove == "nothing":  # the sea-ice views need true concentrations
        masks["sea"] = (sea_number(longitude, latitude) * ~land).astype(np.int8)
        account.say("Grid", "Seas are named by boxes of latitude and longitude, so their borders are approximate.")
    series = series.copy(deep=False, data=values).drop_vars("lake", errors="ignore")
    series = series.assign_attrs(long_name="Sea-ice concentration", units="fraction")
    return series.assign_coords({name: (series.dims[1:], mask) for name, mask in masks.items()})
