"""The fast solver against closed forms and against one dense eigenproblem per point."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import pairwise

import cloudpickle
import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.polynomial.legendre import legvander2d
from scipy.spatial.distance import cdist

from koopscope.parallel import single_threaded_blas
from koopscope.progress import watching
from koopscope.pseudospectrum import Pencil
from koopscope.pseudospectrum.accuracy import Accuracy
from koopscope.pseudospectrum.factor import Factor
from koopscope.pseudospectrum.matrices import Matrices, hermitian_parts
from koopscope.pseudospectrum.small import solve_each

AXIS = np.linspace(-1.3, 1.3, 64)
ANGLE = 2.399963
WAVENUMBERS = np.arange(-40, 41)


@pytest.fixture(autouse=True)
def one_blas_thread():
    """The dense references are small, and a threaded BLAS only slows them."""
    with single_threaded_blas():
        yield


def whitened(psi_x, psi_y, rank=None):
    left, singular, right = np.linalg.svd(psi_x, full_matrices=False)
    rank = rank or np.sum(singular > 1e-11 * singular[0])
    image = psi_y @ (right[:rank].conj().T / singular[:rank])
    return Pencil(left[:, :rank].conj().T @ image, image.conj().T @ image)


def oscillator_pairs(rng, damping):
    x = rng.uniform(-2, 2, (3000, 2))
    position, speed = x.T.copy()
    for _ in range(30):
        speed += 0.01 * (position - position**3 - damping * speed)
        position += 0.01 * speed
    return x, np.c_[position, speed]


def radial(rng, damping):
    x, y = oscillator_pairs(rng, damping)
    return whitened(*(np.c_[np.ones(len(x)), np.exp(-1.3 * cdist(states, x[:120]))] for states in (x, y)))


def polynomials(rng):
    """Images leave the box, which makes L large."""
    return whitened(*(legvander2d(*states.T / 2, (9, 9)) for states in oscillator_pairs(rng, 0)))


def delays(series, count, rank=None):
    windows = sliding_window_view(series, count)
    return whitened(windows[:-1], windows[1:], rank)


def tones(rng, noise):
    time = np.arange(2000)
    return np.sin(0.3 * time) + 0.7 * np.sin(0.71 * time) + noise * rng.normal(size=len(time))


def doubling():
    kept = WAVENUMBERS[:, None] == 2 * WAVENUMBERS
    return Pencil(kept.astype(complex), np.eye(len(kept), dtype=complex))


def random_pencil(rng, size, dtype, extra_rank):
    a, b = (rng.normal(size=(rows, size, 2)) @ [1, 1j] / np.sqrt(2 * size) for rows in (size, extra_rank))
    if dtype is float:
        a, b = a.real, b.real
    return Pencil(a, a.conj().T @ a + b.conj().T @ b)


def singular(rng):
    a = rng.normal(size=(90, 30)) @ rng.normal(size=(30, 90)) / 60
    return Pencil(a, a.T @ a)


CASES = {
    "radial": lambda rng: radial(rng, 0),
    "radial, damped": lambda rng: radial(rng, 0.3),
    "polynomials": polynomials,
    "delays of noise": lambda rng: delays(rng.normal(size=2000), 150),
    "delays, ill-conditioned": lambda rng: delays(tones(rng, 1e-7), 100),
    "delays, truncated": lambda rng: delays(tones(rng, 0.5), 160, rank=80),
    "doubling": lambda _: doubling(),
    "complex": lambda rng: random_pencil(rng, 90, complex, 20),
    "rank-deficient L": singular,
    "small, real": lambda rng: random_pencil(rng, 30, float, 2),
    "small, complex": lambda rng: random_pencil(rng, 7, complex, 7),
    "two functions": lambda rng: random_pencil(rng, 2, float, 0),
    "one function": lambda rng: random_pencil(rng, 1, complex, 1),
    "past the dense limit": lambda rng: delays(tones(rng, 0.5), 180),
}


@cache
def case(name):
    return CASES[name](np.random.default_rng(0))


def matrix_at(pencil, z):
    a = pencil.a
    return pencil.ell - np.conj(z) * a - z * a.conj().T + abs(z) ** 2 * np.eye(len(a))


def dense(pencil, points):
    squares = [np.linalg.eigvalsh(matrix_at(pencil, z))[0] for z in np.ravel(points)]
    return np.sqrt(np.maximum(squares, 0)).reshape(np.shape(points))


def plane(re, im):
    return np.asarray(re) + 1j * np.asarray(im)[:, None]


def assert_upper_bound(h, exact):
    assert np.all(h**2 >= exact**2 - 1e-11 * (1 + exact**2))


def assert_accurate(h, exact):
    assert h.shape == exact.shape
    assert_upper_bound(h, exact)
    assert np.all(h <= 1.01 * exact + 0.001)


def sample(count, *pictures):
    pixels = np.random.default_rng(1).choice(pictures[0].size, count, replace=False)
    return (picture.ravel()[pixels] for picture in pictures)


@pytest.mark.parametrize("name", CASES)
def test_field_matches_dense_solves(name):
    h, points = sample(200, case(name).field(AXIS, AXIS), plane(AXIS, AXIS))
    assert_accurate(h, dense(case(name), points))


WINDOWS = {
    "one point": ([0.3], [-0.8]),
    "one row": (np.linspace(-1.2, 1.2, 40), [0.5]),
    "one column": ([0.97], np.linspace(-0.5, 0.2, 40)),
    "descending and lopsided": (np.linspace(1.1, 0.2, 9), np.linspace(0.31, -0.9, 8)),
    "shuffled, with repeats": ([0.9, -1, 0.9, 0.01, 0, 2], [0.4, -0.4, 1e-9, 0, 0.4, -1.1]),
    "uneven": (np.geomspace(0.01, 30, 10), -np.geomspace(0.01, 3, 8)),
    "wide": (np.linspace(-6, 6, 11), np.linspace(-6, 6, 9)),
    "far away": (np.linspace(1e3, 1e3 + 1, 4), np.linspace(-1e25, 50, 4)),
}


@pytest.mark.parametrize("window", WINDOWS)
@pytest.mark.parametrize("name", ["radial", "complex", "small, real"])
def test_any_window(name, window):
    re, im = WINDOWS[window]
    assert_accurate(case(name).field(re, im), dense(case(name), plane(re, im)))


@pytest.mark.parametrize("width", [0.1, 1e-3, 1e-9])
@pytest.mark.parametrize("name", ["radial, damped", "delays of noise", "delays, ill-conditioned"])
def test_zooms_are_accurate_beside_their_own_width(name, width):
    offsets = np.linspace(-width / 2, width / 2, 50)
    re, im = np.cos(0.3) + offsets, np.sin(0.3) + offsets
    h, points = sample(40, case(name).field(re, im), plane(re, im))
    exact = dense(case(name), points)
    assert_accurate(h, exact)
    assert np.all(h - exact <= 0.01 * width + 3e-6)


def test_high_resolution():
    axis, pencil = np.linspace(-1.3, 1.3, 700), case("delays, truncated")
    h, points = sample(200, pencil.field(axis, axis), plane(axis, axis))
    assert_accurate(h, dense(pencil, points))


def test_empty_requests():
    pencil = case("radial")
    assert pencil.field([], [0, 1]).shape == (2, 0)
    h, vectors = pencil.vectors([])
    assert (h.shape, vectors.shape) == ((0,), (len(pencil.a), 0))


def test_rotation_gives_the_distance_to_the_nearest_eigenvalue():
    eigenvalues = np.exp(1j * ANGLE * WAVENUMBERS)
    pencil = Pencil(np.diag(eigenvalues), np.eye(len(eigenvalues)))
    axis = np.linspace(-1.25, 1.25, 51)  # passes through the eigenvalue 1
    distance = abs(plane(axis, axis)[..., None] - eigenvalues).min(-1)
    np.testing.assert_allclose(pencil.sketch(axis, axis), distance, atol=1e-7)
    np.testing.assert_allclose(pencil.field(axis, axis), distance, atol=1e-7)
    np.testing.assert_allclose(pencil.vectors(1.02 * eigenvalues)[0], 0.02, atol=1e-4)


def test_shift_matches_its_tridiagonal_closed_form():
    """A is nilpotent, so its eigenvectors say nothing."""
    size = 200
    pencil = Pencil(np.eye(size, k=1), np.eye(size))
    radius = abs(plane(AXIS, AXIS))
    exact = np.sqrt(1 + radius**2 - 2 * radius * np.cos(np.pi / (size + 1)))
    assert_accurate(pencil.field(AXIS, AXIS), exact)
    for row, column in (32, 32), (10, 20), (31, 56):
        assert pencil.minimise(AXIS[column] + 1j * AXIS[row])[0] == pytest.approx(exact[row, column], abs=1e-10)


@pytest.mark.parametrize("multiple", [0, 1])
def test_a_multiple_of_the_identity_is_degenerate_everywhere(multiple):
    pencil = Pencil(multiple * np.eye(170), multiple * np.eye(170))
    axis = np.linspace(-1, 1, 5)
    np.testing.assert_allclose(pencil.field(axis, axis), abs(plane(axis, axis) - multiple), atol=1e-7)
    assert pencil.minimise(multiple)[0] == pytest.approx(0, abs=1e-7)


@pytest.mark.parametrize("name", ["radial", "doubling", "small, complex"])
def test_pictures_fall_from_the_sketch_to_the_field(name):
    pencil, re, im = case(name), AXIS[::3], AXIS[5::4]
    pictures = list(pencil.sharpen(re, im))
    assert 2 <= len(pictures) <= 4
    np.testing.assert_array_equal(pictures[0], pencil.sketch(re, im))
    np.testing.assert_allclose(pictures[-1], pencil.field(re, im), atol=1e-9)
    for coarse, fine in pairwise(pictures):
        assert np.all(fine <= coarse)
        assert np.any(fine < coarse)


@pytest.mark.parametrize("name", ["radial", "complex"])
def test_sketch_is_the_least_residual_of_any_eigenvector(name):
    a, ell = case(name).a, case(name).ell
    eigenvalues, vectors = np.linalg.eig(a)
    energies = np.einsum("ik,ij,jk->k", vectors.conj(), ell, vectors).real
    z = plane(AXIS, AXIS[:50])[..., None]
    squares = energies - 2 * (z.conj() * eigenvalues).real + abs(z) ** 2
    sketch = Pencil(a, ell, eigenvalues, vectors).sketch(AXIS, AXIS[:50])
    np.testing.assert_allclose(sketch**2, squares.min(-1), atol=1e-12)


def assert_attained(pencil, z, h, vector):
    assert np.linalg.norm(vector) == pytest.approx(1, abs=1e-10)
    assert np.vdot(vector, matrix_at(pencil, z) @ vector).real == pytest.approx(h**2, abs=1e-10)


@pytest.mark.parametrize("name", CASES)
def test_minimise_is_exact(name):
    pencil = case(name)
    for z in 0, 1, np.exp(0.3j), -0.5 - 0.4j, 3 + 2j:
        h, vector = pencil.minimise(z)
        assert h**2 == pytest.approx(dense(pencil, z) ** 2, abs=1e-11)
        assert_attained(pencil, z, h, vector)


@pytest.mark.parametrize("name", CASES)
def test_vectors_attain_accurate_values(name):
    pencil, rng = case(name), np.random.default_rng(2)
    points = np.r_[rng.normal(1, 0.05, 50) * np.exp(1j * rng.uniform(-1, 2, 50)), 0, 1, 1, -4j]
    h, vectors = pencil.vectors(points)
    assert_accurate(h, dense(pencil, points))
    for z, value, vector in zip(points, h, vectors.T, strict=True):
        assert_attained(pencil, z, value, vector)


def test_cancelled_work_leaves_the_pencil_usable():
    class Cancelled(Exception):
        pass

    pencil, calls = Pencil(case("radial").a, case("radial").ell), iter(range(100))

    def cancel_soon(_):
        if next(calls, None) is None:
            raise Cancelled

    with watching(cancel_soon), pytest.raises(Cancelled):
        pencil.field(AXIS, AXIS)
    np.testing.assert_allclose(pencil.field(AXIS, AXIS), case("radial").field(AXIS, AXIS), atol=1e-9)


def test_two_threads_may_share_a_fresh_pencil():
    pencil, axis = Pencil(case("complex").a, case("complex").ell), AXIS[::4]
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(pencil.field, [axis] * 2, [axis] * 2)
    np.testing.assert_allclose(first, second, atol=1e-9)
    assert_accurate(first[::3, ::3], dense(pencil, plane(axis, axis)[::3, ::3]))


def test_tiles_in_batches_give_the_same_field(monkeypatch):
    pencil, axis = case("radial"), AXIS[::2]
    field = pencil.field(axis, axis)
    monkeypatch.setattr("koopscope.pseudospectrum.pictures.BATCH_BYTES", 0)
    np.testing.assert_allclose(pencil.field(axis, axis), field, atol=1e-9)


@pytest.mark.parametrize(("error", "tolerance"), [(1, 1e-4), (0, 1e-11)])
@pytest.mark.parametrize(("name", "z"), [("small, real", 2), ("small, real", 2j), ("small, complex", 2)])
def test_a_factor_lowers_its_shift_until_it_solves(name, z, error, tolerance):
    pencil = case(name)
    least = dense(pencil, z) ** 2
    factor = Factor(Matrices(pencil.a, pencil.ell), complex(z), 1.02 * least, 0.01 * least, error)
    assert 0.9 * least < factor.shift < least
    shifted = matrix_at(pencil, z) - factor.shift * np.eye(len(pencil.a))
    planted = np.random.default_rng(3).normal(size=(len(shifted), 6)).view(complex)
    halves = factor.first_half(shifted @ planted)
    np.testing.assert_allclose(factor.second_half(halves), planted, atol=tolerance)
    np.testing.assert_allclose(halves.conj().T @ halves, (planted.conj().T @ shifted @ planted).conj(), rtol=tolerance)


def test_a_blend_holds_the_vectors_that_are_nearly_lowest_and_no_others():
    parts = hermitian_parts(np.zeros((4, 4)), np.diag([0.1, 0.101, 0.5, 1]))
    _, vectors = solve_each(parts, np.zeros(1, complex), np.full(1, 0.1), Accuracy(1e-7, 1e-7, 1.0, 1e-14), blend=0.01)
    assert np.all(abs(vectors[:2]) > 0.1)
    assert np.all(abs(vectors[2:]) < 0.001)


@pytest.mark.parametrize("guess", [0.0, 5.0])
@pytest.mark.parametrize("size", [1, 2, 3, 8, 37])
def test_compiled_solves_of_odd_and_even_sizes_recover_from_any_guess(size, guess):
    pencil, points = random_pencil(np.random.default_rng(5), size, complex, 3), np.array([0, 0.4 - 0.7j, 2j])
    parts, accuracy = hermitian_parts(pencil.a, pencil.ell), Accuracy(1e-7, 1e-7, 1.0, 1e-14)
    squares, vectors = solve_each(parts, points, np.full(3, guess), accuracy)
    np.testing.assert_allclose(np.sqrt(squares), dense(pencil, points), atol=1e-6)
    for z, square, vector in zip(points, squares, vectors.T, strict=True):
        assert_attained(pencil, z, np.sqrt(square), vector)


def test_a_used_pencil_survives_pickling():
    pencil, axis = case("radial"), AXIS[::8]
    field = pencil.field(axis, axis)
    np.testing.assert_allclose(cloudpickle.loads(cloudpickle.dumps(pencil)).field(axis, axis), field, atol=1e-9)
