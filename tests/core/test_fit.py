"""The fit against dense linear algebra and closed forms."""

import tracemalloc

import numpy as np
import pytest

import koopscope as ks
from koopscope.dictionaries import POD, Delays, Fourier, Kernel, Polynomials, RadialBasis
from koopscope.dictionaries.kernel import KERNELS
from koopscope.dictionaries.radial_values import radial_values
from koopscope.estimation.basis import Basis
from koopscope.estimation.holdout import split
from koopscope.estimation.moments import accumulate
from obvious import fitted_values, nearest, orthonormalised, residual_at
from signals import noise, two_tones

series = ks.Snapshots.from_series
AXIS = np.linspace(-1.2, 1.2, 13)
GRID = AXIS + 1j * AXIS[:, None]


def random(rng, shape, kind):
    return rng.standard_normal(shape) + (1j * rng.standard_normal(shape) if kind is complex else 0)


def assert_matches_dense(field, exact):
    field = field.values.ravel()
    assert np.mean(field - exact <= 0.01 * exact + 0.001) >= 0.99
    assert np.all(field**2 >= exact**2 - 1e-7)


@pytest.mark.parametrize("kind", [float, complex])
@pytest.mark.parametrize("weighted", [False, True])
def test_given_features_match_dense_edmd(kind, weighted):
    rng = np.random.default_rng(0)
    psi_x = random(rng, (700, 12), kind)
    psi_y = psi_x @ random(rng, (12, 12), kind) / 5 + 0.2 * random(rng, (700, 12), kind)
    weights = rng.random(700) if weighted else None
    model = ks.Model.from_features(psi_x, psi_y, weights)
    pairs = model.eigenpairs()

    x, y = orthonormalised(psi_x, psi_y, weights)
    values, vectors = np.linalg.eig(x.conj().T @ y)
    residuals = np.linalg.norm(y @ vectors - x @ vectors * values, axis=0)
    order = np.abs(pairs["eigenvalue"].values[:, None] - values).argmin(axis=1)
    assert pairs["eigenvalue"].values == pytest.approx(values[order], abs=1e-12)
    assert pairs["residual"].values == pytest.approx(residuals[order], abs=1e-12)
    assert pairs.sizes["mode"] == 12 and set(pairs["verdict"].values) == {"undecided"}
    assert_matches_dense(model.pseudospectrum(AXIS, AXIS), residual_at(x, y, GRID))


@pytest.mark.parametrize("condition", [1e3, 1e6, 1e9])
def test_ill_conditioning_and_repeated_columns_change_nothing(condition):
    rng = np.random.default_rng(1)
    psi_x = rng.standard_normal((600, 10))
    psi_y = psi_x @ rng.standard_normal((10, 10)) / 4 + 0.1 * rng.standard_normal((600, 10))
    turn, other = np.linalg.qr(rng.standard_normal((2, 10, 10)))[0]
    mixing = turn * np.geomspace(1, 1 / condition, 10) @ other
    mixing = np.c_[mixing, mixing[:, :3], np.zeros(10)]
    plain, mixed = (ks.Model.from_features(psi_x, psi_y), ks.Model.from_features(psi_x @ mixing, psi_y @ mixing))
    assert mixed.rank == 10
    assert nearest(mixed.eigenpairs()["eigenvalue"], plain.eigenpairs()["eigenvalue"]).max() < 1e-6
    exact = residual_at(*orthonormalised(psi_x, psi_y), GRID)
    assert_matches_dense(mixed.pseudospectrum(AXIS, AXIS), exact)


@pytest.mark.parametrize(
    ("system", "dictionary"),
    [
        (ks.systems.Duffing(), RadialBasis(120)),
        (ks.systems.Duffing(damping=0.3, region="box"), Polynomials(65)),
        (ks.systems.Pendulum(), Fourier(60)),
        (ks.systems.Doubling(), Fourier(40)),
        (ks.systems.Lorenz(), Delays(30)),
        (ks.systems.Rossler(noise=0.05), Delays(40)),
        (ks.systems.Lorenz(), POD(3)),
        *((ks.systems.Lorenz(), Kernel(40, kernel=kernel, delays=3)) for kernel in KERNELS),
    ],
    ids=str,
)
def test_every_dictionary_gives_the_dense_pseudospectrum(system, dictionary):
    model = ks.fit(system.sample(3_000), dictionary)
    x, y = orthonormalised(*fitted_values(model))
    assert model.rank + 1 == x.shape[1]
    assert_matches_dense(model.pseudospectrum(AXIS, AXIS), residual_at(x, y, GRID))


@pytest.mark.parametrize("kind", [float, complex])
@pytest.mark.parametrize("lengths", [(20_000,), (300, 41, 300, 9), (30,) * 40])
def test_the_shortcut_for_delays_equals_the_plain_sums(kind, lengths):
    rng = np.random.default_rng(2)
    data = series([random(rng, (length, 2), kind) + 3 for length in lengths])
    fitted, _ = split(data, 12, 0.2)
    basis = Delays(12).bind(data, fitted)
    quick, plain = basis.moments(data.geometry, fitted), accumulate(basis.features, 24, data.geometry, fitted)
    for name, value in vars(plain).items():
        assert getattr(quick, name) == pytest.approx(value, abs=1e-8), name


