"""How far apart two states are: the centred, weighted coordinates that dictionaries work in."""

from collections.abc import Iterator

import numpy as np

from koopscope import memory
from koopscope.errors import DataError
from koopscope.lazy import lazy
from koopscope.parallel import parallel_map, single_threaded_blas, worker_count

CHUNK_VALUES = 2**17
MIXED_UNITS_RATIO = 10


class Geometry:
    """Coordinates are (state − mean) × scale.

    Where variables outnumber snapshots, the coordinates are principal components taken from the
    time-by-time Gram matrix. They keep every distance, and the cells are read only once.
    """

    def __init__(self, states: np.ndarray, scale: np.ndarray) -> None:
        self.states = states
        self.scale = scale
        self.is_wide = states.shape[1] > len(states)
        self.dtype = np.result_type(states, float)
        self._whole: tuple[Geometry, slice] | None = None

    def part(self, rows: slice) -> "Geometry":
        """The geometry of a stretch of the record, which shares this one's Gram matrix."""
        part = Geometry(self.states[rows], self.scale)
        part._whole = (self, rows) if self.is_wide else None
        return part

    @lazy
    def mean(self) -> np.ndarray:
        return self.states.mean(axis=0, dtype=self.dtype)

    @property
    def dimension(self) -> int:
        return self._components.shape[1] if self.is_wide else self.states.shape[1]

    def coordinates(self, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        return self._components[rows] if self.is_wide else self.place(self.states[rows])

    def place(self, states: np.ndarray) -> np.ndarray:
        """Centre and scale states given in the user's units."""
        return (states - self.mean) * self.scale

    @lazy
    def gram(self) -> np.ndarray:
        """Inner products of the coordinates of every two snapshots."""
        if self._whole is not None:
            whole, rows = self._whole
            gram = whole.gram[rows, rows]
            return gram - gram.mean(axis=0) - gram.mean(axis=1, keepdims=True) + gram.mean()
        count, variables = self.states.shape
        memory.require(lambda rows: 8 * self.dtype.itemsize * rows**2, count, "snapshots of this field")
        width = max(CHUNK_VALUES // count, 1024)
        starts, workers, mean = range(0, variables, width), worker_count(), self.mean

        def share(worker: int) -> np.ndarray:
            total = np.zeros((count, count), self.dtype)
            for start in starts[worker::workers]:
                cells = slice(start, start + width)
                block = self.states[:, cells] - mean[cells]
                block *= self.scale[cells]
                total += block @ block.conj().T
            return total

        return np.sum(parallel_map(share, range(workers)), axis=0)

    @lazy
    @single_threaded_blas()
    def _components(self) -> np.ndarray:
        variances, directions = np.linalg.eigh(self.gram)
        kept = np.flatnonzero(variances > self._rounding * variances[-1])[::-1]
        return directions[:, kept] * np.sqrt(variances[kept])

    @property
    def _rounding(self) -> float:
        """Variance below this share of the largest is rounding, in the Gram matrix or in the stored states."""
        return max(1e-14, 100 * float(np.finfo(self.states.dtype).eps) ** 2)

    def principal_axes(self, count: int) -> np.ndarray:
        """The `count` leading directions of the coordinates, as columns."""
        if self.is_wide:
            return np.eye(self.dimension, min(count, self.dimension))
        return self._scatter[1][:, ::-1][:, :count]

    @property
    def principal_variances(self) -> np.ndarray:
        """The sum of squares along each principal direction, largest first."""
        return (np.abs(self._components) ** 2).sum(axis=0) if self.is_wide else self._scatter[0][::-1]

    @lazy
    def _scatter(self) -> tuple[np.ndarray, np.ndarray]:
        return np.linalg.eigh(sum(block.conj().T @ block for block in map(self.place, chunks(self.states))))


def chunks(states: np.ndarray) -> Iterator[np.ndarray]:
    height = max(CHUNK_VALUES // states.shape[1], 1)
    return (states[start : start + height] for start in range(0, len(states), height))


@np.errstate(over="ignore", invalid="ignore")
def spreads(states: np.ndarray) -> np.ndarray:
    """Each column's standard deviation; a column that never changes gets exactly zero."""
    sums = np.zeros(states.shape[1], np.result_type(states, float))
    squares = np.zeros(states.shape[1])
    for block in chunks(states):
        # About the first row, one pass is accurate; and sums along the rows of a narrow block would be slow.
        moved = np.subtract(block.T, states[:1].T, dtype=sums.dtype, order="C")
        sums += moved.sum(axis=1)
        squares += np.vecdot(moved, moved).real
    return np.sqrt((squares / len(states) - np.abs(sums / len(states)) ** 2).clip(min=0))


def standardising_scale(states: np.ndarray, standardise: bool | None) -> np.ndarray | None:
    """1 / spread for each column; by default only where spreads differ as mixed units do."""
    spread = spreads(states)
    if not np.isfinite(spread).all():
        raise DataError("Some values are too large to square. Mark them as missing, or give them in other units.")
    varying = spread[spread > 0]
    if standardise is None:
        standardise = varying.size > 0 and varying.max() > MIXED_UNITS_RATIO * varying.min()
    return 1 / np.where(spread > 0, spread, np.inf) if standardise else None
