"""Trigonometric polynomials on the circle, and EDMD with them."""

import numpy as np


def waves(x: np.ndarray, wavenumber: int) -> np.ndarray:
    """1, √2 cos x, √2 sin x, √2 cos 2x, … along a new last axis: orthonormal for the uniform density."""
    turn, values = np.exp(1j * x), np.ones((2 * wavenumber + 1, *x.shape))
    wave = 2**0.5 * turn
    for row in range(1, len(values), 2):
        values[row], values[row + 1] = wave.real, wave.imag
        wave *= turn
    return np.moveaxis(values, 0, -1)


def nodes(count: int) -> np.ndarray:
    """Evenly spaced points, whose plain mean integrates analytic functions with exponentially small error."""
    return 2 * np.pi * np.arange(count) / count


def moments(psi_x: np.ndarray, psi_y: np.ndarray, density: np.ndarray | float = 1.0) -> tuple[np.ndarray, np.ndarray]:
    """G and A. Leading axes are separate samples."""
    weighted = psi_x.mT * (density / psi_x.shape[-2])
    return weighted @ psi_x, weighted @ psi_y


def leading_first(eigenvalues: np.ndarray) -> np.ndarray:
    """The order of falling modulus, with the upper of each conjugate pair first."""
    return np.lexsort((-eigenvalues.imag, -np.abs(eigenvalues).round(10)))


def misses(targets: np.ndarray, eigenvalues: np.ndarray) -> np.ndarray:
    """The distance from each target to the nearest eigenvalue. Leading axes of `eigenvalues` are separate spectra."""
    return np.abs(eigenvalues[..., None] - targets).min(axis=-2)
