"""Cutting the plane into tiles, each small enough for a few dozen vectors to serve all of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

WIDEST = 0.44
# Features of h are about as wide as h is high, but rarely narrower than this.
NARROWEST = 0.02
FEWEST_ACROSS = 3
MOST_ACROSS = 9
# Beyond this distance from an axis the vectors change ever more slowly, and tiles widen.
CORE = 1.4
# Corners within this share of a tile from an axis move onto it, since real anchors cost a third as much.
NEAR_AXIS = 0.05
MOST_SAMPLED = 32


class Tile(NamedTuple):
    rows: slice
    columns: slice
    corners: list[complex]

    @property
    def sample(self) -> tuple[np.ndarray, ...]:
        """An index of evenly spread rows and columns, from which test points are drawn."""
        return np.ix_(*map(_thinned, (self.rows, self.columns)))


class Doubt:
    """Ranks points by their distance from every point tried so far, in units of the local h."""

    def __init__(self, points: np.ndarray, squares: np.ndarray, tried: Sequence[complex] = ()) -> None:
        self._points = points
        self._weights = 1 / (np.sqrt(squares.clip(min=0)) + NARROWEST)
        self._doubt = self._weights * abs(points[:, None] - np.array(tried)).min(1, initial=1e100)

    def take(self, count: int) -> list[int]:
        """Indices of up to `count` untried points, the most doubtful first, which now count as tried."""
        taken: list[int] = []
        while len(taken) < count and self._doubt[index := int(self._doubt.argmax())] >= 0:
            taken.append(index)
            np.minimum(self._doubt, self._weights * abs(self._points - self._points[index]), out=self._doubt)
            self._doubt[index] = -1
        return taken


def tile_grid(re: np.ndarray, im: np.ndarray) -> list[Tile]:
    """Tiles that hold each pixel of ascending axes once. Neighbours share their corners exactly."""
    extent = max(np.ptp(_squeeze(re)), np.ptp(_squeeze(im)))
    side = max(np.clip(extent / FEWEST_ACROSS, NARROWEST, WIDEST), extent / MOST_ACROSS)
    return [
        Tile(rows, columns, list(dict.fromkeys(complex(x, y) for x in xs for y in ys)))
        for columns, xs in _cut(re, side)
        for rows, ys in _cut(im, side)
    ]


def group_points(points: np.ndarray) -> list[np.ndarray]:
    """Indices of the scattered `points` in each tile that holds any."""
    cells = np.floor(_squeeze(points.real) / WIDEST) + 1j * np.floor(_squeeze(points.imag) / WIDEST)
    return [np.flatnonzero(cells == cell) for cell in np.unique(cells)]


def distinct_ascending(axis: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The values of `axis` that differ beyond rounding, and where each entry went."""
    order = np.argsort(axis)
    is_new = np.r_[True, np.diff(axis[order]) > 8 * np.finfo(float).eps * min(abs(axis).max(), CORE)]
    places = np.empty_like(order)
    places[order] = np.cumsum(is_new) - 1
    return axis[order][is_new], places


def _cut(axis: np.ndarray, side: float) -> list[tuple[slice, np.ndarray]]:
    """The pixels and the two edges of each stretch of `axis` that holds any."""
    squeezed = _squeeze(axis)
    count = max(int(np.ceil(np.ptp(squeezed) / side - 1e-6)), 1)
    edges = np.interp(np.linspace(squeezed[0], squeezed[-1], count + 1), squeezed, axis)
    starts = [0, *np.searchsorted(axis, edges[1:-1]), len(axis)]
    edges[abs(edges) < NEAR_AXIS * side] = 0
    return [(slice(*starts[k : k + 2]), edges[k : k + 2]) for k in range(count) if starts[k] < starts[k + 1]]


def _thinned(pixels: slice) -> np.ndarray:
    count = min(pixels.stop - pixels.start, MOST_SAMPLED)
    return np.linspace(pixels.start, pixels.stop - 1, count).round().astype(int)


def _squeeze(x: np.ndarray) -> np.ndarray:
    """The identity on [−CORE, CORE], continued smoothly so that infinity lands at 2·CORE."""
    return np.where(abs(x) <= CORE, x, np.sign(x) * CORE * (2 - CORE / np.maximum(abs(x), CORE)))