@pytest.mark.parametrize("seed", range(10))
def test_held_out_pairs_are_never_fitted_and_no_window_crosses_a_join(seed):
    rng = np.random.default_rng(seed)
    lengths, window = rng.integers(5, 400, rng.choice([1, 3, 60])) + 100, int(rng.integers(1, 12))
    data = series([rng.random(length) for length in lengths])
    fitted, held = (pairs.spread(10**9) for pairs in split(data, window, 0.2))
    assert not np.intersect1d(fitted, held).size
    assert 0.1 < len(held) / len(data) < 0.3 and len(fitted) / len(data) > 0.55
    rows = np.r_[fitted, held]
    trajectory = np.searchsorted(data.breaks, [rows - window + 1, rows + 1], side="right")
    assert np.array_equal(*trajectory)


def test_the_residual_is_measured_on_the_held_out_pairs():
    model = ks.fit(ks.systems.Duffing(damping=0.3).sample(3_000), RadialBasis(30))
    pairs, rows = model.eigenpairs(), model.estimate.held_out.spread(10**9)
    pairs = pairs.where(pairs["verdict"] != "trivial", drop=True)
    functions = model.eigenfunctions(pairs["mode"]).values
    x, y = functions[:, rows], functions[:, rows + 1]
    defect = np.sqrt(np.mean(np.abs(y - pairs["eigenvalue"].values[:, None] * x) ** 2, axis=1))
    assert pairs["residual"].values == pytest.approx(defect / x.std(axis=1), rel=1e-6)


def test_the_sampling_error_predicts_the_scatter_between_samples():
    def once(seed):
        rng = np.random.default_rng(seed)
        x = rng.standard_normal(2_000)
        pairs = ks.fit(ks.Snapshots.from_pairs(x, 0.6 * x + 0.8 * rng.standard_normal(2_000)), POD(1)).eigenpairs()
        return pairs["residual"][0], pairs["sampling_error"][0]

    residuals, errors = np.transpose([once(seed) for seed in range(60)])
    assert residuals.mean() == pytest.approx(0.8, abs=0.02)
    assert errors.mean() == pytest.approx(residuals.std(), rel=0.3)


def test_rotation_matches_its_closed_form():
    model = ks.fit(ks.systems.Rotation(angle=0.7).sample(20_000), Fourier(10))
    pairs, exact = model.eigenpairs(), np.exp(0.7j * np.arange(-5, 6))
    assert nearest(pairs["eigenvalue"], exact).max() < 1e-12 and pairs["residual"].max() < 1e-12
    assert pairs["verified"].sum() == 10
    assert model.pseudospectrum(AXIS, AXIS).values.ravel() == pytest.approx(nearest(exact, GRID), abs=1e-3)
    points = model.spectrum()
    assert points.sizes["point"] == 11 and nearest(points["value"], exact).max() < 1e-6
    assert np.all(nearest(exact, points["value"]) <= points["error_bound"] + 1e-9)


def test_the_doubling_map_has_no_eigenvalue_but_one_and_h_of_zero_is_one():
    angles = 2 * np.pi * np.arange(128)[:, None] / 128
    model = ks.Model.from_features(*(np.exp(1j * factor * angles * np.arange(-8, 9)) for factor in (1, 2)))
    assert np.sort(np.abs(model.eigenpairs()["eigenvalue"]))[-2:] == pytest.approx([0, 1], abs=1e-3)
    assert model.pseudospectrum(0, 0).item() == pytest.approx(1)
    assert not ks.fit(ks.systems.Doubling().sample(5_000)).eigenpairs()["verified"].any()


def test_periods_and_decay_times_of_a_linear_map():
    x = np.random.default_rng(0).standard_normal((500, 2))
    pairs = ks.fit(ks.Snapshots.from_pairs(x, x * [-0.9, 0], dt=0.5), POD(2)).eigenpairs()
    flip, dead = (pairs.isel(mode=np.abs(pairs["eigenvalue"].values - value).argmin()) for value in (-0.9, 0))
    assert (flip["period"], flip["frequency"], flip["verdict"]) == (1, 1, "verified")
    assert flip["decay_time"] == pytest.approx(-0.5 / np.log(0.9)) and dead["decay_time"] < 0.02
    assert not pairs[["frequency", "period", "decay_time", "energy"]].to_dataarray().isnull().any()


def test_energy_is_the_share_of_variance_and_orders_the_modes():
    pairs = ks.fit(series(two_tones(0, level=0))).eigenpairs()
    assert pairs["energy"].values == pytest.approx(np.array([1, 1, 0.36, 0.36, 0]) / 2.72, abs=0.003)
    assert pairs["verdict"].values.tolist() == ["verified"] * 4 + ["trivial"]


def test_complex_data_has_signed_frequencies():
    time = np.arange(2_000)
    pairs = ks.fit(series(np.exp(-0.4j * time) + 0.1 * noise("white", 0, 2_000))).eigenpairs()
    assert 2 * np.pi * pairs["frequency"].values[pairs["verified"]] == pytest.approx([-0.4], abs=1e-3)


