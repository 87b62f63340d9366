"""A stack machine for typed equations. It is compiled once, so that new equations cost no compiling.

A program is one array: its length in instructions, then (operation, argument) pairs, then room for the stack.
"""

from typing import Any

import numba
import numpy as np

# In the order of the branches of `run`.
_UNARY = ("negate", "sin", "cos", "tan", "exp", "log", "sqrt", "abs", "tanh", "sinh", "cosh", "atan", "sign", "floor")
_BINARY = ("+", "-", "*", "/", "^", "mod", "min", "max", "atan2")
CODES = {name: code for code, name in enumerate(("number", "variable", "store", *_BINARY, *_UNARY))}
FUNCTIONS = dict.fromkeys(_UNARY[1:], 1) | dict.fromkeys(_BINARY[5:], 2)  # name: how many arguments
_FIRST_UNARY = CODES["negate"]


def assemble(instructions: list[tuple[str, float]]) -> np.ndarray:
    pairs = [number for operation, argument in instructions for number in (CODES[operation], argument)]
    return np.r_[len(instructions), pairs, np.zeros(len(instructions))]


def run(state: Any, program: Any, out: Any) -> None:
    """Has the form of `Flow.velocity`."""
    length = int(program[0])
    top = 2 * length
    for place in range(1, 2 * length, 2):
        code, argument = int(program[place]), program[place + 1]
        if code <= 1:
            top += 1
            program[top] = state[int(argument)] if code else argument
        elif code == 2:
            out[int(argument)] = program[top]
            top -= 1
        elif code < _FIRST_UNARY:
            top -= 1
            program[top] = _binary(code - 3, program[top], program[top + 1])
        else:
            program[top] = _unary(code - _FIRST_UNARY, program[top])


@numba.njit(cache=True, error_model="numpy")
def _binary(which: int, a: float, b: float) -> float:
    match which:
        case 0:
            return a + b
        case 1:
            return a - b
        case 2:
            return a * b
        case 3:
            return a / b
        case 4:
            return a * a if b == 2 else a * a * a if b == 3 else np.power(a, b)
        case 5:
            return np.mod(a, b)
        case 6:
            return np.minimum(a, b)
        case 7:
            return np.maximum(a, b)
    return np.arctan2(a, b)


@numba.njit(cache=True, error_model="numpy")
def _unary(which: int, a: float) -> float:
    match which:
        case 0:
            return -a
        case 1:
            return np.sin(a)
        case 2:
            return np.cos(a)
        case 3:
            return np.tan(a)
        case 4:
            return np.exp(a)
        case 5:
            return np.log(a)
        case 6:
            return np.sqrt(a)
        case 7:
            return np.abs(a)
        case 8:
            return np.tanh(a)
        case 9:
            return np.sinh(a)
        case 10:
            return np.cosh(a)
        case 11:
            return np.arctan(a)
        case 12:
            return np.sign(a)
    return np.floor(a)
