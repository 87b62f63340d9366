"""h² of a small pencil on a grid, solving at only as many pixels as the accuracy needs.

Inside a rectangle whose corners are solved, the corners' vectors bound h² from above (see `cones`), and
since h² − |z|² is concave, its bilinear interpolant bounds it from below. Where the two agree, the upper
bound stands. Otherwise the rectangle is halved. So the work hardly grows with the resolution.
"""

import math
from typing import NamedTuple

import numpy as np

from koopscope.pseudospectrum.accuracy import Accuracy, slack
from koopscope.pseudospectrum.compiled import inner, kernel
from koopscope.pseudospectrum.small import rayleigh_quotient, solve_small, workspace

# One rectangle waits for each halving of either axis.
MOST_WAITING = 128


class _Grid(NamedTuple):
    re: np.ndarray
    im: np.ndarray
    guesses: np.ndarray
    squares: np.ndarray  # upper bounds on h²
    centres: np.ndarray  # v*Av at solved pixels
    solved: np.ndarray


def fill(parts: np.ndarray, re: np.ndarray, im: np.ndarray, guesses: np.ndarray, accuracy: Accuracy) -> np.ndarray:
    """Upper bounds on h² within `accuracy`, for strictly ascending axes, given rough `guesses` of it."""
    shape = guesses.shape
    grid = _Grid(re, im, guesses.copy(), np.empty(shape), np.empty(shape, complex), np.zeros(shape, bool))
    waiting = np.empty((MOST_WAITING, 4), np.int64)
    waiting[0] = 0, len(im) - 1, 0, len(re) - 1
    _subdivide(parts, grid, accuracy, waiting, *workspace(parts))
    return grid.squares


@kernel
def _subdivide(
    parts: np.ndarray, grid: _Grid, accuracy: Accuracy, waiting: np.ndarray, vector: np.ndarray, factor: np.ndarray
) -> None:
    re, im, guesses, squares, centres, solved = grid
    last = 0
    while last >= 0:
        bottom, top, left, right = waiting[last, 0], waiting[last, 1], waiting[last, 2], waiting[last, 3]
        for i in (bottom, top):
            for j in (left, right):
                if not solved[i, j]:
                    z = complex(re[j], im[i])
                    squares[i, j] = solve_small(parts, z, guesses[i, j], accuracy, vector, factor)
                    centres[i, j], solved[i, j] = rayleigh_quotient(parts, vector), True
        if _settle(grid, bottom, top, left, right, accuracy):
            last -= 1
            continue
        for side in range(4):
            waiting[last + 1, side] = waiting[last, side]
        # Along a side, the gap between the bounds is in proportion to its length and to how far v*Av moves.
        rising, falling = centres[top, right] - centres[bottom, left], centres[bottom, right] - centres[top, left]
        across = (re[right] - re[left]) * (rising.real + falling.real)
        up = (im[top] - im[bottom]) * (rising.imag - falling.imag)
        if right - left < 2 or (top - bottom >= 2 and up > across):
            waiting[last, 0] = waiting[last + 1, 1] = (bottom + top) // 2
        else:
            waiting[last, 2] = waiting[last + 1, 3] = (left + right) // 2
        last += 1


@inner
def _settle(grid: _Grid, bottom: int, top: int, left: int, right: int, accuracy: Accuracy) -> bool:
    """Write the corners' upper bound on the unsolved pixels. True if it is close enough at each."""
    re, im, guesses, squares, centres, solved = grid
    settled = True
    for i in range(bottom, top + 1):
        up = (im[i] - im[bottom]) / (im[top] - im[bottom]) if top > bottom else 0.0
        for j in range(left, right + 1):
            if solved[i, j]:
                continue
            across = (re[j] - re[left]) / (re[right] - re[left]) if right > left else 0.0
            lower, upper, mean = 0.0, math.inf, 0.0
            for row, row_weight in ((bottom, 1 - up), (top, up)):
                for column, column_weight in ((left, 1 - across), (right, across)):
                    dx, dy = re[j] - re[column], im[i] - im[row]
                    square, centre = squares[row, column], centres[row, column]
                    slope = dx * (re[column] - centre.real) + dy * (im[row] - centre.imag)
                    cone, weight = square + 2 * slope + dx * dx + dy * dy, row_weight * column_weight
                    upper, mean = min(upper, cone), mean + weight * cone
                    lower += weight * (square - dx * dx - dy * dy)
            # Where h is smooth, the errors of the interpolant and of the mean cone cancel.
            squares[i, j], guesses[i, j] = upper, min(max((lower + mean) / 2, 0.0), upper)
            settled = settled and not upper - max(lower, 0.0) > slack(accuracy, upper)
    return settled
