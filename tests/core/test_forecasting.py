import dask.array as da
import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy.linalg import sqrtm
from scipy.signal import lfilter
from scipy.spatial.distance import cdist
from scipy.stats import norm

import koopscope as ks
from koopscope.data.appending import appended
from koopscope.dictionaries.kernel import KERNELS
from koopscope.dictionaries.windows import windows
from koopscope.forecasting import METHODS, Outlook, backtest, densities, predict
from koopscope.forecasting.lines import fit_lines
from koopscope.forecasting.past import Past
from koopscope.forecasting.task import Task
from koopscope.forecasting.timing import label, times_after

series = ks.Snapshots.from_series


def red_noise(shape, memory, seed=0):
    """Of unit variance."""
    return lfilter([np.sqrt(1 - memory**2)], [1, -memory], np.random.default_rng(seed).normal(size=shape), axis=0)


def monthly(values):
    return xr.DataArray(values, {"time": pd.date_range("1990", periods=len(values), freq="MS")}, ("time", "y", "x"))


def seasonal_field(months=120, seed=0):
    cycle = np.sin(np.pi / 6 * np.arange(months)[:, None, None] + np.arange(12)[:, None] / 3)
    return (cycle + 0.4 * red_noise((months, 12, 14), 0.7, seed)).clip(-1, None)


def covered(outlook):
    future, observed = outlook.dataset(), outlook.observed()
    return (future["lower"] <= observed) & (observed <= future["upper"])


@pytest.fixture(scope="module")
def lorenz():
    return ks.systems.Lorenz().sample(12_000)


@pytest.mark.parametrize("method", [None, "seasonal-local", "kernel-analog"])
@pytest.mark.parametrize("gap", [(), (slice(99, 101),), (slice(100, 102), 3)], ids=["whole", "outage", "strays"])
def test_no_later_data_reaches_a_forecast_of_a_field(method, gap):
    """The two futures differ in size, season and bounds, and the start may lie in a gap that they help to fill."""
    values = seasonal_field()
    other = np.concatenate([values[:101], 40 * red_noise((19, 12, 14), 0, seed=1)])
    futures = []
    for record in (values, other):
        record[gap or slice(0)] = np.nan
        futures.append(ks.forecast(series(monthly(record)), 4, start=100, method=method))
    xr.testing.assert_identical(*futures)


def test_no_later_data_reaches_a_table_through_its_scales_or_gaps():
    values = red_noise((200, 2), 0.9)
    other = np.concatenate([values[:151], values[151:] * [1, 1e4]])
    values[150, 1] = other[150, 1] = np.nan
    first, second = series(values), series(other)
    assert first.states[150, 1] != second.states[150, 1] and (first.geometry.scale != second.geometry.scale).all()
    xr.testing.assert_identical(ks.forecast(first, 5, start=150), ks.forecast(second, 5, start=150))
    xr.testing.assert_identical(densities(first, 5, start=150), densities(second, 5, start=150))
    xr.testing.assert_identical(ks.forecast(first, 5, start=140), ks.forecast(series(values[:141]), 5))


def gauge(count=160, seed=0):
    """Monthly, with a trend, a season, and gaps."""
    steps = np.arange(count)[:, None]
    values = 0.02 * steps + np.sin(np.pi / 6 * steps + [0, 1]) + 0.3 * red_noise((count, 2), 0.7, seed)
    values[[30, 31, 95, 120], [0, 0, 1, 1]] = np.nan
    return pd.DataFrame(values, pd.date_range("1990", periods=count, freq="MS"), ["a", "b"])


@pytest.mark.parametrize("remove", ["mean", "trend", "season", "trend-and-season"])
def test_no_later_data_reaches_a_forecast_through_what_was_removed(remove):
    record = gauge()
    spoilt = record + 50 * (np.arange(160) > 120)[:, None] * red_noise((160, 2), 0.5, seed=1)
    first, second = (ks.read(frame, remove=remove) for frame in (record, spoilt))
    assert np.abs(first.states[:100] - second.states[:100]).max() > 0.1
    one, other = (Outlook(data, 4, start=120, method="damped-persistence") for data in (first, second))
    xr.testing.assert_allclose(one.dataset(), other.dataset(), atol=1e-9)
    xr.testing.assert_allclose(one.skill, other.skill, atol=1e-9)
    assert (other.observed() - one.observed()).values[1:] == pytest.approx((spoilt - record).values[122:125])
    cut = predict(ks.read(record[:111], remove=remove), 4, "dmd")
    np.testing.assert_allclose(predict(second, 4, "dmd", start=110), cut, atol=0.02)
    scores = [backtest(data, 2, 80, methods=["pod-regression"], refits=3)["squared_error"] for data in (first, second)]
    xr.testing.assert_allclose(*(each.sel(start=slice("1999-10")) for each in scores), atol=1e-9)


