"""The four traps: squaring is in test_fit.py; N ≥ M, in-sample optimism and noise are here."""

import numpy as np
import pytest
from scipy.signal import butter, sosfiltfilt

import koopscope as ks
from koopscope.dictionaries import Delays, Kernel, RadialBasis
from signals import TONES, noise, two_tones

series = ks.Snapshots.from_series
COLOURS = ("white", "red", "low-passed")
WINDOWS = pytest.mark.parametrize("dictionary", [None, Delays(400)], ids=str)


def verified_frequencies(data, dictionary=None, tolerance=0.1):
    pairs = ks.fit(data, dictionary).eigenpairs(tolerance)
    return np.sort(2 * np.pi * pairs["frequency"].values[pairs["verified"] & (pairs["frequency"] > 0)])


@pytest.mark.parametrize("colour", COLOURS)
@pytest.mark.parametrize(("dictionary", "length"), [(None, 1_000), (None, 8_000), (Delays(400), 5_000)], ids=str)
def test_noise_is_not_verified(colour, dictionary, length):
    for seed in (100, 101):
        pairs = ks.fit(series(noise(colour, seed, length)), dictionary).eigenpairs(tolerance=0.5)
        assert pairs["residual"].median() < 0.5 and not pairs["verified"].any()
        assert not pairs["harmonic"].any()


@WINDOWS
def test_two_tones_in_noise_give_exactly_their_frequencies(dictionary):
    assert verified_frequencies(series(two_tones(100)), dictionary) == pytest.approx(TONES, abs=1e-3)


@WINDOWS
def test_lorenz_has_no_verified_oscillation(dictionary):
    data = ks.systems.Lorenz().sample(10_000, seed=100)
    assert verified_frequencies(data.variable("z") if dictionary else data, dictionary).size == 0


@pytest.mark.parametrize("colour", COLOURS)
@pytest.mark.parametrize("dictionary", [RadialBasis(500), Kernel(500), Kernel(500, delays=20), Delays(150)], ids=str)
def test_noise_is_not_verified_with_more_functions_than_pairs(colour, dictionary):
    model = ks.fit(series(noise(colour, 100, 400, (2,))), dictionary)
    assert not model.eigenpairs(tolerance=0.5)["verified"].any()
    assert model.rank <= model.estimate.fitted.count / 4


def test_unrelated_pairs_are_not_verified_though_they_fit_exactly():
    x, y = np.random.default_rng(0).standard_normal((2, 100, 150))
    in_sample = ks.Model.from_features(x, y).eigenpairs()
    assert in_sample["fitted_residual"].max() < 1e-5 and set(in_sample["verdict"].values) == {"undecided"}
    assert set(ks.Model.from_features(x, y, holdout=0.2).eigenpairs(1)["verdict"].values) == {"unverified"}
    assert not ks.fit(ks.Snapshots.from_pairs(x[:, :2], y[:, :2]), RadialBasis(300)).eigenpairs(1)["verified"].any()


def test_a_series_given_as_pairs_gets_the_floor_of_a_series():
    values = noise("low-passed", 0, 3_000, (3,))
    as_pairs = ks.fit(ks.Snapshots.from_pairs(values[:-1], values[1:]), RadialBasis(60)).eigenpairs(0.5)
    assert as_pairs["noise_floor"].max() < 0.5 and not as_pairs["verified"].any()


def test_a_constant_among_given_features_is_trivial():
    x = np.random.default_rng(0).standard_normal(200)
    pairs = ks.Model.from_features(np.c_[x**0, x], np.c_[x**0, x / 2], holdout=0.2).eigenpairs()
    assert pairs["verdict"].values.tolist() == ["verified", "trivial"]


def test_a_short_record_is_undecided():
    model = ks.fit(series(two_tones(0, 30, level=0)))
    assert set(model.eigenpairs()["verdict"].values) == {"undecided", "trivial"}
    assert "undecided" in model.summary()


