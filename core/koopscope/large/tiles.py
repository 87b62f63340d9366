"""A Dask array of snapshots cut into tiles, and kernels run on the analysed cells of each."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import dask.array as da
import numpy as np

from koopscope.large import running, tiling
from koopscope.large.running import Job, Kernel
from koopscope.large.transposing import by_cells


class Tile(NamedTuple):
    rows: slice
    box: tiling.Box  # of the grid
    kept: np.ndarray  # which of the box's cells are analysed
    columns: np.ndarray | slice  # and which variables those are

    def holds(self, rows: np.ndarray) -> slice:
        """Which of the sorted rows lie in it."""
        return slice(*np.searchsorted(rows, [self.rows.start, self.rows.stop]).tolist())


Detail = Callable[[Tile], Any]  # what a kernel needs to know of one tile


class Tiled:
    """`array` keeps the data's own grid, since flattening it would merge its chunks. `kept` marks the variables."""

    def __init__(self, array: da.Array, kept: np.ndarray | None = None) -> None:
        self.array = array if array.ndim > 1 else array[:, None]
        self.kept = np.ones(self.array.shape[1:], bool) if kept is None else kept.reshape(self.array.shape[1:])
        self.shape, self.dtype, self.chunks = (len(array), int(self.kept.sum())), array.dtype, self.array.chunks

    def __len__(self) -> int:
        return self.shape[0]

    def tiles(self, rows: np.ndarray | None = None) -> list[Tile]:
        """Tiles that cover everything, or no more than is needed for some sorted rows."""
        tiles = self._cut(self.chunks, time_first=self.shape[1] > len(self))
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
            for rows in tiling.slices(tiling.grouped(self.chunks[0], wanted))
            for start in range(rows.start, rows.stop, most)
        ]

    def stretch(self, rows: slice) -> Tile:
        """Whole snapshots, as a tile."""
        return Tile(rows, (slice(None),) * self.kept.ndim, self.kept, slice(None))

    @contextmanager
    def turned(self) -> Iterator[tuple["Tiled", list[Tile]]]:
        """The same values, and slabs of them that each hold some cells at every time."""
        with by_cells(self.array) as array:
            turned = Tiled(array, self.kept)
            yield turned, turned._cut([[len(self)], *array.chunks[1:]], time_first=True)

    def total(self, task: str, kernel: Kernel, tiles: Sequence[Tile], detail: Detail, *combine: Any) -> Any:
        """The sum over `tiles` of `kernel`, which is given a tile's values and its `detail`."""
        return running.total(task, _on_kept(kernel), self._jobs(tiles, detail), *combine)

    def each(
        self, task: str, kernel: Kernel, tiles: Sequence[Tile], detail: Detail, receive: Callable[[Tile, Any], None]
    ) -> None:
        jobs = self._jobs(tiles, detail)
        running.each(task, _on_kept(kernel), jobs, lambda number, result: receive(tiles[number], result))

    def over_rows(self, task: str, kernel: Callable[[np.ndarray], Any]) -> Any:
        """The sum of `kernel` over stretches of whole snapshots."""
        tiles = list(map(self.stretch, self.row_pieces()))
        return self.total(task, lambda values, _: kernel(values), tiles, lambda tile: None)

    def over_cells(self, task: str, kernel: Kernel, by_column: np.ndarray) -> Any:
        """The sum of `kernel` over slabs, each with its part of `by_column`."""
        with self.turned() as (turned, slabs):
            return turned.total(task, kernel, slabs, lambda slab: by_column[slab.columns])

    def _cut(self, chunks: tiling.Chunks, time_first: bool) -> list[Tile]:
        times, *across = tiling.coarsened(chunks, self.dtype.itemsize, time_first)
        numbers = self.kept.cumsum().reshape(self.kept.shape) - 1
        boxes = [box for box in tiling.boxes(across) if self.kept[box].any()]
        regions = [(box, self.kept[box], compact(numbers[box][self.kept[box]])) for box in boxes]
        return [Tile(rows, *region) for region in regions for rows in tiling.slices(times)]

    def _jobs(self, tiles: Sequence[Tile], detail: Detail) -> list[Job]:
        return [
            Job(self.array[tile.rows, *tile.box], (None if tile.kept.all() else np.packbits(tile.kept), detail(tile)))
            for tile in tiles
        ]


def compact(indices: np.ndarray) -> np.ndarray | slice:
    """A slice is quicker to apply, and to send."""
    return slice(int(indices[0]), int(indices[-1]) + 1) if np.all(np.diff(indices) == 1) else indices


def _on_kept(kernel: Kernel) -> Kernel:
    def run(block: np.ndarray, detail: tuple[np.ndarray | None, Any]) -> Any:
        values, (kept, own) = block.reshape(len(block), -1), detail
        if kept is not None:
            values = values.compress(np.unpackbits(kept, count=values.shape[1]), axis=1)
        return kernel(values, own)

    return run
