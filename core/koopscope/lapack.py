"""BLAS and LAPACK by way of the routines that SciPy exports for Cython, because its Python wrappers keep the GIL."""

import ctypes
from collections.abc import Callable
from functools import cache

import numpy as np
from numba.extending import get_cython_function_address

Argument = bytes | int | np.ndarray


def blas(name: str, dtype: np.dtype, *arguments: Argument) -> None:
    """Call the routine for `dtype`; `name` lacks the letter of its precision. Arrays are passed as they lie."""
    _routine("blas", name, dtype, len(arguments))(*map(_pointer, arguments))


def lapack(name: str, dtype: np.dtype, *arguments: Argument) -> bool:
    """The same, without the last argument, `info`, if it has one. Returns whether the routine succeeded."""
    info = ctypes.c_int()
    _routine("lapack", name, dtype, len(arguments) + 1)(*map(_pointer, arguments), ctypes.byref(info))
    return info.value == 0


def _pointer(argument: Argument) -> object:
    if isinstance(argument, np.ndarray):
        return argument.ctypes.data
    return argument if isinstance(argument, bytes) else ctypes.byref(ctypes.c_int(argument))


@cache
def _routine(library: str, name: str, dtype: np.dtype, arguments: int) -> Callable[..., None]:
    prefix = {"float32": "s", "float64": "d", "complex64": "c", "complex128": "z"}[dtype.name]
    address = get_cython_function_address(f"scipy.linalg.cython_{library}", prefix + name)
    return ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * arguments)(address)
