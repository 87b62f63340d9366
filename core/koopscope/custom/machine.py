"""A register machine for typed equations. It is compiled once, so that new equations cost no compiling.

A program is one array: the count of its variables and the place where its instructions end; the instructions; the
place of each variable's result; and the registers, each with room for every lane. An instruction is an operation and
the places of its result and its two operands. The first registers receive the state.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any

import numba
import numpy as np

from koopscope.systems.stepping import LANES, SIGNATURE

# In the order of the branches below.
_UNARY = ("sin", "cos", "tan", "exp", "log", "sqrt", "abs", "tanh", "sinh", "cosh", "atan", "sign", "floor")
_BINARY = ("+", "-", "*", "/", "^", "mod", "min", "max", "atan2")
_CODES = {name: code for code, name in enumerate(_BINARY + _UNARY)}
FUNCTIONS = dict.fromkeys(_UNARY, 1) | dict.fromkeys(_BINARY[5:], 2)  # name: how many arguments


def assemble(size: int, postfix: Iterable[tuple[str, float]]) -> np.ndarray:
    """From the rules of `size` variables in turn. A step is an operation, or a "variable" or "number" to push."""
    values, stack, instructions = [np.nan] * size, list[int](), list[tuple[int, int, int, int]]()

    def register(value: float = np.nan) -> int:
        values.append(value)
        return len(values) - 1

    def emit(operation: str, a: int, b: int) -> int:
        instructions.append((_CODES[operation], result := register(), a, b))
        return result

    for kind, value in postfix:
        if kind in ("variable", "number"):
            stack.append(int(value) if kind == "variable" else register(value))
            continue
        b = stack.pop()
        a = stack.pop() if kind in _BINARY else b
        if kind == "negate":
            stack.append(emit("*", a, register(-1)))
        elif kind == "^" and values[b] in (2, 3):
            square = emit("*", a, a)
            stack.append(square if values[b] == 2 else emit("*", square, a))
        else:
            stack.append(emit(kind, a, b))
    end = 2 + 4 * len(instructions)
    places = end + size + LANES * np.arange(len(values))
    placed = [(code, *places[registers]) for code, *registers in instructions]
    return np.concatenate([[size, end], *placed, places[stack], np.repeat(values, LANES)])


@numba.njit(error_model="numpy")
def _function(code: int, a: float, b: float) -> float:
    match code:
        case 4:
            return np.power(a, b)
        case 5:
            return np.mod(a, b)
        case 6:
            return np.minimum(a, b)
        case 7:
            return np.maximum(a, b)
        case 8:
            return np.arctan2(a, b)
        case 9:
            return np.sin(a)
        case 10:
            return np.cos(a)
        case 11:
            return np.tan(a)
        case 12:
            return np.exp(a)
        case 13:
            return np.log(a)
        case 14:
            return np.sqrt(a)
        case 15:
            return np.abs(a)
        case 16:
            return np.tanh(a)
        case 17:
            return np.sinh(a)
        case 18:
            return np.cosh(a)
        case 19:
            return np.arctan(a)
        case 20:
            return np.sign(a)
    return np.floor(a)


def run(states: Any, program: Any, out: Any, lanes: int) -> None:
    size, end = int(program[0]), int(program[1])
    for variable in range(size):
        for lane in range(lanes):
            program[end + size + LANES * variable + lane] = states[lanes * variable + lane]
    for i in range(2, end, 4):
        code, to, a, b = int(program[i]), int(program[i + 1]), int(program[i + 2]), int(program[i + 3])
        # A loop in each branch, since one with branches inside it would not be vectorised.
        if code == 0:
            for lane in range(lanes):
                program[to + lane] = program[a + lane] + program[b + lane]
        elif code == 1:
            for lane in range(lanes):
                program[to + lane] = program[a + lane] - program[b + lane]
        elif code == 2:
            for lane in range(lanes):
                program[to + lane] = program[a + lane] * program[b + lane]
        elif code == 3:
            for lane in range(lanes):
                program[to + lane] = program[a + lane] / program[b + lane]
        else:
            for lane in range(lanes):
                program[to + lane] = _function(code, program[a + lane], program[b + lane])
    for variable in range(size):
        result = int(program[end + variable])
        for lane in range(lanes):
            out[lanes * variable + lane] = program[result + lane]


@cache
def compiled() -> Any:
    """Its `ctypes` is a `Rule`, whose coefficients are a program."""
    return numba.cfunc(SIGNATURE, cache=True, error_model="numpy")(run)
