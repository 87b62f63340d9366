import numpy as np
import pytest
from scipy.fft import dct

import koopscope as ks
from koopscope.dictionaries import Fourier
from koopscope.spectral import Measure, analyse, has_eigenvalues, observe, rage
from signals import TONES, noise, planted_field, two_tones

series = ks.Snapshots.from_series
CAVITY = {
    13_000: ("periodic", [0.50, 1.00, 1.00], [1.0042]),
    16_000: ("quasiperiodic", [0.23, 0.74, 0.86], [0.9762, 0.6089]),
    19_000: ("mixed", [0.03, 0.18, 0.28], []),
    30_000: ("continuous", [0.12, 0.14, 0.16], []),
}


def tone_in_red_noise(share, seed, length=20_000):
    red = noise("red", seed, length)
    return series(np.sqrt(1 - share) * red / red.std() + np.sqrt(2 * share) * np.sin(0.3 * np.arange(length)))


@pytest.mark.parametrize("order", range(1, 7))
def test_smoothing_converges_at_the_kernels_order(order):
    """First-order red noise has Poisson's kernel for its density."""

    def exact(angle):
        return 0.75 / np.abs(1 - 0.5 * np.exp(1j * angle)) ** 2

    measure = Measure(exact(2 * np.pi * np.arange(512) / 512) / 512, finest=1e-3)
    widths, errors = [0.02, 0.01, 0.005], []
    for width in widths:
        density = measure.smoothed(width, order)
        errors.append(np.abs(density / 2 - exact(2 * np.pi * density["frequency"])).max())
    assert np.polyfit(np.log(widths), np.log(errors), 1)[0] == pytest.approx(order, abs=0.12)


@pytest.mark.parametrize(
    "data",
    [
        series(two_tones(0, 999), dt=0.25),
        series(np.exp(-0.4j * np.arange(500)) + noise("white", 0, 500)),
        ks.systems.Duffing().sample(1_000),
    ],
    ids=["real", "complex", "pairs"],
)
def test_every_smoothed_measure_integrates_to_one(data):
    measure = observe(data).measure
    for width, order in [(None, 2), (1e-9, 1), (1e-3, 6), (50.0, 3)]:
        assert measure.smoothed(width, order).integrate("frequency") == pytest.approx(1, abs=1e-10)


def test_a_peak_stands_at_its_frequency_in_the_users_units():
    data = series(np.exp(-2j * np.pi * 3.0 * 0.01 * np.arange(2_000)), dt=0.01)
    found = analyse(data)
    assert found.measure.smoothed().idxmax() == pytest.approx(-3, abs=0.03)
    assert found.lines["frequency"].item() == pytest.approx(-3, abs=1e-3) and found.kind == "periodic"


@pytest.mark.parametrize("kind", [float, complex])
def test_rage_is_the_direct_sum_over_lags(kind):
    g = noise("red", 0, 400, (2,)).copy().view(kind)
    fast = rage(series(g, standardise=False), [1, 3, 6], stride=4)
    g = g - g.mean(axis=0)
    shifted = np.stack([g[lag : lag + 200].ravel() for lag in range(201)], axis=1)
    for count in fast["delays"].values:
        span = shifted[:, : 4 * count : 4]
        terms = np.linalg.norm(span @ np.linalg.pinv(span) @ shifted, axis=0) ** 2 / np.linalg.norm(g[:200]) ** 2
        direct = [min(terms[: lag + 1].mean(), 1) for lag in fast["lag"].values]
        assert np.allclose(fast.sel(delays=count), direct, atol=1e-7)


@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_a_tone_in_red_noise_gets_its_share(share):
    signal = observe(tone_in_red_noise(share, seed=1))
    found = analyse(signal)
    assert found.kind == "mixed" and found.lines["frequency"].item() == pytest.approx(0.3 / (2 * np.pi), abs=1e-5)
    assert found.shares["lines"] == pytest.approx(share, abs=0.02)
    assert rage(signal)[-1, -1] == pytest.approx(share, abs=0.05)
    assert has_eigenvalues(signal)["answer"]


@pytest.mark.parametrize("kind", [float, complex])
def test_the_slow_share_is_the_cosine_transforms(kind):
    values = noise("red", 0, 997, (2,)).copy().view(kind)
    found = analyse(series(values, standardise=False))
    power = (np.abs(dct(values - values.mean(axis=0), axis=0, norm="ortho")) ** 2).sum(axis=1)
    assert found.shares["slow"] == pytest.approx(power[:16].sum() / power.sum(), rel=1e-9)


@pytest.mark.parametrize("length", [1_000, 1_009])
def test_a_line_is_found_once_wherever_it_falls_between_bins(length):
    for cycles in 250 + np.arange(8) / 8:
        lines = analyse(series(np.cos(2 * np.pi * cycles * np.arange(length) / length))).lines
        assert lines["frequency"].item() * length == pytest.approx(cycles, abs=1e-3)


def test_a_band_counts_only_its_own_eigenvalues():
    data, cut = series(two_tones(0, level=0)), np.mean(TONES) / (2 * np.pi)
    assert rage(data, band=(0, cut))[-1, -1] == pytest.approx(1 / 1.36, abs=0.01)
    assert rage(data, band=(cut, 0.5))[-1, -1] == pytest.approx(0.36 / 1.36, abs=0.01)


@pytest.mark.parametrize("colour", ["white", "red", "low-passed"])
def test_noise_has_no_lines_and_is_stationary(colour):
    for seed in range(5):
        found = analyse(series(noise(colour, seed)))
        assert (found.kind, found.lines.sizes["line"], found.warning) == ("continuous", 0, "")
        assert not has_eigenvalues(found.signal)["answer"]


