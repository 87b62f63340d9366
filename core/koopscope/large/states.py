"""The matrix of snapshots by variables, where its values are a Dask array."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal

import dask.array as da
import numpy as np

from koopscope import memory
from koopscope.errors import DataError
from koopscope.large.survey import Survey
from koopscope.large.tiles import Tile, Tiled, compact
from koopscope.large.transposing import LARGEST_SLAB
from koopscope.lazy import lazy

WORKING_COPIES = 8  # that a method which wants the values in memory may make of them
READING = "Reading the data"


class LazyStates(Tiled):
    """Indexing rows reads them, as does `np.asarray`; either is refused if the values would not fit in memory."""

    ndim = 2

    def __init__(self, array: da.Array, kept: np.ndarray | None = None, survey: Survey | None = None) -> None:
        super().__init__(array, kept)
        if survey is not None:
            vars(self)["survey"] = survey

    def __getitem__(self, key: Any) -> Any:
        """A choice of columns alone stays lazy."""
        rows, columns = key if isinstance(key, tuple) else (key, slice(None))
        if isinstance(columns, slice) and columns == slice(None):
            return self if isinstance(key, tuple) and _is_everything(rows) else self._read(rows)
        wanted = np.arange(self.shape[1])[columns]
        distinct, place = np.unique(wanted, return_inverse=True)
        narrow = self.only(distinct)
        if _is_everything(rows) and np.array_equal(wanted, distinct):
            return narrow
        values = narrow._read(rows)
        return values[..., place] if wanted.ndim else values[..., 0]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> np.ndarray:
        return np.asarray(self._read(slice(None)), dtype)

    def __iter__(self) -> Iterator[np.ndarray]:
        for rows in self.row_pieces():
            yield from self[rows]

    def part(self, rows: slice) -> "LazyStates":
        return LazyStates(self.array[rows], self.kept)

    def only(self, columns: np.ndarray) -> "LazyStates":
        """These variables, given in order."""
        kept = np.zeros(self.kept.size, bool)
        kept[np.flatnonzero(self.kept)[columns]] = True
        return LazyStates(self.array, kept, self.survey.only(columns) if "survey" in vars(self) else None)

    def compress(self, kept: np.ndarray, axis: Literal[1]) -> "LazyStates":
        return self.only(np.flatnonzero(kept))

    @lazy
    def survey(self) -> Survey:
        """Each variable's count of values, mean and sum of squares, in one pass."""
        tiles = self.tiles()
        regions = {str(tile.box): tile.columns for tile in tiles}
        found = self.total(
            "Surveying the data",
            lambda values, region: {region: Survey.of(values)},
            tiles,
            lambda tile: str(tile.box),
            lambda one, other: one | other | {key: one[key].merged(other[key]) for key in one.keys() & other.keys()},
        )
        order = np.argsort(np.r_[*regions.values()], kind="stable")
        return Survey(*map(np.concatenate, zip(*map(found.get, regions), strict=True))).only(order)

    def _read(self, key: Any) -> np.ndarray:
        is_slice = isinstance(key, slice)
        count = len(range(len(self))[key]) if is_slice else np.size(key)
        require_loadable(count, self.shape[1] * self.dtype.itemsize)
        if is_slice:
            wanted = np.arange(*key.indices(len(self)))
        else:
            wanted = np.flatnonzero(key) if np.asarray(key).dtype == bool else np.asarray(key, int)
            if count and not -len(self) <= wanted.min() <= wanted.max() < len(self):
                raise IndexError(f"There are only {len(self):,} rows.")
            wanted = wanted % len(self)
        order = np.argsort(wanted, axis=None, kind="stable")
        rows, values = wanted.ravel()[order], np.empty((wanted.size, self.shape[1]), self.dtype)

        def receive(tile: Tile, found: np.ndarray) -> None:
            places = order[tile.holds(rows)]
            values[places if isinstance(tile.columns, slice) else places[:, None], tile.columns] = found

        def within(tile: Tile) -> np.ndarray | slice:
            return compact(rows[tile.holds(rows)] - tile.rows.start)

        self.each(READING, lambda block, chosen: block[chosen], self.tiles(rows), within, receive)
        return values.reshape(*wanted.shape, self.shape[1])


def require_loadable(snapshots: int, size: int, reason: str = "This method") -> None:
    """Raise unless so many snapshots of `size` bytes can be worked on in memory."""
    if snapshots * size > LARGEST_SLAB:
        try:
            memory.require(lambda count: float(WORKING_COPIES * size) * count, snapshots, "snapshots")
        except DataError as error:
            raise DataError(f"{reason} needs the data in memory. {error} Choose a shorter time range.") from None


def concatenated(parts: Sequence[Any]) -> LazyStates:
    """States end to end, of which at least one is lazy."""
    model = next(part for part in parts if isinstance(part, LazyStates))

    def on_grid(part: Any) -> da.Array:
        if isinstance(part, LazyStates):
            if part.kept.shape == model.kept.shape and np.array_equal(part.kept, model.kept):
                return part.array
            part = np.asarray(part)
        full = np.full((len(part), *model.kept.shape), np.nan, part.dtype)
        full[:, model.kept] = part
        return da.from_array(full, (-1, *model.array.chunks[1:]), name=False)

    return LazyStates(da.concatenate([on_grid(part) for part in parts]), model.kept)


def _is_everything(rows: Any) -> bool:
    return isinstance(rows, slice) and rows == slice(None)