@pytest.mark.parametrize("repeated", [0, 1])
def test_a_record_that_is_cut_and_joined_again_keeps_its_one_fit(repeated):
    whole = ks.read(gauge(), remove="trend-and-season")
    joined = appended(whole.head(139), whole.since(140 - repeated), None)
    xr.testing.assert_allclose(*(predict(data, 3, "damped-persistence", start=145) for data in (whole, joined)))


def test_each_trial_has_its_own_trend_fitted_again():
    trials = [pd.Series(0.1 * seed * np.arange(80) + red_noise(80, 0.5, seed)) for seed in range(4)]
    spoilt = [*trials[:3], trials[3] + 30 * (np.arange(80) > 70)]
    first, second = (backtest(ks.read(each, remove="trend"), 1, 150, methods=["trend"]) for each in (trials, spoilt))
    xr.testing.assert_allclose(*(each["squared_error"].sel(start=slice(309)) for each in (first, second)), atol=1e-9)
    with pytest.raises(ks.DataError, match="takes 19 steps"):
        ks.forecast(ks.read(gauge(), remove="season"), 2, start=17)


@pytest.mark.parametrize("resample", [None, 0.3])
def test_no_later_sample_reaches_a_forecast_through_resampling(resample):
    times = np.arange(150) + np.random.default_rng(0).uniform(-0.3, 0.3, 150)
    values = np.sin(0.2 * times) + 0.01 * red_noise(150, 0)
    data = ks.read(pd.Series(values, times), resample=resample)
    start = int(np.searchsorted(data.times, 120))
    spoilt = ks.read(pd.Series(values + 9 * (times > data.times[start]), times), resample=resample)
    assert spoilt.states[start] != data.states[start]
    one, other = (Outlook(each, 3, start=start) for each in (data, spoilt))
    xr.testing.assert_identical(one.dataset(), other.dataset())
    xr.testing.assert_identical(*(densities(each, 3, start=start) for each in (data, spoilt)))
    np.testing.assert_allclose(one.dataset()["mean"], one.observed(), atol=0.04)
    scores = backtest(spoilt, 1, start - 20, methods=["persistence"])
    last_seen = scores["squared_error"].sel(forecaster="persistence", start=slice(data.times[start] - 3, None))
    assert last_seen.max() > 10 * last_seen[0]  # the jump comes as a surprise


def test_resampled_noise_earns_no_skill():
    times = np.arange(1_000) + np.random.default_rng(0).uniform(-0.3, 0.3, 1_000) + 0.5 * (np.arange(1_000) > 0)
    data = ks.read(pd.Series(red_noise(1_000, 0), times), resample=1)
    assert np.corrcoef(data.x[:, 0], data.y[:, 0])[0, 1] > 0.35
    assert backtest(data, 2, 500, methods=["pod-regression"], refits=1)["error"].min() > 0.97


def test_strays_at_a_backtests_starts_hold_no_news():
    values = seasonal_field()
    other = np.concatenate([values[:106], 3 * seasonal_field(14, seed=1)])
    values[105, 2, :3] = other[105, 2, :3] = np.nan
    first, second = (Past(series(monthly(record)), 119, 90) for record in (values, other))
    assert first.is_real[105] and np.array_equal(first.values[:106], second.values[:106])


def test_filled_values_are_followed_through_selection_and_appending():
    values = np.arange(120.0)[:, None] * [1, 2]  # on a line by nature, which is no sign of a gap
    values[[10, 11, 12, 13], 0] = values[100, 1] = np.nan
    whole = series(values)
    joined = appended(series(values[:60]), series(values[59:]), None)
    lazy = series(da.from_array(values, 50))
    for data, row in ((whole, 96), (joined, 96), (whole.since(30), 66), (whole.head(95), 96), (lazy.load(), 96)):
        assert predict(data, 1, "persistence", start=row).values.tolist() == [[100, 198]]
        assert predict(data, 1, "persistence", start=row - 1).values.tolist() == [[99, 198]]
    assert [predict(whole.variable(name), 1, "persistence", start=96).item() for name in ("x1", "x2")] == [100, 198]


