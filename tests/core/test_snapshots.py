import numpy as np
import pandas as pd
import pytest
import xarray as xr

import koopscope as ks
from koopscope.data.geometry import spreads
from signals import monthly

series = ks.Snapshots.from_series


def wave(count, variables=2):
    return np.sin(0.3 * np.arange(count)[:, None] + np.arange(variables))


def test_no_pair_crosses_a_join_between_series():
    first, second = wave(5), wave(4) + 10
    data = series([first, second], dt=0.1)
    assert (len(data), data.trajectories, data.dt) == (7, 2, 0.1)
    assert np.array_equal(data.x, np.r_[first[:-1], second[:-1]])
    assert np.array_equal(data.y, np.r_[first[1:], second[1:]])


@pytest.mark.parametrize("seed", range(5))
def test_pairs_and_their_weights_survive_being_chained_into_trajectories(seed):
    rng = np.random.default_rng(seed)
    states, kept = rng.standard_normal((41, 2)), rng.random(40) < 0.7
    x, y, weights = states[:-1][kept], states[1:][kept], rng.random(kept.sum())
    data = ks.Snapshots.from_pairs(x, y, weights=weights)
    assert np.array_equal(data.x, x) and np.array_equal(data.y, y)
    assert np.array_equal(np.delete(data.weights, data.breaks[1:] - 1), weights)
    assert data.trajectories == 1 + np.sum(np.diff(np.flatnonzero(kept)) > 1)
    for count in (1, 7, len(x) - 1):
        assert np.array_equal(data.head(count).x, x[:count])


def test_the_callers_array_is_left_alone():
    values = wave(50)
    values[10] = np.nan
    before = values.copy()
    series(values)
    assert np.array_equal(values, before, equal_nan=True) and values.flags.writeable


def test_short_gaps_are_filled_and_long_ones_split():
    values = np.arange(30.0)
    values[[4, 5, 15, 16, 17]] = np.nan
    data = series(values)
    assert data.states[:, 0].tolist() == [*range(15), *range(18, 30)]
    assert data.breaks.tolist() == [0, 15, 27]
    assert "2 missing values" in data.about.notes[0] and "3 rows" in data.about.notes[1]


def test_time_stamps_give_the_step_and_are_sorted_and_split():
    stamps = pd.date_range("2020", periods=40, freq="6h").delete(range(20, 25))
    frame = pd.DataFrame({"when": stamps, "level": np.arange(35.0), "note": "text"})
    data = series(frame[::-1])
    assert (data.dt, data.time_unit, data.layout.names) == (6, "hour", ["level"])
    assert data.breaks.tolist() == [0, 20, 35] and data.states[0, 0] == 0


@pytest.mark.parametrize(("frequency", "unit"), [("MS", "month"), ("ME", "month"), ("YS", "year"), ("D", "day")])
def test_calendar_steps_are_regular(frequency, unit):
    data = series(pd.Series(wave(30, 1)[:, 0], pd.date_range("2000", periods=30, freq=frequency)))
    assert (data.dt, data.time_unit, data.trajectories) == (1, unit, 1)


@pytest.mark.parametrize(
    ("keywords", "step"),
    [
        ({"dt": "1D"}, (1, "day")),
        ({"dt": "10 ms"}, (10, "ms")),
        ({"dt": pd.Timedelta("90min")}, (1.5, "hour")),
        ({"dt": np.timedelta64(3, "M")}, (3, "month")),
        ({"dt": "6h", "time_unit": "day"}, (0.25, "day")),
    ],
)
def test_the_step_may_be_a_duration(keywords, step):
    for data in (series(wave(9), **keywords), ks.Snapshots.from_pairs(wave(9), wave(9) + 1, **keywords)):
        assert (data.dt, data.time_unit) == step


def test_dates_stay_where_the_step_agrees_with_them():
    dated = pd.Series(wave(9, 1)[:, 0], pd.date_range("2020", periods=9))
    for data in (series(dated, "24h"), series(dated, time_unit="hour")):
        assert (data.dt, data.time_unit) == (24, "hour") and np.array_equal(data.times, dated.index)
    assert series(dated, "1h").times is None


def test_a_tiny_step_scales_frequencies_exactly():
    time = 1.8e-7 * np.arange(300)
    pairs = ks.fit(series(pd.Series(wave(300, 1)[:, 0], time))).eigenpairs()
    assert abs(pairs["frequency"][0]) == pytest.approx(0.3 / (2 * np.pi * 1.8e-7), rel=1e-8)


def test_columns_are_matched_by_name():
    frame = pd.DataFrame(wave(10), columns=["a", "b"])
    data = series([frame, frame[["b", "a"]]])
    assert np.array_equal(data.states[:10], data.states[10:])


def test_mixed_units_both_count_and_modes_return_in_the_users_units():
    time = np.arange(600)
    values = np.c_[1e5 * np.sin(0.3 * time), 1e-3 * np.sin(1.1 * time), np.zeros(600)]
    model = ks.fit(series(values))
    assert model.eigenpairs()["energy"][:4].values == pytest.approx(0.25, abs=0.01)
    assert 2 * np.abs(model.modes()[:4]).max("mode").values == pytest.approx([1e5, 1e-3, 0], rel=0.01)


