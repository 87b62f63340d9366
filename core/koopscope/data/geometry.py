"""How far apart two states are: the centred, weighted coordinates that dictionaries work in."""

from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from koopscope import memory
from koopscope.data.blocks import CHUNK_VALUES, chunks, each_share
from koopscope.lazy import lazy
from koopscope.parallel import parallel_map, single_threaded_blas, worker_count
from koopscope.progress import checkpoint

NARROW = 32  # columns


class Geometry:
    """Coordinates are (state − mean) × scale.

    Where variables outnumber snapshots, the coordinates are principal components taken from the
    time-by-time Gram matrix. They keep every distance, and the cells are read only once.

    `states` is an array, or `LazyStates`. With a `mean`, it is further states in a narrow geometry's coordinates.
    """

    def __init__(self, states: Any, scale: np.ndarray, mean: np.ndarray | None = None) -> None:
        self.states: np.ndarray = states
        self.scale = scale
        self.is_wide = mean is None and states.shape[1] > len(states)
        self.dtype = np.result_type(states.dtype, float)
        self._whole: tuple[Geometry, slice] | None = None
        self._earlier_gram = np.empty((0, 0))
        if mean is not None:
            vars(self)["mean"] = mean

    @property
    def stored(self) -> Any:
        """The states if they are lazy, and otherwise None."""
        return self.states if is_lazy(self.states) else None

    @property
    def is_streamed(self) -> bool:
        """Whether coordinates are read in pieces. A wide field's are few, and are held even if its cells are not."""
        return not self.is_wide and is_lazy(self.states)

    def part(self, rows: slice) -> "Geometry":
        """The geometry of a stretch of the record, which shares this one's Gram matrix."""
        part = Geometry(self.stored.part(rows) if self.stored else self.states[rows], self.scale)
        part._whole = (self, rows) if self.is_wide else None
        return part

    def extended(self, states: Any) -> "Geometry":
        """The geometry of states that begin with these. Only the new rows of its Gram matrix will be computed."""
        longer = Geometry(states, self.scale)
        longer._earlier_gram = vars(self).get("gram", longer._earlier_gram)
        return longer

    @lazy
    def mean(self) -> np.ndarray:
        return self.stored.survey.mean if self.stored else self.states.mean(axis=0, dtype=self.dtype)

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
            return _recentred(whole.gram[rows, rows])
        count, known = len(self.states), len(self._earlier_gram)
        memory.require(lambda rows: 8 * self.dtype.itemsize * rows**2, count, "snapshots of this field")
        kernel = partial(_products, known=known)
        if self.stored:
            latest = self.stored.over_cells("Comparing the snapshots", kernel, self.scale)
        else:
            edges = np.linspace(0, self.states.shape[1], worker_count() + 1).astype(int)
            shares = [slice(start, stop) for start, stop in pairwise(edges)]
            latest = np.sum(
                parallel_map(lambda cells: kernel(self.states[:, cells], self.scale[cells]), shares), axis=0
            )
        if not known:
            return latest
        return _recentred(np.block([[self._earlier_gram, latest[:, :known].conj().T], [latest]]))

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
        memory.require(lambda size: 8 * self.dtype.itemsize * size**2, self.states.shape[1], "variables")
        kernel = partial(_scatter, mean=self.mean, scale=self.scale)
        if not self.stored:
            return np.linalg.eigh(kernel(self.states))
        return np.linalg.eigh(self.stored.over_rows("Comparing the variables", kernel))


def is_lazy(values: Any) -> bool:
    """Whether `values` is a Dask array, or holds one."""
    return getattr(values, "chunks", None) is not None


def _products(states: np.ndarray, scale: np.ndarray, known: int) -> np.ndarray:
    """Inner products of the rows after the `known` ones with every row, about the mean of the known ones or of all."""
    dtype, width = np.result_type(states, float), max(CHUNK_VALUES // len(states), 1024)
    total = np.zeros((len(states) - known, len(states)), dtype)
    for start in range(0, states.shape[1], width):
        checkpoint()
        block = states[:, start : start + width].astype(dtype)
        block -= block[: known or None].mean(axis=0)
        block *= scale[start : start + width]
        total += block[known:] @ block.conj().T
    return total


def _recentred(gram: np.ndarray) -> np.ndarray:
    return gram - gram.mean(axis=0) - gram.mean(axis=1, keepdims=True) + gram.mean()


def _scatter(states: np.ndarray, mean: np.ndarray, scale: np.ndarray) -> Any:
    return sum(block.conj().T @ block for block in ((part - mean) * scale for part in chunks(states)))


@np.errstate(over="ignore", invalid="ignore")
def spreads(states: Any) -> np.ndarray:
    """Each column's standard deviation; a column that never changes gets exactly zero."""
    if is_lazy(states):
        return states.survey.spread
    sums, squares = sums_about_first(states)
    return np.sqrt((squares / len(states) - np.abs(sums / len(states)) ** 2).clip(min=0))


def sums_about_first(states: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each column's sum and sum of squares. About the first row, one pass is accurate."""
    width, dtype = states.shape[1], np.result_type(states, float)

    def total(blocks: list[slice]) -> np.ndarray:
        found = np.zeros((2, width), dtype)
        for rows in blocks:
            # Sums along the rows of a narrow block would be slow.
            moved = np.subtract(states[rows].T, states[:1].T, dtype=dtype, order="C" if width <= NARROW else "F")
            found[0] += moved.sum(axis=1)
            found[1] += np.einsum("ij,ij->i", moved.conj(), moved)
        return found

    sums, squares = np.sum(each_share(total, states), axis=0)
    return sums, squares.real
