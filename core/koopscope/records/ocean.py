"""NOAA's reconstruction of sea surface temperature, monthly, 1960 to 2016."""

import xarray as xr

from koopscope.data import About, Snapshots
from koopscope.data.netcdf import NETCDF_LOCK
from koopscope.records import pinned, sources
from koopscope.records.record import Record

TITLE = "Sea surface temperature, 1960-2016"
CREDIT = "NOAA Extended Reconstructed Sea Surface Temperature (ERSST), version 3b"
PREFIX = "ersst-v3b/"


def at_hand() -> bool:
    return pinned.at_hand(sources.pinned_names(PREFIX))


def sea_surface_temperature(area_weighted: bool = True) -> Snapshots:
    """Monthly temperature in °C on a global 2° grid."""
    paths = pinned.fetch(sources.pinned_names(PREFIX), "the sea surface temperature record")
    with NETCDF_LOCK:
        field = xr.concat([xr.load_dataarray(path, engine="netcdf4") for path in paths], "time", join="exact")
    field = field.drop_attrs().assign_attrs(long_name="Sea surface temperature", units="°C")
    field = field.assign_coords(
        lat=field["lat"].assign_attrs(units="degrees_north"),
        lon=field["lon"].assign_attrs(units="degrees_east"),
        land=field.isnull().all("time").drop_attrs().variable,
    )
    about = About(TITLE, credit=CREDIT, kernel="polynomial-exponential")  # the paper's, for sea surface height
    return Snapshots.from_series(field, dt=1, time_unit="month", area_weighted=area_weighted, about=about)


RECORD = Record(TITLE, sea_surface_temperature, at_hand, True, "Downloads 45 MB from GitHub on first use.")
