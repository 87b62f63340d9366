import numpy as np
import pytest

import koopscope as ks
from koopscope.data.geometry import Geometry
from koopscope.dictionaries import Delays, Kernel
from koopscope.dictionaries.window_products import WindowProducts
from koopscope.fields import sea_ice
from obvious import nearest
from signals import SEASON, monthly, noise, planted_field

series = ks.Snapshots.from_series


def verified_orders(model):
    pairs = ks.fields.grouped(model)
    return set(pairs["order"].values[pairs["group"] == "seasonal"])


def oscillates(data):
    pairs = ks.fit(data).eigenpairs(tolerance=0.5)
    return bool((pairs["verified"] & pairs["oscillating"]).any())


@pytest.mark.parametrize(("level", "decay", "months"), [(0, 0.995, 456), (0.05, 0.995, 456), (0.1, 0.98, 240)])
def test_planted_modes_come_back_in_their_groups(level, decay, months):
    field, truths = planted_field(level, decay, months)
    model = ks.fit(series(field))
    pairs, maps = ks.fields.grouped(model), model.modes()
    assert maps.dims == ("mode", "y", "x") and np.array_equal(maps["mode"], pairs["mode"])
    for value, truth, group in zip((1, SEASON, decay * SEASON), truths, ks.fields.GROUPS, strict=False):
        index = np.abs(pairs["eigenvalue"].values - value).argmin()
        assert abs(pairs["eigenvalue"][index] - value) < 1e-3 and pairs["group"][index] == group
        assert abs(np.corrcoef(maps[index].values.ravel(), truth.ravel())[0, 1]) > 0.99
    assert pairs["verified"].sum() == 4


def test_a_gaussian_kernel_finds_the_planted_modes_too():
    pairs = ks.fit(series(planted_field(0)[0]), Kernel(delays=24)).eigenpairs()
    assert nearest(pairs["eigenvalue"][pairs["verified"]], [SEASON, 0.995 * SEASON]).max() < 1e-3


def test_a_wave_has_the_planted_amplitude_and_peak_time():
    field, (_, seasonal, _) = planted_field(0)
    model = ks.fit(series(field))
    pairs = model.distinct(ks.fields.grouped(model))
    wave = ks.fields.wave(model, pairs["mode"].values[pairs["group"] == "seasonal"], period=12)
    assert wave["pattern"].values == pytest.approx(2 * seasonal, abs=0.01)
    assert np.exp(-2j * np.pi * wave["peak"].values / 12) == pytest.approx(seasonal / abs(seasonal), abs=0.01)


def test_all_the_modes_rebuild_the_field_and_conjugates_come_along():
    field, _ = planted_field(0)
    field[:, 3, 4] = np.nan
    model = ks.fit(series(field.assign_coords(x=np.arange(40), y=np.arange(30))))
    rebuilt = ks.fields.Reconstruction(model, model.distinct(model.eigenpairs())["mode"])
    frames, cell = rebuilt.frames([0, -1]), rebuilt.series(x=7.2, y=5)
    assert np.allclose(frames["rebuilt"], field.sel(time=frames["time"]), atol=1e-6, equal_nan=True)
    assert np.allclose(cell["rebuilt"], field.sel(time=cell["time"].values)[:, 5, 7], atol=1e-6)
    assert rebuilt.explained == pytest.approx(1)
    assert ks.fields.Reconstruction(model, []).explained == 0
    with pytest.raises(ks.DataError, match="no data"):
        rebuilt.series(x=4, y=3)


def test_a_hidden_mode_is_the_product_of_the_trend_and_the_season_in_both_halves():
    field, (mean, _, _) = planted_field(0.001)
    model = ks.fit(series(field + mean.T.reshape(30, 40) * 5 * 0.995 ** np.arange(456)[:, None, None]))
    hidden = ks.fields.hidden_modes(model)
    assert hidden["order"].values.tolist() == [0, 1]
    for decay_times in (hidden["decay_time"], hidden["half_decay_time"]):
        assert decay_times.values == pytest.approx(-1 / np.log(0.995), rel=0.02)
    assert hidden["correlation"][1] > 0.999 and hidden["partial_correlation"][1] > 0.999
    assert (hidden["half_group"] == "slowly decaying").all()
    assert np.allclose(abs(hidden["eigenfunction"]), hidden["envelope"], atol=0.01)


def test_the_gram_matrix_gives_the_products_of_explicit_windows():
    states, rows = noise("red", 0, 40, (90,)), np.arange(4, 40)
    windows = np.concatenate([states[rows - lag] for lag in range(5)], axis=1)
    windows -= windows[:20].mean(axis=0)
    squares, inner = WindowProducts(Geometry(states, np.ones(90)), 5, rows[:20])(rows, rows)
    assert inner == pytest.approx(windows @ windows.T)
    assert squares == pytest.approx(((windows[:, None] - windows) ** 2).sum(axis=2), abs=1e-8)