def test_one_method_alone_gives_the_forecasts_mean():
    data = ks.read(gauge())
    xr.testing.assert_equal(predict(data, 5, "dmd", start=99), ks.forecast(data, 5, start=99, method="dmd")["mean"])


def test_no_method_reads_past_its_start_in_a_backtest():
    values = seasonal_field()
    other = np.concatenate([values[:106], 3 * seasonal_field(14, seed=1)])
    first, second = (backtest(series(monthly(record)), 2, 90, refits=2) for record in (values, other))
    assert first["forecaster"].values.tolist() == list(METHODS)
    early = {"start": slice(104 - 90)}
    xr.testing.assert_allclose(first["squared_error"][early], second["squared_error"][early], rtol=1e-12)
    assert not np.allclose(first["squared_error"][:, -3], second["squared_error"][:, -3])


def test_running_lines_agree_with_a_fit_at_each_start():
    past, starts = Past(series(monthly(seasonal_field())), 119), np.array([60, 77, 100])
    lines = fit_lines(past, past.values, starts).at(starts[:, None] + 5)
    for start, line in zip(starts, lines, strict=True):
        rows = np.arange((start + 5) % 12, start + 1, 12)
        np.testing.assert_allclose(line[0], [start + 5, 1] @ np.polyfit(rows, past.values[rows], 1), atol=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_white_noise_falls_back_to_the_mean(seed):
    values = 5 + red_noise(300, 0, seed)
    future = ks.forecast(series(values), 5)
    assert future.attrs["method"] == "climatology"
    np.testing.assert_allclose(future["mean"], values.mean())
    np.testing.assert_allclose(future["std"], 1, rtol=0.2)


def test_the_band_of_red_noise_covers_nine_tenths():
    """Given the last value, the future is Gaussian, so the band's true coverage is known."""
    shares, fading = [], 0.8 ** np.arange(1, 9)
    for seed in range(8):
        values = red_noise(400, 0.8, seed)
        future, truth = ks.forecast(series(values), 8), norm(values[-1] * fading, np.sqrt(1 - fading**2))
        shares.append(truth.cdf(future["upper"]) - truth.cdf(future["lower"]))
    assert np.all(np.abs(np.mean(shares, axis=0) - 0.9) < 0.05)


def test_the_band_of_lorenz_covers_nine_tenths(lorenz):
    shares = [covered(Outlook(lorenz, 40, start=row, method="kernel-analog")).mean() for row in range(600, 1_400, 40)]
    assert 0.85 < np.mean(shares) < 0.95


def test_kernel_analogs_beat_the_baselines_at_one_lyapunov_time(lorenz):
    methods = ["kernel-analog", "nearest-analog", "pod-regression"]
    errors = backtest(lorenz, 22, 8_000, methods=methods, refits=1)["error"].sel(forecaster=methods, lead=22).values
    assert errors[0] < 0.9 * errors[1] and errors[0] < 0.2 * errors[2]


def test_kernel_analogs_tend_to_the_climate(lorenz):
    task = Task(Past(lorenz, 12_000), np.arange(9_000, 12_000, 10), np.array([1, 600]), every_cell=True)
    mean, spread = METHODS["kernel-analog"](task)
    size = lorenz.states.std(axis=0)
    assert np.all(np.sqrt(((mean[:, 1] - lorenz.states.mean(axis=0)) ** 2).mean(axis=0)) < 0.25 * size)
    np.testing.assert_allclose(spread[:, 1].mean(axis=0), size, rtol=0.05)
    assert np.all(spread[:, 0].mean(axis=0) < 0.03 * size)


def test_diffusion_forecasts_match_the_ornstein_uhlenbeck_process():
    values = red_noise(20_000, 0.9)
    start = int(np.flatnonzero(np.abs(values - 1) < 0.02)[-1])
    density, fading = densities(series(values), 20, start=start)["density"], 0.9 ** np.array([2, 5, 20])
    points, weights = values[density["row"]], density.sel(lead=[2, 5, 20]).values / density.sizes["row"]
    for level in (-1, 0, 0.5, 1, 1.5):
        np.testing.assert_allclose(
            weights @ (points < level), norm(fading, np.sqrt(1 - fading**2)).cdf(level), atol=0.07
        )
    task = Task(Past(series(values), 19_999), np.arange(19_000, 20_000, 5), np.array([2, 5, 20]), every_cell=True)
    mean, spread = (part[..., 0] for part in METHODS["diffusion"](task))
    assert np.sqrt(np.mean((mean - values[task.starts, None] * fading) ** 2)) < 0.08
    np.testing.assert_allclose(spread.mean(axis=0), np.sqrt(1 - fading**2), rtol=0.05)


def test_clean_signals_are_continued_exactly():
    time = np.arange(320)
    tones, wave = (
        np.sin(0.31 * time) + 0.6 * np.sin(1.27 * time),
        np.sin(0.37 * time[:, None, None] + np.eye(7).cumsum(0)),
    )
    for values in (tones, np.exp(0.3j * time), np.c_[tones, 0 * time, 1e5 + 1e3 * tones], 2.0 * time, wave):
        np.testing.assert_allclose(ks.forecast(series(values[:300]), 20)["mean"], values[300:], atol=1e-3)


def test_koopman_modes_agree_with_their_formula_in_complex_numbers():
    task = Task(Past(series(red_noise((80, 2), 0.8)), 79), np.array([70, 75]), np.array([1, 4]), True, tolerance=0.3)
    x, y, now = (windows(task.anomalies.__getitem__, at, 6) for at in (np.arange(5, 70), np.arange(6, 71), task.starts))
    length = 0.9 * np.linalg.norm(x - x.mean(axis=0), axis=1).mean()
    kernel = lambda a, b: KERNELS["lorentzian"](cdist(a, b, "sqeuclidean") / length**2, 0)  # noqa: E731
    root = np.linalg.inv(sqrtm(kernel(x, x)))
    values, right = np.linalg.eig(root @ kernel(y, x) @ root)
    left = np.linalg.inv(right)
    squares = np.diag(left @ root @ kernel(y, y) @ root @ left.conj().T) / np.diag(left @ left.conj().T)
    kept = squares.real - np.abs(values) ** 2 <= 0.3**2
    terms = (kernel(now, x) @ root @ right)[:, None] * kept * (values / np.abs(values).clip(min=1)) ** [[1], [4]]
    assert 0 < kept.sum() < 65
    wanted = task.restore((terms @ left @ root @ task.anomalies[5:70]).real)
    np.testing.assert_allclose(METHODS["koopman-modes"](task).mean, wanted, atol=1e-8)


def test_angles_are_forecast_round_the_circle():
    outlook = Outlook(ks.systems.Torus().sample(300), 30, start=270)
    np.testing.assert_allclose(outlook.dataset()["mean"], outlook.observed(), atol=1e-4)


def test_a_dated_field_keeps_its_labels_mask_and_floor():
    values = seasonal_field()
    values[:, 0, 0] = np.nan
    future = ks.forecast(series(monthly(values)), 3, start="1999-06")
    assert future["mean"].dims == ("lead", "y", "x") and future["mean"][:, 0, 0].isnull().all()
    assert future["time"].dt.month.values.tolist() == [7, 8, 9] and future["lower"].min() == -1
    assert future.attrs["method"] == "seasonal-local" and "for the best baseline" in future.attrs["summary"]
    assert ks.forecast(series(np.arange(40.0)), 9, bounds=(None, 42))["upper"].max() == 42


@pytest.mark.parametrize("unit", ["ms", "hour", "day", "week", "month", "year"])
@pytest.mark.parametrize(
    ("frequency", "words"), [("D", "2020-01-02"), ("6h", "2020-01-01 06:00"), ("MS", "February 2020")]
)
def test_forecasts_are_dated_alike_in_any_time_unit(frequency, words, unit):
    dates = pd.date_range("2020", periods=80, freq=frequency)
    data = ks.read(pd.Series(red_noise(60, 0.5), dates[:60]), time_unit=unit)
    assert np.array_equal(times_after(data, 59, np.arange(1, 21)), dates[60:]) and label(data, 0, 1) == words


def test_a_models_days_are_counted_in_the_unit_of_the_step():
    days = xr.DataArray(red_noise(20, 0.5), {"time": xr.date_range("2000", periods=20, calendar="noleap")})
    for data in (series(days, time_unit="hour"), ks.read(days, time_unit="hour")):
        assert times_after(data, 10, np.array([1])) == data.times[11] == 11 * 24


@pytest.mark.parametrize("unit", ["ms", "day", "week", "month", "year"])
@pytest.mark.parametrize(("frequency", "period"), [("D", 7), ("MS", 12)])
def test_the_season_is_found_in_any_time_unit(frequency, period, unit):
    values = pd.Series(np.arange(90) % period + red_noise(90, 0.5), pd.date_range("1990", periods=90, freq=frequency))
    assert Past(ks.read(values, time_unit=unit), 89).period == period


def test_the_season_keeps_its_phase_across_a_long_gap():
    values = pd.Series(np.arange(150) % 12 * 1.0, pd.date_range("1990", periods=150, freq="MS"))
    future = ks.forecast(series(values.drop(values.index[100:105])), 6, method="climatology")
    np.testing.assert_allclose(future["mean"][:, 0], future["time"].dt.month - 1, atol=1e-9)


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"steps": 0}, "from 1 to 25"),
        ({"steps": 26}, "from 1 to 25"),
        ({"steps": 2.5}, "whole number"),
        ({"start": 7}, "at least 16 snapshots"),
        ({"start": 50}, "50 rows"),
        ({"start": "2012"}, "no dates"),
        ({"method": "oracle"}, "Choose from"),
        ({"method": "seasonal-local"}, "on a grid"),
        ({"bounds": (1, 0)}, "lowest, highest"),
        ({"tolerance": "small"}, "positive number"),
        ({"data": np.ones(50)}, "from_series"),
        ({"data": series(list(red_noise((9, 3), 0)))}, "one long series"),
    ],
)
def test_bad_requests_name_the_fix(keywords, words):
    with pytest.raises(ks.DataError, match=words):
        ks.forecast(**{"data": series(red_noise(50, 0.5)), "steps": 2} | keywords)


