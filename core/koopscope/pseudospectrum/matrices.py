"""H(z) = L − z̄A − zA* + |z|²I, laid out so that forming it is one pass over memory.

With z = x + iy it is L − x·(A + A*) − y·i(A* − A) + |z|²I: three Hermitian parts with real weights.
"""

import threading

import numpy as np

from koopscope.lazy import lazy


def hermitian_parts(a: np.ndarray, ell: np.ndarray, dtype: type = np.complex128) -> np.ndarray:
    adjoint = a.conj().T
    parts: np.ndarray = np.empty((3, *a.shape), dtype)
    parts[0] = ell
    parts[1] = a + adjoint
    parts[2] = 1j * (adjoint - a)
    return parts


def assemble(parts: np.ndarray, z: complex, shift: float = 0.0) -> np.ndarray:
    """H(z) − shift·I in the precision of `parts`."""
    size = parts.shape[1]
    flat = parts.reshape(3, -1).view(parts.real.dtype)
    matrix = (np.array([1, -z.real, -z.imag], flat.dtype) @ flat).view(parts.dtype)
    matrix[:: size + 1] += abs(z) ** 2 - shift
    return matrix.reshape(size, size)


class Matrices:
    """A and L, with their Hermitian parts made on first use in each precision."""

    def __init__(self, a: np.ndarray, ell: np.ndarray) -> None:
        self.a = a
        self.ell = ell
        self.size = len(a)
        self.is_real = not (np.iscomplexobj(a) or np.iscomplexobj(ell))
        self._parts: dict[type, np.ndarray] = {}
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type, tuple[np.ndarray, np.ndarray]]:
        """A lock cannot be pickled, and the parts are quicker to make again than to send."""
        return Matrices, (self.a, self.ell)

    def parts(self, dtype: type) -> np.ndarray:
        with self._lock:
            if dtype not in self._parts:
                self._parts[dtype] = hermitian_parts(self.a, self.ell, dtype)
            return self._parts[dtype]

    def adjoint_times(self, vectors: np.ndarray, dtype: np.dtype) -> np.ndarray:
        """A* `vectors`, in the precision of the complex `dtype`."""
        a = self._single_a if dtype == np.complex64 else self.a
        conjugates = np.conjugate(vectors, dtype=dtype, order="C")
        return (a.T @ conjugates.view(a.dtype)).view(dtype).conj()

    def rounding(self, dtype: type, z: complex = 0) -> float:
        """A generous estimate of how far rounding to `dtype` moves an eigenvalue of H(z)."""
        return 4 * float(np.finfo(dtype).eps) * (self._scale + abs(z) ** 2)

    @lazy
    def defect(self) -> float:
        """The mean eigenvalue of L − A*A: how much of a typical function's image the dictionary misses."""
        return float(np.trace(self.ell).real - np.vdot(self.a, self.a).real) / self.size

    @lazy
    def _single_a(self) -> np.ndarray:
        return self.a.astype(np.complex64 if np.iscomplexobj(self.a) else np.float32)

    @lazy
    def _scale(self) -> float:
        return 1 + float(np.linalg.norm(self.ell, axis=0).max())
