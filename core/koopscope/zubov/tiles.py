"""The kernel's compiled loops. Points are taken a small tile at a time.

The centres within reach of a tile are gathered once, so that each of its points runs through them in one loop that
the compiler can vectorise. Coordinates are stored as (axis, point), and padded with zeros to four axes.
"""

from typing import Any, NamedTuple, Self

import numba
import numpy as np
from numba.extending import register_jitable

AXES = 4
SIDE = 0.35  # of a tile, in widths of the kernel

_OPTIONS: dict[str, Any] = {"fastmath": True, "error_model": "numpy", "no_cfunc_wrapper": True}
_compiled, _inner = numba.njit(cache=True, nogil=True, **_OPTIONS), register_jitable(**_OPTIONS)


class Tiles(NamedTuple):
    points: np.ndarray  # tile by tile
    rows: np.ndarray  # where each point's result belongs
    edges: np.ndarray  # the place of each tile's first point, and the end
    box: np.ndarray  # (low or high, axis, tile)
    span: np.ndarray  # (start or stop, tile): the centres that are near enough along the first axis
    centres: np.ndarray  # sorted along the first axis
    width: float
    # Room for one tile's neighbours, and for one number about each.
    near: np.ndarray
    numbers: np.ndarray
    values: np.ndarray

    @classmethod
    def of(cls, points: np.ndarray, rows: np.ndarray, centres: np.ndarray, width: float) -> Self:
        axes, count = by_axis(points.take(rows, axis=0)), centres.shape[1]
        keys = 4096.0 ** np.arange(AXES) @ np.floor(axes / (SIDE * width))
        order = np.argsort(keys)
        axes, firsts = axes.take(order, axis=1), np.flatnonzero(np.diff(keys[order], prepend=-np.inf))
        box = np.array([extreme.reduceat(axes, firsts, axis=1) for extreme in (np.minimum, np.maximum)])
        span = centres[0].searchsorted(box[:, 0] + [[-width], [width]])
        room = np.empty_like(centres), np.empty(count, np.uint32), np.empty(count)
        return cls(axes, rows[order], np.append(firsts, len(rows)), box, span, centres, width, *room)


def by_axis(points: np.ndarray) -> np.ndarray:
    axes = np.zeros((AXES, len(points)))
    axes[: points.shape[1]] = points.T
    return axes


@_compiled
def fill_band(centres: np.ndarray, width: float, entries: np.ndarray) -> None:
    for i in range(len(entries)):
        _row(centres, i, centres, i, width, entries[i, : len(entries) - i])


@_compiled
def fill_rows(tiles: Tiles, starts: np.ndarray, values: np.ndarray, columns: np.ndarray) -> None:
    """The arrays of a CSR matrix. With no room for `values`, each row's length is added to its end in `starts`."""
    for tile in range(len(tiles.edges) - 1):
        row = tiles.values[: _gather(tiles, tile)]
        for i in range(tiles.edges[tile], tiles.edges[tile + 1]):
            _row(tiles.points, i, tiles.near, 0, tiles.width, row)
            if len(values) == 0:
                length = 0
                for j in range(len(row)):
                    length += row[j] != 0
                starts[tiles.rows[i] + 1] += length
                continue
            place = starts[tiles.rows[i]]
            for j in range(len(row)):
                if row[j] != 0:
                    values[place], columns[place] = row[j], tiles.numbers[j]
                    place += 1


@_compiled
def fill_sums(tiles: Tiles, coefficients: np.ndarray, gathered: np.ndarray, sums: np.ndarray) -> None:
    """For each row of `coefficients`, the kernel's weighted sum at each point. `gathered` is room for as many."""
    for tile in range(len(tiles.edges) - 1):
        row = tiles.values[: _gather(tiles, tile)]
        for k in range(len(sums)):
            for j in range(len(row)):
                gathered[k, j] = coefficients[k, tiles.numbers[j]]
        for i in range(tiles.edges[tile], tiles.edges[tile + 1]):
            _row(tiles.points, i, tiles.near, 0, tiles.width, row)
            for k in range(len(sums)):
                total = 0.0
                for j in range(len(row)):
                    total += gathered[k, j] * row[j]
                sums[k, tiles.rows[i]] = total


@_inner
def _row(points: np.ndarray, i: int, centres: np.ndarray, first: int, width: float, out: np.ndarray) -> None:
    """k(pointᵢ, centre), for as many centres from `first` on as `out` holds."""
    a, b, c, d = points[0, i], points[1, i], points[2, i], points[3, i]
    p, q, s, t = centres[0, first:], centres[1, first:], centres[2, first:], centres[3, first:]
    for j in range(len(out)):
        across, up, deep, last = a - p[j], b - q[j], c - s[j], d - t[j]
        r = np.sqrt(across * across + up * up + deep * deep + last * last) / width
        square = (1 - r) * (1 - r) if r < 1 else 0.0
        out[j] = (a * p[j] + b * q[j] + c * s[j] + d * t[j]) * square * square * (4 * r + 1)


@_inner
def _gather(tiles: Tiles, tile: int) -> int:
    """Write the centres within reach of the tile's box to `near`, with their `numbers`, and count them."""
    first, stop = tiles.span[0, tile], tiles.span[1, tile]
    squares, count = tiles.values[: stop - first], 0
    squares[:] = 0.0
    for axis in range(AXES):
        low, high, places = tiles.box[0, axis, tile], tiles.box[1, axis, tile], tiles.centres[axis, first:]
        for j in range(len(squares)):
            gap = low - places[j] if places[j] < low else places[j] - high if places[j] > high else 0.0
            squares[j] += gap * gap
    for j in range(len(squares)):
        tiles.numbers[count] = first + j
        count += squares[j] < tiles.width * tiles.width
    for axis in range(AXES):
        for j in range(count):
            tiles.near[axis, j] = tiles.centres[axis, tiles.numbers[j]]
    return count
