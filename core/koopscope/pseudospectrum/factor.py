"""A Cholesky factor of the full H(z) − σ, and from it the lowest eigenvectors by block Lanczos.

This is the only step whose cost is cubic in N, and it mostly runs in single precision, which NumPy's wrappers lack.
Nothing here need be exact, since every reported value comes from projecting on the vectors in double precision.
"""

import numpy as np

from koopscope.lapack import lapack
from koopscope.progress import checkpoint
from koopscope.pseudospectrum.matrices import Matrices

BACK_OFF = 8


class Factor:
    """M = (H(z) − shift)⁻¹, for a shift of `square` − `margin`, or as much lower as it takes to be definite.

    It is in single precision if that moves h² by less than `error`, and real where H(z) is.
    """

    def __init__(self, matrices: Matrices, z: complex, square: float, margin: float, error: float) -> None:
        dtype = np.complex64 if matrices.rounding(np.complex64, z) < min(error, 1) else np.complex128
        lowest = -matrices.rounding(dtype, z)
        shift = max(square - margin, 0) + lowest
        while True:
            checkpoint()
            triangle = matrices.packed(z, shift, dtype)
            if lapack("pftrf", triangle.dtype, b"N", b"L", matrices.size, triangle):
                break
            if not np.isfinite(shift):
                raise FloatingPointError(f"H(z) is not finite at z = {z}.")
            shift = max(square - BACK_OFF * (square - shift), lowest) if shift > lowest else BACK_OFF * shift
        self.z, self.shift, self.dtype, self._triangle, self._matrices = z, shift, dtype, triangle, matrices

    def first_half(self, vectors: np.ndarray) -> np.ndarray:
        """Half of the product with M. Each column v becomes one of squared length v*Mv."""
        return self._substitute(b"N", vectors.conj())  # LAPACK read H in Fortran order, that is, conjugated

    def second_half(self, halves: np.ndarray) -> np.ndarray:
        return self._substitute(b"C" if np.iscomplexobj(self._triangle) else b"T", halves).conj()

    def lowest(self, steps: int, guesses: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The lowest two blocks of eigenvalues and vectors of H(z), roughly, from `steps` blocks of a Krylov space."""
        count, size, dtype = self._matrices.block, self._matrices.size, self._triangle.dtype
        # The noise finds eigenvectors that the guesses miss altogether, as under a symmetry of the system.
        block = np.random.default_rng(0).uniform(-1, 1, (count, 2 * size)).view(complex)
        if guesses is not None:
            block += 10 * np.sqrt(size) * guesses[:, :count].conj().T
        block = (block if dtype.kind == "c" else block.real).astype(dtype)
        # Vectors are rows, conjugated, which is how LAPACK takes them in place.
        basis, images = np.empty((2, steps * count, size), dtype)
        for done in range(0, steps * count, count):
            checkpoint()
            known, new = basis[:done], slice(done, done + count)
            adjoint = known.conj().T
            block = _orthonormal(block - (block @ adjoint) @ known)
            # Where the Krylov space is exhausted, QR invents directions that still overlap the known ones.
            images[new] = basis[new] = block - (block @ adjoint) @ known
            lapack("pftrs", dtype, b"N", b"L", size, count, self._triangle, block := images[new], size)
        inverses, weights = np.linalg.eigh(basis.conj() @ images.T)
        largest, tiny = slice(-1, -1 - 2 * count, -1), np.finfo(float).tiny
        # Combining the images rather than the basis is one more step of inverse iteration, for free.
        vectors = np.conjugate(images.T @ weights[:, largest], dtype=complex, order="C")
        squares = self.shift + 1 / inverses[largest].astype(float).clip(min=tiny)
        return squares, vectors / np.linalg.norm(vectors, axis=0).clip(min=tiny)

    def _substitute(self, transposition: bytes, vectors: np.ndarray) -> np.ndarray:
        triangle, dtype = self._triangle, self._triangle.dtype
        # To a real factor, a complex column is two real ones.
        columns = np.array(np.ascontiguousarray(vectors, self.dtype).view(dtype), order="F")
        (size, count), one = columns.shape, np.ones(1, dtype)
        lapack("tfsm", dtype, b"N", b"L", b"L", transposition, b"N", size, count, one, triangle, columns, size)
        return np.ascontiguousarray(columns).view(self.dtype)


def _orthonormal(rows: np.ndarray) -> np.ndarray:
    """Overwrite `rows` with the Q of their QR factorisation."""
    (count, size), dtype = rows.shape, rows.dtype
    scales, work = np.empty((2, count), dtype)
    lapack("geqr2", dtype, size, count, rows, size, scales, work)
    lapack("ung2r" if dtype.kind == "c" else "org2r", dtype, size, count, count, rows, size, scales, work)
    return rows
