"""H(z) = L − z̄A − zA* + |z|²I, laid out so that forming it is one pass over memory.

With z = x + iy it is L − x·(A + A*) − y·i(A* − A) + |z|²I: three Hermitian parts with real weights.
"""

import threading

import numpy as np

from koopscope.lapack import lapack
from koopscope.lazy import lazy

SMALL_DEFECT = 0.04
MANY_FUNCTIONS = 1200


def hermitian_parts(a: np.ndarray, ell: np.ndarray, dtype: type = np.complex128) -> np.ndarray:
    adjoint = a.conj().T
    parts: np.ndarray = np.empty((3, *a.shape), dtype)
    parts[0] = ell
    parts[1] = a + adjoint
    parts[2] = 1j * (adjoint - a)
    return parts


def lowest_dense(parts: np.ndarray, z: complex) -> tuple[float, np.ndarray]:
    """The least eigenvalue of H(z), and all its eigenvectors in ascending order."""
    squares, vectors = np.linalg.eigh(parts[0] - z.real * parts[1] - z.imag * parts[2])
    return float(squares[0]) + abs(z) ** 2, vectors


def _packed(matrix: np.ndarray) -> np.ndarray:
    """One triangle in LAPACK's rectangular full packed format, which halves the memory at no cost in speed."""
    size = len(matrix)
    triangle = np.empty(size * (size + 1) // 2, matrix.dtype)
    lapack("trttf", matrix.dtype, b"N", b"L", size, matrix, size, triangle)
    return triangle


class Matrices:
    """A and L, with their Hermitian parts packed on first use in each precision."""

    def __init__(self, a: np.ndarray, ell: np.ndarray) -> None:
        self.a = a
        self.ell = ell
        self.size = len(a)
        self.is_real = not (np.iscomplexobj(a) or np.iscomplexobj(ell))
        self._packed_parts: dict[type, np.ndarray] = {}
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type, tuple[np.ndarray, np.ndarray]]:
        """A lock cannot be pickled, and the parts are quicker to make again than to send."""
        return Matrices, (self.a, self.ell)

    def packed(self, z: complex, shift: float, dtype: type) -> np.ndarray:
        """A packed triangle of H(z) − shift·I in the precision of the complex `dtype`, and real if it can be."""
        with self._lock:
            if dtype not in self._packed_parts:
                self._packed_parts[dtype] = np.stack([*map(_packed, hermitian_parts(self.a, self.ell, dtype))])
        parts = self._packed_parts[dtype].view(np.finfo(dtype).dtype)
        triangle = (np.array([1, -z.real, -z.imag], parts.dtype) @ parts).view(dtype)
        triangle[self._diagonal] += abs(z) ** 2 - shift
        return triangle.real.copy() if self.is_real and z.imag == 0 else triangle

    def adjoint_times(self, vectors: np.ndarray, dtype: np.dtype) -> np.ndarray:
        """A* `vectors`, in the precision of the complex `dtype`."""
        a = self._single_a if dtype == np.complex64 else self.a
        conjugates = np.conjugate(vectors, dtype=dtype, order="C")
        return (a.T @ conjugates.view(a.dtype)).view(dtype).conj()

    def rounding(self, dtype: type, z: complex = 0) -> float:
        """A generous estimate of how far rounding to `dtype` moves an eigenvalue of H(z)."""
        return 4 * float(np.finfo(dtype).eps) * (self._scale + abs(z) ** 2)

    @property
    def parts(self) -> np.ndarray:
        return hermitian_parts(self.a, self.ell)

    @lazy
    def defect(self) -> float:
        """The mean eigenvalue of L − A*A: how much of a typical function's image the dictionary misses."""
        return float(np.trace(self.ell).real - np.vdot(self.a, self.a).real) / self.size

    @property
    def is_nearly_closed(self) -> bool:
        """True of delays, for example. The eigenvectors of A then show where every low vector of H(z) is."""
        return self.defect < SMALL_DEFECT

    @property
    def block(self) -> int:
        """How many vectors to seek at once. The low ones grow in number with N, unless the eigenvectors supply them."""
        return 8 if self.is_nearly_closed or self.size < MANY_FUNCTIONS else 16

    @lazy
    def _diagonal(self) -> np.ndarray:
        return np.flatnonzero(_packed(np.eye(self.size, dtype=np.float32)))

    @lazy
    def _single_a(self) -> np.ndarray:
        return self.a.astype(np.complex64 if np.iscomplexobj(self.a) else np.float32)

    @lazy
    def _scale(self) -> float:
        return 1 + float(np.linalg.norm(self.ell, axis=0).max())
