"""Files as their makers distribute them, against facts that were worked out from them independently."""

import csv
import re

import numpy as np
import pytest

import koopscope as ks
from koopscope.reading import inspect


def words(reading):
    return " ".join(sentence for _, sentence in reading.account)


def day(stamp):
    return str(np.asarray(stamp))[:10]


@pytest.fixture(scope="module")
def facts(user_files):
    with (user_files / "FACTS.tsv").open(encoding="utf-8") as stream:
        return {row["file"]: row for row in csv.DictReader(stream, delimiter="\t", quoting=csv.QUOTE_NONE)}


def test_every_file_opens_with_default_settings(user_files, facts):
    for name in facts:
        reading = inspect(user_files / name)
        if len(reading.values) == 1:
            assert "1 time step, which is too few" in reading.problem
        else:
            assert reading.data.about.name == name
        assert set(reading.used) == set(reading.offered) and "user-files" not in words(reading) + reading.problem


@pytest.mark.parametrize("month", range(1, 13))
def test_monthly_extent(user_files, facts, month):
    name = f"N_{month:02}_extent_v4.0.csv"
    mean, least, year, *lost = map(float, re.findall(r"(?<![-\d])\d[\d.]*", facts[name]["checkable_facts"]))
    values = inspect(user_files / name).values
    extent = values.sel(variable="extent")
    assert extent.mean() == pytest.approx(mean, abs=1e-4) and extent.min() == least
    assert extent.sel(time=str(int(year))).item() == least and values.isnull().sum("time").values.tolist() == lost


@pytest.mark.parametrize(
    ("pattern", "year"),
    [("co2*", 12), ("nina34.data", 12), ("N_??_extent*", 12), ("*.xlsx", 12), ("N_seaice_extent_daily*", 365.25)],
)
def test_the_annual_cycle_is_verified_with_default_settings(user_files, pattern, year):
    pairs = ks.fit(ks.read(user_files / pattern)).eigenpairs()
    cycles = pairs["period"].values[pairs["verified"].values]
    assert cycles[np.isfinite(cycles)][0] == pytest.approx(year, rel=0.005)


def test_daily_extent_uses_the_daily_stretches_and_says_so(user_files):
    reading = inspect(user_files / "N_seaice_extent_daily_v3.0.csv")
    extent, data = reading.values.squeeze(), reading.data
    assert len(extent) == 14365 and extent.mean() == pytest.approx(11.2671, abs=1e-4)
    assert (extent.min(), day(extent.idxmin())) == (3.34, "2012-09-16")
    assert (len(data), data.trajectories, day(data.times[data.breaks[1]])) == (12753, 2, "1988-01-13")
    assert "slower rate" in words(reading) and data.layout.units == "10^6 sq km"


def test_co2_and_nino(user_files):
    co2 = inspect(user_files / "co2_mm_mlo.txt").values
    assert (len(co2), day(co2.time[0]), day(co2.time[-1])) == (712, "1958-03-01", "2017-06-01")
    assert co2.sel(variable="average").isnull().sum() == 7 and co2.min() > 300
    nino = ks.read(user_files / "nina34.data")
    assert (len(nino.states), day(nino.times[0]), day(nino.times[-1])) == (826, "1950-01-01", "2018-10-01")
    assert nino.states.mean() == pytest.approx(26.8927, abs=1e-4)


def test_the_workbook(user_files):
    reading = inspect(user_files / "*.xlsx")
    assert reading.values.count() == 550 and reading.used["sheet"] == "NH-Extent"
    assert reading.values[8::12].mean() == pytest.approx(5.8994, abs=1e-4)
    assert ks.read(user_files / "*.xlsx", sheet="sh-area").states[0, 0] == 11.686


def test_netcdf_fields(user_files):
    air = ks.read(user_files / "A1B_north_america.nc")
    assert (air.states.shape, air.dt, air.time_unit, air.layout.units) == ((240, 37 * 49), 1, "year", "K")
    assert air.states.mean(dtype=float) == pytest.approx(286.4776, abs=1e-4)
    assert air.states[[0, -1]].mean(axis=1) == pytest.approx([284.510, 290.435], abs=1e-3)
    profile = ks.read(user_files / "mrcosts-real-data-example.nc")
    assert (profile.states.shape, profile.dt, profile.time_unit) == ((3660, 80), 1, "s")
    assert profile.states.std() == pytest.approx(1.14462, abs=1e-5)


