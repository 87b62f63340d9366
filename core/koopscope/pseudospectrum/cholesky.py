"""LAPACK's Cholesky routines in either precision. NumPy's wrapper computes in double whatever it is given."""

import numpy as np

from koopscope.lapack import lapack


def factorise(matrix: np.ndarray) -> bool:
    """Overwrite a C-ordered Hermitian matrix with its factor. False unless positive definite."""
    return lapack("potrf", matrix.dtype, b"L", len(matrix), matrix, len(matrix))


def solve(factor: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """The inverse of the matrix M that `factorise` turned into `factor`, applied to columns."""
    return second_half(factor, first_half(factor, vectors))


def first_half(factor: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    """The first half of `solve`. Each column v becomes one of squared length v*M⁻¹v."""
    # LAPACK read the matrix in Fortran order, that is, conjugated.
    return _substitute(factor, b"N", np.conjugate(vectors, dtype=factor.dtype, order="F"))


def second_half(factor: np.ndarray, halves: np.ndarray) -> np.ndarray:
    return _substitute(factor, b"C", np.array(halves, order="F")).conj()


def _substitute(factor: np.ndarray, transposition: bytes, columns: np.ndarray) -> np.ndarray:
    size, count = columns.shape
    lapack("trtrs", factor.dtype, b"L", transposition, b"N", size, count, factor, size, columns, size)
    return columns
