import numpy as np
import pytest
from scipy.linalg import polar

import koopscope as ks
from koopscope.dictionaries import Delays, Fourier, RadialBasis
from obvious import fitted_values, nearest, orthonormalised
from signals import TONES, noise, two_tones


@pytest.fixture(scope="module")
def damped():
    data = ks.systems.Duffing(damping=0.3).sample(2_000)
    return ks.fit(data, RadialBasis(30), measure_preserving=True)


def test_the_matrix_is_unitary_to_rounding(damped):
    matrix, eigenvalues = damped.matrix, damped.eigenpairs()["eigenvalue"].values
    assert np.abs(matrix.T @ matrix - np.eye(len(matrix))).max() < 1e-13
    assert np.abs(np.abs(eigenvalues) - 1).max() < 1e-15
    assert nearest(np.linalg.eigvals(matrix), eigenvalues).max() < 1e-12
    assert damped.measure_preserving and "measure-preserving" in damped.description


@pytest.mark.parametrize("kind", [float, complex])
def test_it_solves_the_procrustes_problem(kind):
    psi_x, psi_y = np.random.default_rng(0).standard_normal((2, 200, 12)).view(kind)
    x, y = orthonormalised(psi_x, psi_y)
    model = ks.Model.from_features(psi_x, psi_y, measure_preserving=True)
    assert nearest(model.eigenpairs()["eigenvalue"], np.linalg.eigvals(polar(x.conj().T @ y)[0])).max() < 1e-10


def test_residuals_are_those_of_the_data(damped):
    operator, estimate = damped.estimate.operator, damped.estimate
    for pairs, claimed in (estimate.fitted, operator.fitted_residuals), (estimate.held_out, estimate.residuals.value):
        rows, functions = pairs.spread(10**9), operator.observables(operator.eigenvectors)
        defect = functions(rows + 1) - operator.eigenvalues * functions(rows)
        assert np.allclose(claimed, np.sqrt(np.mean(abs(defect) ** 2, axis=0)) / functions(rows).std(axis=0))


def test_the_pseudospectrum_is_that_of_the_data(damped):
    plain, axis = ks.fit(damped.data, damped.dictionary), np.linspace(-1.2, 1.2, 9)
    assert np.allclose(damped.pseudospectrum(axis, axis), plain.pseudospectrum(axis, axis), atol=1e-8)
    assert np.all(damped.sketch(axis, axis) >= plain.pseudospectrum(axis, axis) - 1e-8)
    assert np.array_equal(*(fitted_values(model)[0] for model in (damped, plain)))


def test_repeated_eigenvalues_get_orthonormal_eigenvectors():
    x = np.exp(2j * np.pi * np.outer(np.arange(64) / 64, np.arange(1, 9))).view(float)
    mixing = np.random.default_rng(1).standard_normal((16, 16))
    operator = ks.Model.from_features(x @ mixing, np.roll(x, 16, 0) @ mixing, measure_preserving=True).estimate.operator
    vectors = operator.eigenvectors
    assert np.allclose(vectors.conj().T @ vectors, np.eye(16), atol=1e-11)
    assert np.allclose(operator.matrix @ vectors, vectors * operator.eigenvalues, atol=1e-11)


def test_tones_are_verified_and_noise_is_not():
    def verified(values):
        pairs = ks.fit(ks.Snapshots.from_series(values), Delays(100), measure_preserving=True).eigenpairs()
        return pairs["eigenvalue"].values[pairs["verified"]]

    tones = verified(two_tones(0, 2_000, level=0.05))
    assert len(tones) == 4 and nearest(np.angle(tones), TONES).max() < 2e-3
    assert len(verified(noise("red", 0, 2_000))) == 0


def test_convergence_curves_keep_the_method():
    model = ks.fit(ks.systems.Rotation().sample(2_000), Fourier(8), measure_preserving=True)
    assert model.refit(dictionary=Fourier(4)).measure_preserving
    assert list(ks.convergence.against_size(model, [4, 8]))[-1]["edmd_error"].max() < 0.01
    assert list(ks.convergence.against_count(model))[-1].sizes["count"] > 2