def test_new_settings_do_not_read_the_cells_until_a_map_is_needed():
    data = series(planted_field(0.5)[0])
    ks.fit(data)
    data.states.flags.writeable = True
    data.states[:] = np.nan  # anything that read a cell now would be spoiled
    for part, dictionary in [(data, Kernel(kernel="lorentzian", delays=6)), (data.between(1985, 2010), None)]:
        model = ks.fit(part, dictionary)
        assert verified_orders(model) >= {1}
    assert model.modes(0).isnull().all()


def test_delays_of_a_tall_field_form_no_delay_matrix():
    model = ks.fit(series(planted_field(0.1)[0]), Delays(50))
    assert model.estimate.operator.basis.size < 456 and verified_orders(model) == {1}


def test_delays_of_many_series_use_their_leading_components():
    tones = np.sin(0.3 * np.arange(1_500)[:, None] + np.arange(30))
    model = ks.fit(series(tones), Delays(700, rank=2))
    assert "2 principal components" in model.description
    assert nearest(model.eigenpairs(floor=False)["eigenvalue"], np.exp(0.3j)) < 1e-9


def test_the_elbow_is_where_the_sorted_residuals_turn():
    residuals = np.r_[np.geomspace(0.01, 0.2, 17), np.geomspace(0.21, 0.3, 80)]
    assert ks.fields.elbow(np.random.default_rng(0).permutation(residuals)) == pytest.approx(0.2, abs=0.035)


def test_lagged_correlations_of_red_noise_decay_geometrically():
    data = ks.records.simulated_arctic()
    field = data.layout.restore(noise("red", 0, 456, (data.variables,)), "time").assign_coords(time=data.times)
    table = sea_ice.lagged_correlations(ks.fit(series(field))).sel(part="the whole record")
    assert table.mean("month")[[0, 1, 6]].values == pytest.approx(0.95 ** np.array([0, 1, 6]), abs=0.04)


def test_the_simulated_arctic_has_a_cycle_and_a_slow_decline():
    model = ks.fit(ks.records.simulated_arctic())
    assert verified_orders(model) >= {1, 2, 3, 4}
    assert ks.fields.hidden_modes(model).sizes["mode"] >= 1


def test_the_cylinder_sheds_at_its_strouhal_number_with_five_verified_harmonics():
    pairs = ks.fit(ks.records.cylinder_wake()).eigenpairs()
    assert 0.16 < abs(pairs["frequency"][0]) < 0.175
    assert set(pairs["harmonic"].values[pairs["verified"]]) >= {1, 2, 3, 4, 5}


def test_sea_ice_views_refuse_other_fields():
    with pytest.raises(ks.DataError, match="not sea ice"):
        sea_ice.extent(series(monthly(noise("white", 0, 24, (2, 2)))))


@pytest.fixture(scope="module")
def observed(real_records):
    return ks.records.arctic_sea_ice()


class TestObserved:
    def test_the_annual_cycle_and_its_harmonics_are_verified(self, observed):
        assert verified_orders(ks.fit(observed)) >= {1, 2, 3, 4}

    def test_the_papers_settings_give_the_reference_dual_residuals(self, observed):
        model = ks.fields.fit_as_published(observed)
        best = model.distinct(model.eigenpairs()).sortby("dual_residual").isel(mode=slice(8))
        assert best["dual_residual"].values == pytest.approx(
            [0.048, 0.050, 0.051, 0.053, 0.054, 0.057, 0.061, 0.062], abs=0.005
        )
        assert np.angle(best["eigenvalue"]) * 6 / np.pi == pytest.approx([2, 1, 1, 3, 2, 0, 3, 4], abs=0.02)
        assert not best["verified"].any()

    def test_extents(self, observed):
        months = ["1980-03", "1980-09", "2012-03", "2012-09"]
        assert sea_ice.extent(observed)["extent"].sel(time=months).values == pytest.approx(
            [16.21, 7.89, 15.29, 3.65], rel=0.02
        )

    @pytest.mark.parametrize("seed", range(2))
    def test_neither_shuffled_maps_nor_red_noise_oscillate(self, observed, seed):
        assert not oscillates(series(np.random.default_rng(seed).permutation(observed.states)))
        assert not oscillates(series(noise("red", seed, 456, (observed.variables,))))

    def test_shares_by_sea_and_decades(self, observed):
        model = ks.fit(observed)
        trend = ks.fields.hidden_modes(model, halves=[])["mode"][0]
        shares = sea_ice.share_by_sea(model, trend)
        assert shares.sum().item() == pytest.approx(1) and shares.idxmax("sea").item() == "Barents Sea"
        decades = sea_ice.by_decade(model)
        assert np.all(np.diff(decades["mean"].mean(["y", "x"])) < 0)
        eighties = observed.between(1981, 1989)
        fourier = 2 * np.abs(np.exp(-2j * np.pi * np.arange(108) / 12) @ eighties.states) / 108
        assert np.corrcoef(decades["annual"][0].values[observed.layout.grid], fourier)[0, 1] > 0.99

    def test_the_ocean_has_annual_and_half_yearly_modes(self, real_records):
        model = ks.fit(ks.records.sea_surface_temperature())
        assert verified_orders(model) >= {1, 2} and "polynomial-exponential" in model.description
