"""Orbits of maps and flows, by one loop that is compiled once for all of them.

Up to `LANES` orbits advance side by side, so that the processor's vector instructions can share them. A `Rule` is a
C function of (states, coefficients, out, lanes), where `states` and `out` point to (variable, lane) arrays. It is
passed as a pointer, because numba cannot cache a function that takes another compiled function.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import register_jitable

from koopscope.errors import DataError, require_number

Rule = Callable[[Any, Any, Any, int], None]

LANES = 96
_POINTER = types.CPointer(types.float64)
SIGNATURE = types.void(_POINTER, _POINTER, _POINTER, types.intp)


def follow(
    rule: Rule, coefficients: np.ndarray, size: int, starts: np.ndarray, steps: int, dt: float = 1, substeps: int = 0
) -> np.ndarray:
    """(start, steps + 1, variable). With `substeps` the rule is a velocity, and without them a map."""
    if np.shape(starts)[1:] != (size,):
        raise DataError(f"The starts have shape {np.shape(starts)}. Give them as rows of {size} variables.")
    require_number("The number of steps", steps, 0, whole=True)
    orbits = np.empty((steps + 1, size, len(starts)))
    orbits[0] = np.transpose(starts)
    _fill(rule, coefficients, orbits, dt / max(substeps, 1), substeps)
    return orbits.transpose(2, 0, 1)


@cache
def in_lanes(velocity: Callable[..., None], size: int) -> Any:
    """A `Flow.velocity`, which takes one state, compiled for many. The result's `ctypes` is a `Rule`."""
    register_jitable(error_model="numpy", forceinline=True)(velocity)

    def rule(states: Any, coefficients: Any, out: Any, lanes: int) -> None:
        given, found = numba.carray(states, (size, lanes)), numba.carray(out, (size, lanes))
        for lane in range(lanes):
            velocity(given[:, lane], coefficients, found[:, lane])

    # numba then caches each rule under a name of its own, and compiles it again when the velocity's file changes.
    file, line = velocity.__code__.co_filename, velocity.__code__.co_firstlineno
    rule.__qualname__ = f"{velocity.__module__}.{velocity.__qualname__}.of_{size}"
    rule.__code__ = rule.__code__.replace(co_filename=file, co_firstlineno=line)
    return numba.cfunc(SIGNATURE, cache=not file.startswith("<"), error_model="numpy")(rule)


@numba.njit(cache=True, nogil=True)
def _fill(rule: Rule, coefficients: np.ndarray, orbits: np.ndarray, h: float, substeps: int) -> None:
    """A flow advances by the classical fourth-order Runge-Kutta method."""
    length, size, count = orbits.shape
    room = size * LANES
    state, probe, slope, change = np.empty(room), np.empty(room), np.empty(room), np.empty(room)
    for first in range(0, count, LANES):
        lanes = min(LANES, count - first)
        for i in range(size):
            for lane in range(lanes):
                state[i * lanes + lane] = orbits[0, i, first + lane]
        for step in range(1, length):
            if substeps == 0:
                rule(state.ctypes, coefficients.ctypes, probe.ctypes, lanes)
                state, probe = probe, state
            for _ in range(substeps):
                rule(state.ctypes, coefficients.ctypes, change.ctypes, lanes)
                for i in range(size * lanes):
                    probe[i] = state[i] + 0.5 * h * change[i]
                for reach in (0.5 * h, h):
                    rule(probe.ctypes, coefficients.ctypes, slope.ctypes, lanes)
                    for i in range(size * lanes):
                        change[i] += 2 * slope[i]
                        probe[i] = state[i] + reach * slope[i]
                rule(probe.ctypes, coefficients.ctypes, slope.ctypes, lanes)
                for i in range(size * lanes):
                    state[i] += h / 6 * (change[i] + slope[i])
            for i in range(size):
                for lane in range(lanes):
                    orbits[step, i, first + lane] = state[i * lanes + lane]
