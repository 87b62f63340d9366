"""The classical fourth-order Runge-Kutta method, compiled once for all flows."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numba
import numpy as np
from numba import types

Velocity = Callable[[Any, Any, Any], None]

_POINTER = types.CPointer(types.float64)


def integrate(
    velocity: Velocity, coefficients: np.ndarray, starts: np.ndarray, steps: int, dt: float, substeps: int
) -> np.ndarray:
    """`velocity` is a C function, such as `compiled` returns."""
    orbits = np.empty((len(starts), steps + 1, starts.shape[1]))
    orbits[:, 0] = starts
    _fill(velocity, coefficients, orbits, dt / substeps, substeps)
    return orbits


def compiled(velocity: Velocity) -> Velocity:
    """As a C pointer, because numba cannot cache a function that takes another compiled function."""
    return _kept_alive(velocity).ctypes


@cache
def _kept_alive(velocity: Velocity) -> Any:
    has_file = not velocity.__code__.co_filename.startswith("<")
    return numba.cfunc(types.void(_POINTER, _POINTER, _POINTER), cache=has_file)(velocity)


@numba.njit(cache=True, nogil=True)
def _fill(velocity: Velocity, coefficients: np.ndarray, orbits: np.ndarray, h: float, substeps: int) -> None:
    size = orbits.shape[2]
    state, probe, slope, change = np.empty(size), np.empty(size), np.empty(size), np.empty(size)
    for orbit in range(orbits.shape[0]):
        for i in range(size):
            state[i] = probe[i] = orbits[orbit, 0, i]
        for step in range(1, orbits.shape[1]):
            for _ in range(substeps):
                change[:] = 0.0
                for weight, reach in ((1.0, 0.5), (2.0, 0.5), (2.0, 1.0), (1.0, 0.0)):
                    velocity(probe.ctypes, coefficients.ctypes, slope.ctypes)
                    for i in range(size):
                        change[i] += weight * slope[i]
                        probe[i] = state[i] + reach * h * slope[i]
                for i in range(size):
                    state[i] = probe[i] = state[i] + h / 6 * change[i]
            for i in range(size):
                orbits[orbit, step, i] = state[i]
