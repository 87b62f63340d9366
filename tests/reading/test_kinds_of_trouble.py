"""One test for each kind of trouble that people's own data brings."""

import numpy as np
import pandas as pd
import pytest
import scipy.io
import xarray as xr

import koopscope as ks
from koopscope.reading import inspect

STEPS = np.arange(240)
MONTHS = pd.date_range("1980", periods=240, freq="MS")


def field(rows=6, columns=8):
    phase = np.arange(rows * columns).reshape(rows, columns)
    return xr.DataArray(np.sin(np.pi / 6 * STEPS[:, None, None] + phase), {"time": MONTHS}, ("time", "y", "x"), "wave")


def angles(data, count):
    return np.sort(np.abs(np.angle(ks.fit(data).eigenpairs(floor=False)["eigenvalue"].values[:count])))


def test_a_fixed_mask_is_set_aside_and_restored_on_maps():
    values = field()
    values[:, :2, :3] = np.nan
    data = ks.read(values)
    assert data.variables == 42 and (ks.fit(data).modes().isnull() == values[0].isnull()).all()


def test_scattered_gaps_are_counted_and_filled_and_never_zero():
    values = field(20, 20) + 5
    lost = np.random.default_rng(0).random(values.shape) < 0.02
    lost[[0, -1]] = False
    lost[100:110, 3, 3] = True
    data = ks.read(values.where(~lost))
    assert data.trajectories == 1 and len(data.states) == 240 and 395 < data.variables < 400
    assert np.abs(data.layout.restore(data.states, "time").values - values).max() < 0.3
    assert "were interpolated" in " ".join(data.about.notes) and "gaps that could not" in " ".join(data.about.notes)


def test_short_gaps_are_filled_and_long_ones_split_whether_rows_are_blank_or_absent():
    frame = pd.DataFrame({"time": np.arange(30.0), "level": 2 * np.arange(30.0)})
    frame.loc[[4, 15], "level"] = np.nan
    frame = frame.drop([5, 16, 17, 25])
    data = ks.read(frame)
    assert data.states[:, 0].tolist() == [*range(0, 30, 2), *range(36, 60, 2)] and data.breaks.tolist() == [0, 15, 27]
    assert ks.read(frame, longest_gap=3).trajectories == 1 and ks.read(frame, longest_gap=0).trajectories == 4


def test_missing_value_codes_are_never_analysed(tmp_path):
    frame = pd.DataFrame(
        {"a": 20 + np.sin(STEPS), "pressure": 999 + 9 * (1 + np.cos(STEPS)).round(), "b": np.cos(STEPS)}
    )
    frame.loc[[3, 9, 40], "a"], frame.loc[5, "b"] = [-99.99, -9999, -999], 77
    lost = lambda **choices: inspect(frame, **choices).values.isnull().sum("time").values.tolist()  # noqa: E731
    assert (lost(), lost(missing="77 -999"), lost(missing="none")) == ([3, 0, 0], [1, 0, 1], [0, 0, 0])
    coded = (100 + 100 * field()).astype(np.uint8).assign_attrs(scale_factor=0.004, flag_values=[251, 254])
    coded[:, 0, 0], coded[:, 1, 1] = 251, 254
    coded.to_netcdf(tmp_path / "flags.nc")
    for source in (tmp_path / "flags.nc", xr.load_dataset(tmp_path / "flags.nc")):
        data = ks.read(source)
        assert data.variables == 46 and data.states.max() == pytest.approx(0.8, abs=0.005)


@pytest.mark.parametrize("lost", [np.nan, np.inf, -9999, 5, "row"])
def test_passes_on_every_core_find_each_missing_value(monkeypatch, lost):
    monkeypatch.setattr("koopscope.data.blocks.LARGE", 0)
    monkeypatch.setattr("koopscope.data.blocks.CHUNK_VALUES", 500)
    values, wanted = field(), field().values.reshape(240, -1)
    if lost == "row":
        values, wanted[200] = values.drop_isel(time=200), wanted[[199, 201]].mean(axis=0)
    else:
        values[200, 0, 1], wanted[200, 1] = lost, wanted[[199, 201], 1].mean()
    if lost == 5:
        values[:, 0, 0], values.attrs["valid_max"], wanted = 7, 2.0, wanted[:, 1:]
    assert ks.read(values).states == pytest.approx(wanted)


