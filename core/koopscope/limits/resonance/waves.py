"""Trigonometric polynomials on the circle, and EDMD with them."""

import numpy as np


def waves(x: np.ndarray, wavenumber: int) -> np.ndarray:
    """1, √2 cos x, √2 sin x, √2 cos 2x, … along a new last axis: orthonormal for the uniform density."""
    powers = np.repeat(np.exp(1j * x)[..., None], wavenumber + 1, axis=-1)
    powers[..., 0] = 2**0.5
    values = np.cumprod(powers, axis=-1).view(float)[..., 1:]
    values[..., 0] = 1
    return values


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