@pytest.fixture(scope="module")
def sea_ice(real_records):
    return ks.records.arctic_sea_ice(area_weighted=False)


def test_sea_ice_scores_under_the_protocol(sea_ice):
    methods = ["persistence", "trend", "damped-persistence", "seasonal-local"]
    scores = backtest(sea_ice, 12, "2004-12", methods=methods, every_cell=False)
    squares = scores["squared_error"].sel(start=slice("2004-12", "2013-11")).mean("start").values
    errors = squares[1:] / squares[0]
    accuracy = scores["accuracy"].where(scores["time"].dt.year >= 2012).mean("start").values[1:, 0]
    tabled = [[0.97, 0.97, 0.97, 0.98], [0.64] * 4, [0.44, 0.58, 0.61, 0.63]]
    np.testing.assert_allclose(errors[:3, [0, 1, 2, 5]], tabled, atol=0.02)
    np.testing.assert_allclose(accuracy[:3], [89.3, 90.7, 92.3], atol=0.3)
    assert np.all(errors[3, :3] <= [0.36, 0.51, 0.57]) and accuracy[3] >= 93.4
    assert np.all(errors[3] <= 1.01 * errors[:3].min(axis=0))


def test_the_default_for_sea_ice_is_seasonal_bounded_and_calibrated(sea_ice):
    outlook = Outlook(sea_ice, 12, start="2008-12")
    future = outlook.dataset()
    assert outlook.method == "seasonal-local" and (future["lower"].min(), future["upper"].max()) == (0, 1)
    assert 0.85 < covered(outlook).where((future["mean"] > 0.15) & (future["mean"] < 0.85)).mean() < 0.95
    extent = ks.fields.sea_ice.extent(sea_ice)["extent"].sel(time="2009").values
    np.testing.assert_allclose(outlook.track(None, 0)["observed"][1:], extent)
    assert np.all(np.abs(future["extent"] - extent) < 3 * future["extent_std"])


def test_a_start_inside_the_satellite_outage_sees_only_the_month_before(sea_ice):
    past = Past(sea_ice, 108)
    np.testing.assert_array_equal(past.values[106:], sea_ice.states[[106] * 3])
    np.testing.assert_array_equal(Past(sea_ice, 200).values, sea_ice.states[:201])