def test_given_centres_are_in_the_datas_own_units():
    data = ks.systems.Duffing().sample(500)
    centres = data.x[:7]
    basis = ks.fit(data, RadialBasis(centres=centres), holdout=0).estimate.operator.basis
    sigma = np.linalg.norm(data.x - data.states.mean(axis=0), axis=1).mean()
    distances = np.linalg.norm(data.states[:9, None] - centres, axis=2)
    assert basis.features(np.arange(9)) == pytest.approx(np.exp(-2 * distances / sigma))


def test_the_dual_residual_is_the_papers():
    states = noise("red", 0, 60, (80,))
    model = ks.fit(series(states), Kernel(100, delays=2, constant=False), holdout=0)
    windows = np.c_[states[1:], states[:-1]]
    x, y = windows[:-1], windows[1:]
    width = 0.9 * np.linalg.norm(x - x.mean(axis=0), axis=1).mean()
    g, a, ell = (np.exp(-(((p[:, None] - q) / width) ** 2).sum(axis=2)) for p, q in ((x, x), (y, x), (y, y)))
    variances, directions = np.linalg.eigh(g)
    whiten = directions / np.sqrt(variances)
    values, left = np.linalg.eig((whiten.T @ a @ whiten).T)
    dual = np.sqrt(np.sum(left.conj() * (whiten.T @ ell @ whiten @ left), axis=0).real - np.abs(values) ** 2)
    assert np.sort(model.eigenpairs()["dual_residual"]) == pytest.approx(np.sort(dual), abs=1e-6)


def test_memory_does_not_grow_with_the_snapshot_count():
    def peak(count):
        data = ks.systems.Duffing().sample(count)
        tracemalloc.start()
        ks.fit(data, RadialBasis(100)).eigenpairs()
        used = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return used

    assert peak(500_000) < 1.25 * peak(100_000)


def test_a_watcher_can_cancel_a_fit():
    def refuse(_):
        raise InterruptedError

    data = ks.systems.Duffing().sample(5_000)
    with ks.progress.watching(refuse), pytest.raises(InterruptedError):
        ks.fit(data)


def test_the_compiled_exponential_is_exact_to_rounding():
    distances = np.r_[0, np.geomspace(1e-9, 690, 999)]
    values = radial_values(np.zeros((1, 1)), distances[None], 1.0)[0]
    assert np.all(np.abs(values / np.exp(-distances) - 1) < 4e-16 * (2 + distances))


@pytest.mark.parametrize("kind", [float, complex])
@pytest.mark.parametrize("length", [2, 3, 4, 7, 700])
def test_sums_along_runs_equal_the_plain_products(kind, length):
    rng = np.random.default_rng(length)
    data = series([random(rng, (length, 4), kind) for _ in range(9)])
    moments = accumulate(lambda rows: data.states[rows], 4, data.geometry, split(data, 1, 0)[0])
    for found, left, right in (moments.xx, data.x, data.x), (moments.xy, data.x, data.y), (moments.yy, data.y, data.y):
        assert found == pytest.approx(left.conj().T @ right, abs=1e-10)


def test_indicator_functions_give_the_transition_matrix():
    class Indicators(ks.dictionaries.Dictionary):
        def bind(self, data, fitted):
            return Basis(lambda rows: data.states[rows] == [0, 1], 2, "indicators")

    pairs = ks.fit(series(np.arange(300) % 3), Indicators()).eigenpairs(np.array(0.1), floor=False)
    assert nearest(pairs["eigenvalue"], np.exp(2j * np.pi / 3 * np.arange(3))).max() < 1e-9


def test_real_functions_of_complex_data_give_each_direction_of_turning_its_own_energy_and_map():
    x = random(np.random.default_rng(0), (500, 1), complex)
    model = ks.fit(ks.Snapshots.from_pairs(x, np.exp(-0.4j) * x), Polynomials(2))
    pairs = model.distinct(model.eigenpairs())
    assert pairs["eigenvalue"].values[:2] == pytest.approx(np.exp([-0.4j, 0.4j]))
    assert pairs["energy"].values[:2] == pytest.approx([1, 0], abs=1e-9)
    rebuilt = ks.fields.Reconstruction(model, pairs["mode"]).frames()
    assert rebuilt["rebuilt"].values == pytest.approx(rebuilt["observed"].values, abs=1e-5)


@pytest.mark.parametrize("cells", [5, 300])
def test_a_linear_kernel_on_complex_data_adds_no_conjugates(cells):
    eigenvalues = np.exp([-0.4j, 0.9j])
    data = series(eigenvalues ** np.arange(200)[:, None] @ random(np.random.default_rng(0), (2, cells), complex))
    pairs = ks.fit(data, Kernel(kernel="linear", delays=2)).eigenpairs(floor=False)
    assert np.sort(pairs["eigenvalue"].values) == pytest.approx(np.sort([*eigenvalues, 1]))
    turning = pairs["eigenvalue"].values != 1
    assert pairs["dual_residual"].values[turning].max() < 0.05
