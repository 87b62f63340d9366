import numpy as np
import pytest

import koopscope as ks
from koopscope.diffusion.neighbours import lloyd

RNG = np.random.default_rng(0)


def on_circle(angles):
    return np.c_[np.cos(angles), np.sin(angles)]


def test_the_circle_has_harmonics_with_eigenvalues_that_grow_as_their_square():
    angles, others = RNG.uniform(0, 2 * np.pi, 6_000), np.linspace(0, 6, 50)
    basis = ks.diffusion.fit(on_circle(angles), 9, landmarks=300, neighbours=40)
    pairs = basis.laplacian_eigenvalues[1:].reshape(4, 2).mean(axis=1)
    np.testing.assert_allclose(pairs / pairs[0], [1, 4, 9, 16], rtol=0.05)
    cosine = basis(on_circle(others)) @ basis.project(np.cos(angles)[:, None])
    assert np.sqrt(np.mean((cosine[:, 0] - np.cos(others)) ** 2)) < 0.03


@pytest.mark.parametrize("dimensions", [2, 40])
def test_the_landmarks_give_the_eigenpairs_of_the_whole_markov_matrix(dimensions):
    points = RNG.normal(size=(300, dimensions))
    points[:100] += 50  # a cloud in two pieces
    basis = ks.diffusion.fit(points, 20, landmarks=100)
    weights, functions = basis.weights.toarray(), basis.eigenvectors
    markov = weights / weights.sum(axis=0) @ weights.T
    np.testing.assert_allclose(markov.sum(axis=1), 1)
    np.testing.assert_allclose(np.linalg.eigvalsh(markov)[::-1][:20], basis.eigenvalues, atol=1e-10)
    np.testing.assert_allclose(markov @ functions, functions * basis.eigenvalues, atol=1e-9)
    np.testing.assert_allclose(functions.T @ functions / 300, np.eye(20), atol=1e-9)
    np.testing.assert_allclose(functions[:, 0], 1)
    np.testing.assert_allclose(basis(points[:7]), functions[:7], atol=1e-9)


def test_lloyds_iteration_finds_the_means_and_leaves_a_lone_centre_alone():
    points = np.array([[0.0], [1], [10], [14]])
    assert lloyd(points, np.array([[0.0], [1], [99]]), 2).ravel().tolist() == [0.5, 12, 99]


@pytest.mark.parametrize(
    ("points", "size"), [(np.ones((50, 2)), 5), ([[np.nan]] * 9, 2), (np.eye(9), 5_000), ([], 2), (np.eye(9), 2.5)]
)
def test_unusable_points_are_refused(points, size):
    with pytest.raises(ks.DataError):
        ks.diffusion.fit(points, size)


def test_as_a_dictionary_it_finds_a_rotation_from_one_coordinate():
    data = ks.Snapshots.from_series(np.cos(0.7 * np.arange(600)))
    pairs = ks.fit(data, ks.dictionaries.DiffusionMaps(10, delays=9)).eigenpairs(floor=False)
    for harmonic in (1, 2, 3):
        assert np.abs(pairs["eigenvalue"] - np.exp(0.7j * harmonic)).min() < 0.01