def test_constant_columns_and_mixed_units():
    frame = pd.DataFrame({"big": 1e5 * np.sin(0.3 * STEPS), "small": 1e-3 * np.sin(1.1 * STEPS), "still": 0})
    model = ks.fit(ks.read(frame))
    assert model.eigenpairs(floor=False)["energy"][:4].values == pytest.approx(0.25, abs=0.01)
    assert 2 * np.abs(model.modes()[:4]).max("mode").values == pytest.approx([1e5, 1e-3, 0], rel=0.02)


def test_fields_in_mixed_units_both_count():
    both = xr.Dataset({"pressure": 1e5 * field(), "speed": field() ** 2})
    assert "Choose a variable: pressure, speed" in inspect(both).problem
    spread = ks.read(both, ["pressure", "speed"]).geometry.coordinates().std(axis=0)
    assert spread == pytest.approx(1, abs=0.01)


def test_one_scalar_series_gives_both_frequencies():
    data = ks.read(pd.Series(np.sin(0.31 * STEPS) + 0.6 * np.sin(1.27 * STEPS)))
    assert angles(data, 4) == pytest.approx([0.31, 0.31, 1.27, 1.27])


def test_three_channels_give_six_eigenvalues():
    data = ks.read(np.sin(np.outer(STEPS, [0.2, 0.7, 1.9])) @ np.random.default_rng(0).normal(size=(3, 3)))
    assert angles(data, 6) == pytest.approx(np.repeat([0.2, 0.7, 1.9], 2))


@pytest.mark.parametrize("form", ["list", "cells", "id", "label", "restart", "files", "members"])
def test_no_pair_or_window_crosses_from_one_trial_to_the_next(tmp_path, form):
    trials = [np.sin(0.4 * np.arange(60) + phase) for phase in (0, 2, 3)]
    frames = [pd.DataFrame({"time": 0.5 * np.arange(60), "x": trial}) for trial in trials]
    scipy.io.savemat(tmp_path / "cells.mat", {"x": np.array([*trials, None], object)[:3], "dt": 0.5})
    for index, frame in enumerate(frames):
        frame.to_csv(tmp_path / f"run{index}.csv", index=False)
    sources = {
        "list": frames,
        "cells": tmp_path / "cells.mat",
        "id": pd.concat(frame.assign(trial=index) for index, frame in enumerate(frames)),
        "label": pd.concat(frame.assign(who="abc"[index]) for index, frame in enumerate(frames)).sort_values("time"),
        "restart": pd.concat(frames),
        "files": tmp_path / "run*.csv",
        "members": xr.DataArray(trials, {"time": frames[0]["time"]}, ("member", "time")),
    }
    data = ks.read(sources[form])
    assert (data.breaks.tolist(), data.dt, data.variables) == ([0, 60, 120, 180], 0.5, 1)
    assert angles(data, 2) == pytest.approx([0.4, 0.4])


def test_bursts_are_split_and_a_slower_stretch_is_not_used():
    times = np.r_[0:40:2, 80:130, 500:550]
    frame = pd.DataFrame({"time": times, "x": np.sin(0.3 * times)})
    data = ks.read(frame)
    assert data.times.tolist() == times[20:].tolist() and data.trajectories == 2 and "slower" in data.about.notes[0]
    assert ks.read(frame, resample=2).times.tolist() == [*range(0, 40, 2), *range(80, 130, 2), *range(500, 550, 2)]


def test_jitter_is_resampled_with_a_note_but_rounding_is_not():
    times = 0.01 * (STEPS + np.random.default_rng(0).uniform(-0.3, 0.3, 240))
    data = ks.read(pd.DataFrame({"time (s)": times, "x": np.sin(20 * times)}))
    assert data.states[:, 0] == pytest.approx(np.sin(20 * data.times), abs=0.015) and "resampled" in data.about.notes[0]
    assert np.diff(data.times) == pytest.approx(data.dt)
    rounded = ks.read(pd.DataFrame({"time": (STEPS / 300).round(3), "x": np.sin(STEPS)}))
    assert np.array_equal(rounded.states[:, 0], np.sin(STEPS)) and rounded.dt == pytest.approx(1 / 300, rel=1e-3)


