"""Measure-preserving EDMD (Colbrook, 2023): the unitary matrix that fits the pairs best.

In a basis where G = I, ‖Ψy − Ψx K‖ is least among unitary K at the polar factor of A: with A = U Σ V*, K = U V*.
"""

import numpy as np

ORTHONORMAL = 1e-11


def nearest_unitary(matrix: np.ndarray) -> np.ndarray:
    left, _, right = np.linalg.svd(matrix)
    return left @ right


def unitary_eigenpairs(matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Eigenvalues on the unit circle, and orthonormal eigenvectors."""
    eigenvalues, vectors = np.linalg.eig(matrix)
    # A repeated eigenvalue gets a skew basis. The polar factor rights it, and keeps conjugates conjugate.
    if np.abs(vectors.conj().T @ vectors - np.eye(len(vectors))).max() > ORTHONORMAL:
        vectors = nearest_unitary(vectors)
    return eigenvalues / np.abs(eigenvalues), vectors
