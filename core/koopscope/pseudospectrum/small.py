"""The smallest eigenvalue of H(z) for a pencil of a few dozen rows, compiled.

A Cholesky factorisation of H − σ that succeeds proves σ is a lower bound, and inverse iteration with it
gives an upper bound. From a fair guess, one factorisation closes that bracket, at a fraction of the cost of
an eigenvalue routine.
"""

import math

import numpy as np

from koopscope.pseudospectrum.accuracy import Accuracy, slack
from koopscope.pseudospectrum.compiled import inner, kernel
from koopscope.pseudospectrum.small_cholesky import factorise, iterate

MOST_SHIFTS = 200
MOST_ITERATIONS = 5


def workspace(parts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The `vector` and `factor` of `solve_small`, each as a real and an imaginary part."""
    size = parts.shape[1]
    identity = np.eye(size + size % 2)  # an odd size is padded with a row that touches no other
    return np.zeros((2, size)), np.stack([identity, 0 * identity])


def solve_each(
    parts: np.ndarray, points: np.ndarray, guesses: np.ndarray, accuracy: Accuracy, blend: float = 0.0
) -> tuple[np.ndarray, np.ndarray]:
    """Upper bounds on h² at `points`, and as columns the unit vectors that attain them.

    With `blend`, each vector is instead a mixture of all those that come within about that much of h².
    """
    squares, vectors = guesses.copy(), np.empty((parts.shape[1], len(points)), complex)
    _solve_each(parts, points, squares, accuracy, float(blend), vectors, *workspace(parts))
    return squares, vectors


@kernel
def _solve_each(
    parts: np.ndarray,
    points: np.ndarray,
    squares: np.ndarray,
    accuracy: Accuracy,
    blend: float,
    vectors: np.ndarray,
    vector: np.ndarray,
    factor: np.ndarray,
) -> None:
    for k in range(len(points)):
        squares[k] = solve_small(parts, points[k], squares[k], accuracy, vector, factor)
        if blend:
            _blend(parts, points[k], squares[k] - blend, k, vector, factor)
        for i in range(len(vectors)):
            vectors[i, k] = complex(vector[0, i], vector[1, i])


@inner
def solve_small(
    parts: np.ndarray, z: complex, guess: float, accuracy: Accuracy, vector: np.ndarray, factor: np.ndarray
) -> float:
    """An upper bound on h(z)² within `accuracy`. `vector` holds the start, and then the one that attains it."""
    real, imag = factor[0], factor[1]
    for i in range(vector.shape[1]):  # a start from one invariant subspace would never leave it
        vector[0, i] += 0.01 * ((i * i * 0.618034 + 0.3) % 1 - 0.5)
    below, above, square = -math.inf, math.inf, math.inf
    step = slack(accuracy, guess)
    shift = guess - 0.5 * step
    for _ in range(MOST_SHIFTS):
        _assemble(parts, z, shift, real, imag)
        if factorise(real, imag):
            below = shift
            for _ in range(MOST_ITERATIONS):
                before, after = iterate(real, imag, vector)
                square = shift + after
                step = slack(accuracy, square)
                if before - after < 0.05 * step:
                    break
            if square - below <= step:
                break
            shift = square - 0.9 * step if square - 0.9 * step < above else (below + above) / 2
        else:
            above = shift
            step *= 3
            shift = max(shift - step, (below + above) / 2)
    return square


@inner
def _blend(parts: np.ndarray, z: complex, shift: float, seed: int, vector: np.ndarray, factor: np.ndarray) -> None:
    """Add noise to `vector`, and iterate with a shift too distant to tell the lowest few eigenvectors apart."""
    real, imag = factor[0], factor[1]
    _assemble(parts, z, shift, real, imag)
    if factorise(real, imag):
        for i in range(vector.shape[1]):
            angle = 2.4 * (i + seed) * i + seed
            vector[0, i], vector[1, i] = 2 * vector[0, i] + math.cos(angle), 2 * vector[1, i] + math.sin(angle)
        for _ in range(2):
            iterate(real, imag, vector)


@inner
def _assemble(parts: np.ndarray, z: complex, shift: float, real: np.ndarray, imag: np.ndarray) -> None:
    """Write the lower triangle of H(z) − shift."""
    for i in range(parts.shape[1]):
        for j in range(i + 1):
            ell, even, odd = parts[0, i, j], parts[1, i, j], parts[2, i, j]
            real[i, j] = ell.real - z.real * even.real - z.imag * odd.real
            imag[i, j] = ell.imag - z.real * even.imag - z.imag * odd.imag
        real[i, i] += z.real * z.real + z.imag * z.imag - shift


@inner
def rayleigh_quotient(parts: np.ndarray, vector: np.ndarray) -> complex:
    """v*Av, whose real and imaginary parts are half the forms of the last two Hermitian parts."""
    real = imag = 0.0
    for i in range(parts.shape[1]):
        p, q = vector[0, i], vector[1, i]
        for k in range(i):
            x, y = p * vector[0, k] + q * vector[1, k], q * vector[0, k] - p * vector[1, k]
            even, odd = parts[1, i, k], parts[2, i, k]
            real += even.real * x + even.imag * y
            imag += odd.real * x + odd.imag * y
        share = (p * p + q * q) / 2
        real += parts[1, i, i].real * share
        imag += parts[2, i, i].real * share
    return complex(real, imag)