def test_complex_snapshots_as_columns_give_their_two_eigenvalues(user_files):
    pairs = ks.fit(ks.read(user_files / "pydmd_input_sample.npy")).eigenpairs()
    expected = [-0.809017 + 0.587785j, -0.473869 + 0.880596j, 1]
    assert np.sort_complex(pairs["eigenvalue"].values) == pytest.approx(expected, abs=1e-6)


def test_solver_and_sensor_logs(user_files):
    forces = inspect(user_files / "forceCoeffs.dat")
    assert forces.values.shape == (29545, 5) and forces.data.dt == pytest.approx(0.0022) and "1451.8" in words(forces)
    assert ks.read(user_files / "forceCoeffs.dat", "Cd", start=40).states.mean() == pytest.approx(1.4665, abs=1e-4)
    imu = inspect(user_files / "imu_sensor_data.csv", "Accelerometer Z")
    assert len(imu.values) == 13514 and imu.values.mean() == pytest.approx(0.93057, abs=1e-5)
    assert (imu.data.time_unit, imu.data.trajectories) == ("s", 1) and "resampled" in imu.data.about.notes[0]
    assert np.diff(imu.data.times) == pytest.approx(0.01, rel=1e-3)


def test_matlab_files(user_files):
    path = user_files / "DoublePendulumDataForParameterEstimation.mat"
    data = ks.read(path)
    assert (data.trajectories, data.longest, data.dt) == (26, 2667, 0.001)
    assert data.states[:2667].mean(axis=0) == pytest.approx([3.19685, 3.18834, 0.12642, 0.49452], abs=1e-5)
    assert sorted(np.diff(ks.read(path, "Y_vad").breaks)) == [2658, 2667, 2667, 2667]
    shock = ks.read(user_files / "burgers_shock.mat")
    assert (shock.states.shape, shock.dt) == ((100, 256), 0.01)
    assert [np.linalg.norm(shock.states, order) for order in ("fro", 2)] == pytest.approx([98.29400, 95.77142])


def test_osi_saf_maps_and_a_name_that_contradicts_its_time(user_files):
    reading = inspect(user_files / "ice_conc_nh*")
    maps = reading.values
    assert [day(stamp) for stamp in maps.time] == ["2000-01-16", "2001-02-16", "2002-01-16"]
    assert "200101.nc holds 2001-02-16" in words(reading) and "3 time steps" in reading.problem
    assert maps.isnull().sum(["yc", "xc"]).values.tolist() == [88847] * 3
    assert (maps >= 15).sum(["yc", "xc"]).values.tolist() == [23555, 25021, 23596]
    extent = maps["cell_area"].where(maps >= 15).sum(["yc", "xc"]) / 1e6
    assert extent.values == pytest.approx([14.7219, 15.6381, 14.7475], abs=1e-3)


@pytest.mark.parametrize(
    ("pattern", "first", "icy", "flagged"),
    [
        ("seaice_conc_monthly*", "2021-12-01", [20244], [665 + 4561 + 63707]),
        ("NSIDC0081*", "2023-06-27", [15720], [44 + 5052 + 63212 + 2]),
        ("*.tif", "2025-01-01", [19736, 19784, 19770], [44 + 5052 + 63212 + lost for lost in (159, 27, 254)]),
    ],
)
def test_nsidc_maps_lie_on_nsidcs_grid_without_their_flags(user_files, pattern, first, icy, flagged):
    maps, plane = inspect(user_files / pattern).values, ks.records.polar_grid.plane(25)
    assert (maps >= 0.15).sum(["y", "x"]).values.tolist() == icy and maps.max() == 1
    assert maps.isnull().sum(["y", "x"]).values.tolist() == flagged and day(maps.time[0]) == first
    for name in ("latitude", "longitude", "cell_area"):
        assert np.allclose(maps[name].values, plane[name].values, rtol=3e-3 if name == "cell_area" else 1e-6)


def test_nsidcs_binary_files_agree_with_the_built_in_record(real_records):
    data = ks.read(real_records / "nsidc-0051-north" / "nt_199[0-2]*")
    built_in = ks.records.arctic_sea_ice().between(1990, 1992)
    ours = data.layout.restore(data.states, "time").values[:, built_in.layout.grid.values]
    assert np.array_equal(ours, built_in.states) and np.array_equal(data.times, built_in.times)
    # The built-in record leaves out the false ice along coasts beyond the named seas.
    extents = [ks.fields.sea_ice.extent(record)["extent"].values for record in (data, built_in)]
    assert extents[0] == pytest.approx(extents[1], abs=0.4)
