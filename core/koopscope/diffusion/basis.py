"""Eigenfunctions of a bistochastic kernel (Coifman and Hirn), through landmarks.

With W the weights from points to landmarks and q = Wᵀ1, the matrix P = W diag(1/q) Wᵀ steps from a point to a
landmark and back. It is symmetric, Markov and positive semi-definite, so its eigenvectors are orthonormal in the
sampling measure. They follow exactly from the landmarks' own small matrix, and P is never formed.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from koopscope import memory
from koopscope.dictionaries.base import as_real
from koopscope.diffusion.kernel import Kernel
from koopscope.diffusion.neighbours import landmarks_of
from koopscope.errors import DataError, require_number
from koopscope.lazy import lazy
from koopscope.parallel import parallel_map, worker_count
from koopscope.progress import checkpoint

USUAL_LANDMARKS, MOST_LANDMARKS = 1_000, 4_000
LANDMARKS_PER_FUNCTION = 3
SMALLEST_EIGENVALUE = 1e-7


@dataclass(frozen=True, eq=False)
class DiffusionBasis:
    eigenvalues: np.ndarray
    kernel: Kernel
    weights: sparse.csr_array  # the kernel at the fitted points
    coefficients: np.ndarray  # each function is the kernel's weighted mean of these values at the landmarks

    @lazy
    def eigenvectors(self) -> np.ndarray:
        return self.weights @ self.coefficients

    @property
    def laplacian_eigenvalues(self) -> np.ndarray:
        """Of the Laplacian, times the kernel's diffusion time, in a metric that evens out the sampling density."""
        return np.abs(np.log(self.eigenvalues))

    def __call__(self, points: np.ndarray) -> np.ndarray:
        """The Nyström extension: each function's value at any points."""
        points, columns = _checked(points), self.kernel.landmarks.shape[1]
        if points.shape[1] != columns:
            raise DataError(f"The basis was fitted to {columns} real coordinates. Give points with as many.")
        return self.kernel(points) @ self.coefficients

    def project(self, values: np.ndarray) -> np.ndarray:
        """The coefficients ΦᵀY / N of columns of values at the fitted points, without forming Φ."""
        return self.coefficients.T @ (self.weights.T @ values) / len(values)

    def landmark_means(self, values: np.ndarray) -> np.ndarray:
        """The first half of a Markov step: each landmark's weighted mean of the columns."""
        return self.weights.T @ values / self.weights.sum(axis=0).clip(min=1e-300)[:, None]


def fit(
    points: np.ndarray, size: int = 100, *, neighbours: int | None = None, landmarks: int | None = None
) -> DiffusionBasis:
    """The `size` smoothest functions on `points`, the constant included.

    Each point is tied to its `neighbours` nearest `landmarks`; more neighbours make a wider kernel. By default
    there are three landmarks for each function, from 1,000 to 4,000, and the width suits the finest function.
    """
    points = _checked(points)
    require_number("The size", size, 1, MOST_LANDMARKS, whole=True)
    if landmarks is None:
        landmarks = int(np.clip(LANDMARKS_PER_FUNCTION * size, USUAL_LANDMARKS, MOST_LANDMARKS))
    require_number(f"For {size:,} functions, the number of landmarks", landmarks, size, MOST_LANDMARKS, whole=True)
    require_number("The number of neighbours", 2 if neighbours is None else neighbours, 2, whole=True)
    memory.require(lambda count: 8.0 * count * (size + 5 * (neighbours or 64)), len(points), "points")
    centres = landmarks_of(points, landmarks)
    if len(centres) < 3:
        raise DataError("Diffusion maps need at least three distinct points. Give more data.")
    if neighbours is None:
        neighbours = max(min(4 * len(centres) // size, len(centres) // 8, 64), 10)
    kernel = Kernel(centres, min(neighbours, len(centres) - 1))
    weights = kernel(points)
    roots = np.sqrt(weights.sum(axis=0).clip(min=1e-300))
    # The constant is taken out by hand: in a cloud of several pieces the eigenvalue 1 is not simple.
    small = _gram(weights) / roots / roots[:, None] - np.outer(roots, roots) / len(points)
    checkpoint()
    values, vectors = _leading_eigenpairs(small, size)
    kept = np.flatnonzero(values > SMALLEST_EIGENVALUE)[::-1][: size - 1]
    scaled = vectors[:, kept] * np.sqrt(len(points) / values[kept]) / np.where(roots > 1e-100, roots, np.inf)[:, None]
    coefficients = np.ascontiguousarray(np.c_[np.ones(len(centres)), scaled])
    return DiffusionBasis(np.r_[1, values[kept].clip(max=1)], kernel, weights, coefficients)


def _gram(weights: sparse.csr_array) -> np.ndarray:
    shares = [weights[worker :: worker_count()] for worker in range(worker_count())]
    return sum(parallel_map(lambda share: share.T @ share, shares)).toarray()  # type: ignore[union-attr]


def _leading_eigenpairs(matrix: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """At least `count`, in rising order. SciPy can stop early, but holds the GIL, so it gets only quick cases."""
    if 5 * count <= len(matrix) <= USUAL_LANDMARKS:
        return linalg.eigh(matrix, subset_by_index=(len(matrix) - count, len(matrix) - 1), check_finite=False)
    return np.linalg.eigh(matrix)


def _checked(points: np.ndarray) -> np.ndarray:
    points = np.asarray(points)
    if points.ndim == 0 or points.size == 0 or points.dtype.kind not in "biufc" or not np.isfinite(points).all():
        raise DataError("The points must be rows of finite numbers. Remove those with missing values.")
    return as_real(points.reshape(len(points), -1).astype(np.result_type(points, float), copy=False))