@pytest.mark.parametrize("calendar", ["standard", "360_day", "noleap"])
@pytest.mark.parametrize(("frequency", "unit"), [("D", "day"), ("ME", "month"), ("YS", "year")])
def test_calendars_have_regular_steps(tmp_path, calendar, frequency, unit):
    times = xr.date_range("1999-12-01", periods=240, freq=frequency, calendar=calendar, use_cftime=True)
    field().assign_coords(time=times).to_netcdf(tmp_path / "model.nc")
    data = ks.read(tmp_path / "model.nc")
    assert (data.dt, data.time_unit, len(data), data.about.notes) == (1, unit, 239, ())
    assert len(ks.read(tmp_path / "model.nc", start="2000-01").states) == np.sum(times.year >= 2000)


def test_time_spread_over_columns():
    values, days = np.sin(STEPS), pd.date_range("2000-02-20", periods=240)
    by_day = ks.read(pd.DataFrame({"Year": days.year, "Month": days.month, "Day": days.day, "x": values}))
    by_month = ks.read(pd.DataFrame(values.reshape(20, 12), range(1980, 2000), MONTHS[:12].strftime("%b")))
    assert np.array_equal(by_day.times, days) and np.array_equal(by_month.times, MONTHS)
    assert np.array_equal(by_day.states[:, 0], values) and np.array_equal(by_month.states[:, 0], values)


def test_rows_are_sorted_and_a_conflict_is_named():
    frame = pd.DataFrame({"date": MONTHS, "x": np.sin(STEPS)})
    assert np.array_equal(ks.read(pd.concat([frame[::-1], frame[7:8]])).states[:, 0], frame["x"])
    with pytest.raises(ks.DataError, match="1980-08-01 occurs more than once"):
        ks.read(pd.concat([frame, frame[7:8].assign(x=9)]))


@pytest.mark.parametrize("dt", [1.8e-7, 3e-15, 4.4e12])
def test_frequencies_scale_exactly_with_the_step(written, dt):
    data = ks.read(written(pd.DataFrame({"t": dt * STEPS, "x": np.sin(0.3 * STEPS)}).to_csv(index=False)))
    frequency = ks.fit(data).eigenpairs(floor=False)["frequency"][0]
    assert abs(frequency) == pytest.approx(0.3 / (2 * np.pi * dt), rel=1e-8, abs=0)


def test_orientation_comes_from_time_or_else_has_a_switch(tmp_path, written):
    values = np.random.default_rng(0).random((30, 50))
    np.savez(tmp_path / "timed.npz", u=values, t=0.1 * np.arange(50))
    assert np.array_equal(ks.read(tmp_path / "timed.npz").states, values.T)
    assert np.array_equal(ks.read(field().transpose("y", "x", "time")).states, field().values.reshape(240, -1))
    dated = pd.DataFrame(values, [f"site {index}" for index in range(30)], MONTHS[:50])
    assert ks.read(written(dated.to_csv())).states == pytest.approx(values.T)
    assert "columns" in inspect(values).offered["orientation"] and np.array_equal(ks.read(values).states, values)
    assert np.array_equal(ks.read(values, orientation="columns").states, values.T)


def test_things_that_are_not_data_are_not_offered(written):
    dataset = field().expand_dims(depth=[5.0], axis=1).to_dataset()
    dataset = dataset.assign(time_bnds=(("time", "nv"), np.ones((240, 2))), crs=0, note=("time", ["a"] * 240))
    reading = inspect(dataset)
    assert reading.offered["variable"] == ("wave",) and reading.data.layout.grid.dims == ("y", "x")
    table = pd.DataFrame({"date": MONTHS, "site": "north", "x": np.sin(STEPS), "decimal year": 1980 + STEPS / 12})
    assert inspect(written(table.to_csv())).offered["variable"] == ("x",)


def test_many_files_make_one_record_in_order(tmp_path):
    values = field()[:12]
    for index, month in enumerate(MONTHS[:12]):
        values[[index]].to_netcdf(tmp_path / f"wave_{MONTHS[11 - index]:%Y%m}.nc")
        np.save(tmp_path / f"{month:%b_%Y-%m}.npy", values[index])
    for pattern in ("*.nc", "*.npy"):
        data = ks.read(tmp_path / pattern)
        assert np.array_equal(data.times, MONTHS[:12]) and np.array_equal(data.states, values.values.reshape(12, -1))
    assert "despite its name" in str(inspect(tmp_path).account)
    values[:1, :3].to_netcdf(tmp_path / "wave_other.nc")
    assert "wave_other.nc have different grids" in inspect(tmp_path).problem


