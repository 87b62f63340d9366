"""LAPACK's Cholesky routines, in either precision and without the GIL.

NumPy's wrapper computes in double precision whatever it is given, and SciPy's keep the GIL, so these
call the routines that SciPy exports for Cython.
"""

import ctypes
from collections.abc import Callable
from functools import cache

import numpy as np
from numba.extending import get_cython_function_address


def factorise(matrix: np.ndarray) -> bool:
    """Overwrite a C-ordered Hermitian matrix with its factor. False unless positive definite."""
    size, info = ctypes.byref(ctypes.c_int(len(matrix))), ctypes.c_int()
    _routine("potrf", matrix.dtype, 5)(b"L", size, matrix.ctypes.data, size, ctypes.byref(info))
    return info.value == 0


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
    size, count, info = (ctypes.byref(ctypes.c_int(number)) for number in (*columns.shape, 0))
    routine = _routine("trtrs", factor.dtype, 10)
    routine(b"L", transposition, b"N", size, count, factor.ctypes.data, size, columns.ctypes.data, size, info)
    return columns


@cache
def _routine(name: str, dtype: np.dtype, arguments: int) -> Callable[..., None]:
    prefix = {"float32": "s", "float64": "d", "complex64": "c", "complex128": "z"}[dtype.name]
    address = get_cython_function_address("scipy.linalg.cython_lapack", prefix + name)
    return ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * arguments)(address)
