"""The matrix of snapshots by variables, where its values are a Dask array."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

import dask.array as da
import numpy as np

from koopscope import memory
from koopscope.errors import DataError
from koopscope.large import running, tiling
from koopscope.large.running import Job
from koopscope.large.survey import Survey
from koopscope.large.transposing import LARGEST_SLAB, by_cells
from koopscope.lazy import lazy

WORKING_COPIES = 8  # that a method which wants the values in memory may make of them
READING = "Reading the data"


class Tile(NamedTuple):
    rows: slice
    box: tiling.Box  # of the grid
    kept: np.ndarray  # which of the box's cells are analysed
    columns: np.ndarray | slice  # and which variables those are

    def holds(self, rows: np.ndarray) -> slice:
        """Which of the sorted rows lie in it."""
        return slice(*np.searchsorted(rows, [self.rows.start, self.rows.stop]).tolist())


class LazyStates:
    """`array` keeps the data's own grid, since flattening it would merge its chunks. `kept` marks the variables.

    Indexing rows reads them, as does `np.asarray`; either is refused if the values would not fit in memory.
    """

    ndim = 2

    def __init__(self, array: da.Array, kept: np.ndarray | None = None, survey: Survey | None = None) -> None:
        self.array = array if array.ndim > 1 else array[:, None]
        self.kept = np.ones(self.array.shape[1:], bool) if kept is None else kept.reshape(self.array.shape[1:])
        self.shape, self.dtype, self.chunks = (len(array), int(self.kept.sum())), array.dtype, self.array.chunks
        if survey is not None:
            vars(self)["survey"] = survey

    def __len__(self) -> int:
        return self.shape[0]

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

    def tiles(self, rows: np.ndarray | None = None) -> list[Tile]:
        """Tiles that cover everything, or no more than is needed for some sorted rows."""
        tiles = self._tiles(tiling.coarsened(self.array.chunks, self.dtype.itemsize, self.shape[1] > len(self)))
        if rows is None:
            return tiles
        held = ((tile, rows[tile.holds(rows)]) for tile in tiles)
        return [tile._replace(rows=slice(int(own[0]), int(own[-1]) + 1)) for tile, own in held if len(own)]

    def row_pieces(self) -> list[slice]:
        """Stretches of whole snapshots. Chunks too long for that are cut, and so are read more than once."""
        snapshot = self.kept.size * self.dtype.itemsize
        wanted, most = tiling.piece_bytes(self.array.nbytes) // snapshot, max(4 * tiling.PIECE_BYTES // snapshot, 1)
        return [
            slice(start, min(start + most, rows.stop))
            for rows in tiling.slices(tiling.grouped(self.array.chunks[0], wanted))
            for start in range(rows.start, rows.stop, most)
        ]

    def total(
        self, task: str, kernel: running.Kernel, tiles: Sequence[Tile], detail: Callable[[Tile], Any], *combine: Any
    ) -> Any:
        """The sum over `tiles` of `kernel`, which is given a tile's values and its `detail`."""
        return running.total(task, _on_kept(kernel), [self._job(tile, detail(tile)) for tile in tiles], *combine)

    def each(
        self,
        task: str,
        kernel: running.Kernel,
        tiles: Sequence[Tile],
        detail: Callable[[Tile], Any],
        receive: Callable[[Tile, Any], None],
    ) -> None:
        jobs = [self._job(tile, detail(tile)) for tile in tiles]
        running.each(task, _on_kept(kernel), jobs, lambda number, result: receive(tiles[number], result))

    def stretch(self, rows: slice) -> Tile:
        """Whole snapshots, as a tile."""
        return Tile(rows, (slice(None),) * self.kept.ndim, self.kept, slice(None))

    def over_rows(self, task: str, kernel: Callable[[np.ndarray], Any]) -> Any:
        """The sum of `kernel` over stretches of whole snapshots."""
        tiles = list(map(self.stretch, self.row_pieces()))
        return self.total(task, lambda values, _: kernel(values), tiles, lambda tile: None)

    def over_cells(self, task: str, kernel: Callable[[np.ndarray, np.ndarray], Any], by_column: np.ndarray) -> Any:
        """The sum of `kernel` over slabs that hold some cells at every time, each with its part of `by_column`."""
        with by_cells(self.array) as array:
            turned = LazyStates(array, self.kept)
            return turned.total(task, kernel, turned._slabs(), lambda tile: by_column[tile.columns])

    def combine(self, kernel: running.Kernel, rows: np.ndarray, weights: np.ndarray, receive: running.Kernel) -> None:
        """Sums of the sorted `rows`, one for each column of `weights`. `receive` gets variables and their sums."""
        task = "Summing the maps"
        if 16 * weights.shape[1] * self.shape[1] > 2 * tiling.PIECE_BYTES:  # too large to hold a total in each thread
            with by_cells(self.array) as array:
                turned = LazyStates(array, self.kept)
                return turned.each(
                    task,
                    lambda values, _: kernel(values, (rows, weights)),
                    turned._slabs(),
                    lambda tile: None,
                    lambda tile, sums: receive(tile.columns, sums),
                )
        shape = (weights.shape[1], self.shape[1])

        def placed(values: np.ndarray, detail: tuple[np.ndarray, Any]) -> np.ndarray:
            columns, chosen = detail
            sums = np.zeros(shape, np.result_type(values, chosen[1]))
            sums[:, columns] = kernel(values, chosen)
            return sums

        def within(tile: Tile) -> Any:
            inside = tile.holds(rows)
            return tile.columns, (rows[inside] - tile.rows.start, weights[inside])

        return receive(slice(None), self.total(task, placed, self.tiles(rows), within))

    def _slabs(self) -> list[Tile]:
        chunks = [[len(self)], *self.array.chunks[1:]]
        return self._tiles(tiling.coarsened(chunks, self.dtype.itemsize, time_first=True))

    def _tiles(self, chunks: tiling.Chunks) -> list[Tile]:
        numbers = self.kept.cumsum().reshape(self.kept.shape) - 1
        boxes = [box for box in tiling.boxes(chunks[1:]) if self.kept[box].any()]
        regions = [(box, self.kept[box], _compact(numbers[box][self.kept[box]])) for box in boxes]
        return [Tile(rows, *region) for region in regions for rows in tiling.slices(chunks[0])]

    def _job(self, tile: Tile, detail: Any) -> Job:
        return Job(self.array[tile.rows, *tile.box], (None if tile.kept.all() else np.packbits(tile.kept), detail))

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
            return _compact(rows[tile.holds(rows)] - tile.rows.start)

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


def _on_kept(kernel: running.Kernel) -> running.Kernel:
    def run(block: np.ndarray, detail: tuple[np.ndarray | None, Any]) -> Any:
        values, (kept, own) = block.reshape(len(block), -1), detail
        if kept is not None:
            values = values.compress(np.unpackbits(kept, count=values.shape[1]), axis=1)
        return kernel(values, own)

    return run


def _compact(indices: np.ndarray) -> np.ndarray | slice:
    """A slice is quicker to apply, and to send."""
    return slice(int(indices[0]), int(indices[-1]) + 1) if np.all(np.diff(indices) == 1) else indices


def _is_everything(rows: Any) -> bool:
    return isinstance(rows, slice) and rows == slice(None)