def test_a_fixed_mask_is_set_aside_and_time_may_come_last():
    values = monthly(wave(24, 6).reshape(24, 2, 3))
    values[:, 0, 1] = np.nan
    data = series(values.transpose("y", "x", "time"))
    assert data.variables == 5
    assert np.array_equal(data.layout.restore(data.states, "time"), values, equal_nan=True)


def test_cells_are_weighted_by_area():
    field = xr.DataArray(wave(9, 4).reshape(9, 2, 2), {"lat": [0, 60]}, ("time", "lat", "lon"))
    assert series(field).geometry.scale ** 2 == pytest.approx(np.array([2, 2, 1, 1]) / 1.5)
    assert np.all(series(field).unweighted.geometry.scale == 1)


def test_a_stretch_of_a_field_shares_the_gram_matrix():
    data = series(monthly(np.random.default_rng(0).random((48, 10, 10))))
    part = data.between(1980, 1981)
    centred = part.states - part.states.mean(axis=0)
    assert len(part.states) == 24 and part.geometry.gram == pytest.approx(centred @ centred.T)
    assert part.geometry.coordinates() @ part.geometry.coordinates().T == pytest.approx(part.geometry.gram)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: series([]), "empty"),
        (lambda: series(np.zeros(50)), "never changes"),
        (lambda: series(np.full(9, np.nan)), "Every value is missing"),
        (lambda: series(["a", "b"]), "must be numbers"),
        (lambda: series([[1, 2], [3]]), "differ in length"),
        (lambda: series([wave(5), wave(5, 3)]), "different shapes"),
        (lambda: series(wave(9), dt=0), "positive number"),
        (lambda: series(monthly(wave(9).reshape(9, 1, 2)), dt="soon"), "a duration such as"),
        (lambda: series(wave(9), dt="1MS"), "'1 month'"),
        (lambda: series(wave(9), dt=1j), "positive number"),
        (lambda: series(wave(9), "1D", time_unit="moon"), "not a unit of time"),
        (lambda: series(wave(9), time_unit=3), "must be a word"),
        (lambda: series(wave(9), weights="even"), "real numbers"),
        (lambda: series(wave(9), longest_gap=None), "whole number"),
        (lambda: series(wave(9), about="gauge"), "ks.About"),
        (lambda: series(wave(9), standardise="no"), "True or False"),
        (lambda: series(xr.DataArray(1.0)), "with time first"),
        (lambda: series(xr.Dataset()), "Choose one"),
        (lambda: series([[1, [2]], [3, 4]]), "differ in length"),
        (lambda: series(wave(9)).head("3"), "whole number"),
        (lambda: series(wave(9)).since(2.5), "from 0 to 7"),
        (lambda: series(wave(9), weights=[1, 2]), "9 in all"),
        (lambda: series(pd.Series([1, 2, 3], [0, 1, 1])), "repeated"),
        (lambda: series(pd.Series([1, 2, 3, 4], [0, 1, 2, 3.5])), "uneven"),
        (lambda: ks.Snapshots.from_pairs(wave(5), wave(6)), "one row of y"),
        (lambda: ks.Snapshots.from_pairs(wave(3), wave(3), weights=[1, -1, 1]), "none negative"),
        (lambda: series(wave(9)).between(1990, 2000), "no dates"),
        (lambda: series(wave(9)).variable("z"), "x1, x2"),
        (lambda: series(monthly(wave(9).reshape(9, 1, 2))).between("soon", 2000), "dates like"),
        (lambda: ks.fit(wave(50)), "from_series"),
        (lambda: ks.advise(wave(50)), "from_series"),
        (lambda: ks.fit(series(wave(5)), ks.dictionaries.Delays(100)), "has 5 snapshots, and 102"),
        (lambda: ks.fit(series(wave(50)), holdout=0.9), "0 to 0.5"),
        (lambda: ks.dictionaries.Delays(0), "at least 1"),
        (lambda: ks.systems.Duffing(dampening=1), "It has: .*damping"),
        (lambda: ks.systems.Duffing().sample(10**13), "would fit"),
        (lambda: ks.fit(series(wave(50)), ks.dictionaries.RadialBasis(10**6)), "functions would fit"),
    ],
)
def test_bad_input_names_its_cause(make, words):
    with pytest.raises(ks.DataError, match=words):
        make()


@pytest.mark.parametrize("shape", [(700, 3), (30, 90)])
def test_spreads_on_every_core_are_standard_deviations(monkeypatch, shape):
    monkeypatch.setattr("koopscope.data.blocks.LARGE", 0)
    monkeypatch.setattr("koopscope.data.blocks.CHUNK_VALUES", 200)
    values = 1e6 + np.random.default_rng(0).normal(size=(*shape, 2)) @ [1, 1j]
    assert spreads(values) == pytest.approx(values.std(axis=0))
