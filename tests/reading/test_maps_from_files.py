"""Gridded files on the maps, and sea ice in OSI SAF's layout through the paper's analysis."""

import numpy as np
import pandas as pd
import pyproj
import pytest
import xarray as xr

import koopscope as ks
from koopscope.fields import sea_ice
from koopscope.reading import inspect
from koopscope.records.coastlines import is_land
from koopscope_dashboard.plots.geography import Geography

SPACING = 270  # km


def osi_saf(times):
    """Simulated ice whose edge follows the season, stored as OSI SAF stores it, with a lake and an early pole hole."""
    axis = SPACING * (np.arange(40) - 19.5)
    lon, lat = pyproj.Proj("EPSG:6931")(*np.meshgrid(1000 * axis, -1000 * axis), inverse=True)
    season = np.cos(2 * np.pi * (times.month.to_numpy() - 3) / 12)[:, None, None]
    weather = np.random.default_rng(0).normal(0, 1, (len(times), 40, 40))
    percent = (10 * (lat - 70 + 8 * season) + weather).clip(0, 100).round(2)
    flags = is_land(lon, lat).astype(np.int16)
    percent[:, flags == 1] = np.nan
    percent[: len(times) // 4, lat > 86] = np.nan
    flags[5, 5], percent[:, 5, 5] = 2, 100
    dims = ("time", "yc", "xc")
    dataset = xr.Dataset(
        {
            "ice_conc": (dims, percent, {"standard_name": "sea_ice_area_fraction", "units": "%"}),
            "raw_ice_conc_values": (dims, percent),
            "status_flag": (
                dims,
                np.broadcast_to(flags, percent.shape),
                {"flag_masks": [1, 2], "flag_meanings": "land lake"},
            ),
        },
        {"time": times, "xc": axis, "yc": -axis, "lat": (dims[1:], lat), "lon": (dims[1:], lon)},
    )
    dataset["ice_conc"].encoding = {"dtype": "int32", "scale_factor": 0.01, "_FillValue": -32767}
    return dataset


def test_the_papers_analysis_and_the_sea_ice_views_run_on_osi_saf_files(tmp_path):
    record = osi_saf(pd.date_range("1980", periods=120, freq="MS") + pd.Timedelta(days=15))
    for year, part in record.drop_isel(time=[75, 76, 77]).groupby("time.year"):
        part.to_netcdf(tmp_path / f"ice_conc_nh_{year}.nc")
    data = ks.read(tmp_path)
    assert sea_ice.is_sea_ice(data) and (len(data), data.trajectories, data.states.max()) == (119, 1, 1)
    icy = (record["ice_conc"][-1] >= 15).sum().item() - 1  # less the lake
    extent = sea_ice.extent(data)
    assert (
        extent["extent"][-1] == pytest.approx(icy * SPACING**2 / 1e6, rel=2e-3) and extent["running_mean"].count() > 99
    )

    model = ks.fields.paper.fit_as_published(data)
    pairs = model.eigenpairs(floor=False)
    annual = pairs.isel(mode=np.abs(pairs["eigenvalue"].values - np.exp(1j * np.pi / 6)).argmin())
    assert annual["period"] == pytest.approx(12, abs=0.05)
    assert 0.7 < sea_ice.share_by_sea(model, annual["mode"].item()).sum() <= 1
    assert sea_ice.by_decade(model).sizes["decade"] == 1
    geography = Geography(data)
    assert geography.is_polar and len(geography.hole.x) and "Barents" in [name for *_, name in geography.seas]
    assert not sea_ice.is_sea_ice(ks.read(tmp_path, remove="season"))


def test_a_long_daily_record_of_ice_becomes_monthly_means():
    record = osi_saf(pd.date_range("1990", "1992-12-31"))
    reading = inspect([record.isel(time=slice(560)), record.isel(time=slice(560, None))])
    assert (reading.used["average"], reading.data.time_unit) == ("monthly", "month")
    assert np.allclose(reading.values, record["ice_conc"].resample(time="MS").mean(), atol=1e-3, equal_nan=True)


def shown(values, **coordinates):
    field = xr.DataArray(np.multiply.outer(np.sin(np.arange(12) + 1), values), coordinates, ("time", *coordinates))
    data = ks.read(field)
    geography = Geography(data)
    return geography, geography.pixels(data.layout.restore(data.states[:1] / np.sin(1), "time")[0])


def test_a_region_across_the_seam_stored_longitude_first_is_drawn_in_one_piece():
    lon, lat = np.array([340.0, 350, 0, 10, 20]), np.array([60.0, 50, 40])
    geography, pixels = shown(np.add.outer(np.arange(5), lat), longitude=lon, latitude=lat)
    assert geography.extent == (335, 385, 35, 65) and geography.y_name == "latitude (°N)"
    assert pixels == pytest.approx(np.add.outer(lat[::-1], np.arange(5)))


def test_a_stretched_mesh_is_drawn_to_scale():
    y = np.array([0.0, 1, 2, 4, 8, 16])
    geography, pixels = shown(np.outer(y, np.ones(3)), y=y, x=np.arange(3))
    assert geography.y.tolist() == list(range(17)) and pixels[[0, 2, 4, 7, 9, 13], 0] == pytest.approx(
        [0, 2, 4, 8, 8, 16]
    )


def test_a_field_with_levels_is_mapped_one_level_at_a_time():
    field = xr.DataArray(np.random.default_rng(0).random((9, 2, 3, 4)), {"depth": [5, 50]}, ("time", "depth", "y", "x"))
    with pytest.raises(ks.DataError, match="one level"):
        Geography(ks.read(field))
    assert np.array_equal(ks.read(field, level=50).states, field[:, 1].values.reshape(9, -1))