def test_projected_grids_are_placed_and_weighted_by_area():
    axes = {"y": 1e5 * (np.arange(6) + 20), "x": 1e5 * np.arange(8)}
    mapping = {"grid_mapping_name": "mercator", "longitude_of_projection_origin": 0, "standard_parallel": 0}
    dataset = field().assign_coords(axes).assign_attrs(grid_mapping="crs").to_dataset()
    data = ks.read(dataset.assign(crs=((), 0, mapping | {"earth_radius": 6371e3})).transpose("time", "x", "y"))
    latitude = np.arctan(np.sinh(data.layout.per_variable("y") / 6371e3))
    assert data.layout.grid.dims == ("y", "x")
    assert data.layout.per_variable("latitude") == pytest.approx(np.degrees(latitude))
    assert data.geometry.scale**2 == pytest.approx(np.cos(latitude) ** 2 / np.mean(np.cos(latitude) ** 2), rel=5e-3)


@pytest.mark.parametrize("dtype", [complex, np.int16, np.float32])
def test_every_type_works_and_the_callers_array_is_left_alone(dtype):
    turns = 3e4 * np.exp(1j * (0.5 * STEPS[:, None] + np.arange(40)))
    values = (turns if dtype is complex else turns.real).astype(dtype)
    values[9, 3] = -9999 if dtype is np.float32 else values[9, 3]
    before = values.copy()
    for source in (values, xr.DataArray(values, dims=("time", "cell")), pd.DataFrame(values)):
        data = ks.read(source, missing="-9999")
        assert np.array_equal(values, before) and not np.shares_memory(data.states, values)
    assert angles(data, 1) == pytest.approx([0.5], abs=1e-3)
    assert np.iscomplexobj(data.states) == (dtype is complex)


def test_real_data_gives_real_forecasts():
    future = ks.forecast(ks.read(pd.Series(np.sin(0.5 * STEPS).astype(np.float32))), steps=3)["mean"]
    assert future.dtype.kind == "f" and future.values.ravel() == pytest.approx(np.sin([120, 120.5, 121]), abs=0.02)


def test_negative_and_zero_eigenvalues():
    pairs = ks.fit(ks.read(pd.Series((-0.9) ** STEPS[:60]))).eigenpairs(floor=False)
    assert (pairs["eigenvalue"][0], pairs["period"][0]) == pytest.approx((-0.9, 2))
    pulse = ks.fit(ks.read(pd.Series(np.eye(40)[20])), ks.dictionaries.Delays(1)).eigenpairs(floor=False)
    assert not any(pulse[name].isnull().any() for name in ("frequency", "period", "decay_time"))


def test_a_zero_first_snapshot_keeps_its_amplitude():
    modes = ks.fit(ks.read(np.outer(np.sin(0.3 * STEPS), [3, 1]))).modes()
    assert 2 * np.abs(modes[0]).values == pytest.approx([3, 1], rel=0.01)


def test_very_tall_data_returns_modes_on_its_grid(tmp_path):
    phase = np.linspace(0, 9, 370_000, dtype=np.float32).reshape(500, 740)
    np.save(tmp_path / "tall.npy", np.sin(np.arange(28, dtype=np.float32)[:, None, None] + phase))
    model = ks.fit(ks.read(tmp_path / "tall.npy"))
    assert model.dictionary.window > 1 and abs(
        np.angle(model.eigenpairs(floor=False)["eigenvalue"][0])
    ) == pytest.approx(1)
    assert model.modes().shape[1:] == (500, 740)


def test_too_little_names_the_sizes(written):
    assert "5 time steps, which is too few to analyse: at least 8" in inspect(np.arange(5.0)).problem
    assert "never changes" in inspect(np.zeros(50)).problem
    with pytest.raises(ks.DataError, match="has 9 snapshots, and 102"):
        ks.fit(ks.read(np.sin(STEPS[:9])), ks.dictionaries.Delays(100))
    with pytest.raises(ks.DataError, match="empty: it has 0 bytes"):
        ks.read(written(""))


def test_too_much_is_refused_with_a_size_that_fits_and_a_range_reads_only_its_part(monkeypatch):
    monkeypatch.setattr(ks.memory, "budget", lambda: 2**30)
    steps = np.arange(36_000, dtype=np.float32)
    huge = xr.DataArray(np.broadcast_to(steps[:, None, None], (36_000, 512, 512)), {"time": steps}, ("time", "y", "x"))
    with pytest.raises(ks.DataError, match=r"36,000 snapshots need about .* Up to \d+ snapshots would fit"):
        ks.read(huge)
    assert ks.read(huge, start=10, end=19).states[:, 0].tolist() == list(range(10, 20))