@pytest.mark.parametrize(
    ("system", "kind"),
    [
        (ks.systems.Rotation(), "periodic"),
        (ks.systems.Doubling(), "continuous"),
        (ks.systems.Torus(), "quasiperiodic"),
        (ks.systems.Torus(ratio=1.5), "periodic"),
        (ks.systems.Lorenz(), "continuous"),
        (ks.systems.Lorenz(rho=160), "periodic"),
        (ks.systems.Lorenz(rho=160, step=0.17), "periodic"),  # most of its harmonics are aliased
    ],
    ids=repr,
)
def test_systems_of_known_type(system, kind):
    found = analyse(system.sample(10_000))
    test, has_lines = has_eigenvalues(found.signal), kind != "continuous"
    assert found.kind == kind and kind in found.summary() and not found.warning
    assert test["settled"] and test["answer"] == has_lines
    assert rage(found.signal)[-1, -1] == pytest.approx(float(has_lines), abs=0.15)


def test_the_test_says_yes_early_and_is_right_later():
    answers = has_eigenvalues(ks.systems.Lorenz().sample(10_000))["running_answer"].values
    assert answers[0] and not answers[-1]


def test_pairs_give_the_eigenfunction_of_a_line():
    found = analyse(ks.systems.Rotation(angle=2.0).sample(1_000), dictionary=Fourier(6))
    mode = found.eigenfunction(0)
    assert found.lines["eigenvalue"].item() == pytest.approx(np.exp(2j)) == mode["z"].item()
    assert np.std(mode["eigenfunction"].values / np.exp(1j * mode["state"].values[:, 0])) < 1e-8
    assert rage(found.signal, band=(0, 0.2)).max() < 1e-3


def test_lines_are_named_as_combinations_and_painted_in_phase():
    a, b = np.outer(TONES, np.arange(4_000))
    found = analyse(series(np.cos(a + 1) + 0.5 * np.cos(b) + 0.2 * np.cos(b - 2 * a)))
    assert found.lines["order"].values.tolist() == [[1, 0], [0, 1], [-2, 1]]
    assert np.allclose(found.lines["weight"], np.array([1, 0.25, 0.04]) / 1.29, atol=2e-3)
    mode = found.eigenfunction(0)
    assert np.abs(mode["eigenfunction"].values - np.exp(1j * (a[mode["step"]] + 1))).max() < 0.02


def test_a_square_wave_has_its_own_period_and_a_few_cycles_decide_nothing():
    time = np.arange(3_000)
    assert "repeat every 10 steps" in analyse(series(1.0 * (time % 10 < 5))).summary()
    assert analyse(series(np.sin(2 * np.pi * 5.7 * time / 3_000))).kind == "undecided"


def test_fields_and_broken_records():
    found = analyse(series(planted_field(0.5, decay=1)[0]))
    assert found.lines["period"][0] == pytest.approx(12, abs=0.01)
    pieces = analyse(series([two_tones(0, 900), two_tones(1, 1_000)[77:], two_tones(2, 40)]))
    assert np.allclose(pieces.lines["frequency"] * 2 * np.pi, TONES, atol=1e-3)
    assert pieces.signal.description.startswith("2 runs of 900 snapshots (of 1,863)")


@pytest.mark.parametrize(
    ("data", "sign"),
    [
        (series(two_tones(0) + np.linspace(0, 1, 5_000)), "trend"),
        (series(np.exp(-np.linspace(0, 5, 5_000)) * two_tones(0)), "shrinks"),
        (ks.systems.Duffing(damping=0.3).sample(2_000), "distributed differently"),
    ],
    ids=["trend", "decay", "pairs"],
)
def test_data_that_is_not_stationary_is_called_so(data, sign):
    summary = analyse(data).summary()
    assert "assume stationary data" in summary and sign in summary


@pytest.mark.parametrize("reynolds", CAVITY)
def test_the_cavity_flows(real_records, reynolds):
    (kind, shares, frequencies), found = CAVITY[reynolds], analyse(ks.records.cavity(reynolds))
    assert np.allclose(rage(found.signal, [1, 10, 20], stride=10).sel(lag=10_000), shares, atol=0.02)
    assert found.kind == kind and has_eigenvalues(found.signal)["answer"] == (kind != "continuous")
    for frequency in frequencies:
        assert np.abs(2 * np.pi * found.lines["frequency"][:5] - frequency).min() < 0.001


@pytest.mark.parametrize(
    ("call", "fix"),
    [
        (lambda _: analyse(np.zeros(100)), "from_series"),
        (lambda _: analyse(series(np.arange(10.0))), "longer series"),
        (lambda _: analyse(series(np.c_[noise("red", 0), np.ones(5_000)]), "x2"), "another variable"),
        (lambda data: analyse(data, "absent"), "no variable"),
        (lambda data: analyse(data).eigenfunction(50), "no line"),
        (lambda data: analyse(data).measure.smoothed(0), "positive"),
        (lambda data: analyse(data).measure.smoothed(order=9), "from 1 to 6"),
        (lambda data: rage(data, [0]), "from 1 to"),
        (lambda data: rage(data, stride=0), "at least 1"),
        (lambda data: rage(data, band=0.1), "lowest and its highest"),
        (lambda data: ks.spectral.generator(data, 12.0), "whole number"),
        (lambda data: has_eigenvalues(data, 0), "from 1 to"),
        (lambda data: ks.spectral.patterns(data, "pca"), "ssa, nlsa"),
        (lambda data: ks.spectral.patterns(data, delays=10**6), "delays"),
        (lambda _: ks.spectral.generator(ks.systems.Rotation().sample(100)), "Give a series"),
    ],
)
def test_refusals_name_the_fix(call, fix):
    with pytest.raises(ks.DataError, match=fix):
        call(series(two_tones(0, 500)))