@pytest.mark.parametrize("seed", range(4))
def test_a_few_cycles_of_very_smooth_noise_are_not_an_oscillation(seed):
    smooth = sosfiltfilt(butter(8, 0.02, output="sos"), noise("white", seed))[2_000:2_300]
    assert verified_frequencies(series(smooth)).size == 0


def test_a_function_that_is_constant_on_the_held_out_pairs_is_not_verified():
    assert not ks.fit(series(np.arange(300) == 0)).eigenpairs()["verified"].any()


def test_short_trials_of_a_tone_get_delays_and_a_linear_map_gets_dmd():
    trials = [np.sin(0.5 * np.arange(20) + phase) + 0.02 * noise("white", phase, 20) for phase in range(60)]
    assert verified_frequencies(series(trials)) == pytest.approx([0.5], abs=0.01)
    x = noise("white", 0, 200)
    assert verified_frequencies(ks.Snapshots.from_pairs(x, -0.9 * x)) == pytest.approx([np.pi])


def test_a_trend_is_not_reported_as_a_long_cycle():
    time = np.arange(600)
    pairs = ks.fit(series(np.sin(0.5 * time) + np.sin(2 * np.pi * time / 5_000))).eigenpairs()
    assert pairs["period"].values[pairs["oscillating"]] == pytest.approx(2 * np.pi / 0.5)


@pytest.mark.parametrize("tolerance", [0.15, 0.2, 0.3])
def test_verified_eigenvalues_lie_inside_the_tolerances_contour(tolerance):
    model = ks.fit(ks.systems.Duffing(damping=0.3).sample(5_000), RadialBasis(100))
    pairs = model.eigenpairs(tolerance)
    inside = [model.pseudospectrum(z.real, z.imag).item() for z in pairs["eigenvalue"].values[pairs["verified"]]]
    assert max(inside) <= tolerance
    assert pairs["verified"].values.tolist() == sorted(pairs["verified"].values, reverse=True)


def test_verdicts_wait_for_the_floor():
    model = ks.fit(series(two_tones(0, 1_000, level=0.1)))
    early = model.eigenpairs(floor=False)
    assert not early["verified"].any() and np.sum(early["verdict"] == "undecided") >= 4
    assert model.eigenpairs()["verified"].sum() == 4


def test_the_summary_tells_a_continuous_spectrum_from_lines():
    assert "looks continuous" in ks.fit(ks.systems.Duffing().sample(20_000)).summary()
    assert "continuous" not in ks.fit(ks.systems.Torus().sample(2_000), Delays(100)).summary()
    lines = ks.fit(series(two_tones(0, level=0), dt=0.1, time_unit="s")).summary()
    assert lines == "4 of 4 eigenvalues are verified; the strongest has a period of 2.03 s."


@pytest.mark.usefixtures("real_records")
class TestRealSignals:
    @WINDOWS
    def test_the_chaotic_cavity_has_no_verified_oscillation(self, dictionary):
        assert verified_frequencies(ks.records.cavity(30_000), dictionary).size == 0

    @pytest.mark.parametrize(("reynolds", "lines"), [(13_000, [1.0042]), (16_000, [0.6089, 0.9762])])
    def test_the_regular_cavities_have_their_lines(self, reynolds, lines):
        found = verified_frequencies(ks.records.cavity(reynolds))
        assert np.abs(found[:, None] - lines).min(axis=0).max() < 1e-3

    def test_the_heartbeat_is_the_fundamental_of_its_harmonics(self):
        model = ks.fit(ks.records.ecg())
        pairs = model.distinct(model.eigenpairs())
        family = pairs.where(pairs["harmonic"] > 0, drop=True).sortby("harmonic")
        assert family["period"].values[:3] == pytest.approx(0.83 / np.arange(1, 4), abs=0.005)
        assert "0.83 s is the fundamental" in model.summary()
