"""LAPACK by way of the routines that SciPy exports for Cython, because its Python wrappers keep the GIL."""

import ctypes
from collections.abc import Callable
from functools import cache

import numpy as np
from numba.extending import get_cython_function_address

Argument = bytes | int | np.ndarray


def lapack(name: str, dtype: np.dtype, *arguments: Argument) -> bool:
    """Call the routine for `dtype`, and say whether it succeeded. Arrays are passed as they lie.

    `name` lacks the letter of its precision, and `arguments` the last one, `info`, if there is one.
    """
    info = ctypes.c_int()
    _routine(name, dtype, len(arguments) + 1)(*map(_pointer, arguments), ctypes.byref(info))
    return info.value == 0


def _pointer(argument: Argument) -> object:
    if isinstance(argument, np.ndarray):
        return argument.ctypes.data
    return argument if isinstance(argument, bytes) else ctypes.byref(ctypes.c_int(argument))


@cache
def _routine(name: str, dtype: np.dtype, arguments: int) -> Callable[..., None]:
    prefix = {"float32": "s", "float64": "d", "complex64": "c", "complex128": "z"}[dtype.name]
    address = get_cython_function_address("scipy.linalg.cython_lapack", prefix + name)
    return ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * arguments)(address)
