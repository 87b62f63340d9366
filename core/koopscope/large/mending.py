"""Missing values in lazy series, by the same rules as in memory. Data without gaps is read only once."""

from collections.abc import Sequence

import dask.array as da
import numpy as np
import xarray as xr
from dask.array.utils import meta_from_array

from koopscope.data import gaps
from koopscope.large.states import LazyStates, concatenated
from koopscope.large.tiles import Tile

TASK = "Finding the gaps"


def surveyed(given: Sequence[xr.DataArray], dtype: np.dtype) -> tuple[np.ndarray, list[LazyStates]]:
    """The cells that have a value at some time, and each series' states at them."""
    flats = [LazyStates(da.asarray(item.data).astype(dtype)) for item in given]
    kept = np.any([flat.survey.present > 0 for flat in flats], axis=0)
    return kept, [flat.compress(kept, axis=1) for flat in flats]


def complete_rows(states: LazyStates) -> np.ndarray:
    complete = np.ones(len(states), bool)
    complete[_incomplete(states)[0]] = False
    return complete


def filled(states: LazyStates, ticks: np.ndarray, longest: int) -> tuple[LazyStates, int]:
    """Each chunk borrows enough rows from its neighbours to see both ends of any gap that is short enough."""
    if not (longest and (missing := _count_missing(states))):
        return states, 0
    array, clock = states.array, _along(states.array, ticks)

    def fill(block: np.ndarray, steps: np.ndarray) -> np.ndarray:
        values = block.reshape(len(block), -1).copy()
        present = np.isfinite(values)
        if len(cells := np.flatnonzero(present.any(axis=0) & ~present.all(axis=0))):
            values[:, cells] = gaps.filled(values.take(cells, axis=1), steps.ravel(), longest)[0]
        return values.reshape(block.shape)

    depth, meta = {0: min(longest + 1, len(states))}, meta_from_array(array)
    mended = LazyStates(da.map_overlap(fill, array, clock, depth=depth, boundary="none", meta=meta), states.kept)
    return mended, missing - _count_missing(mended)


def patchy_cells(flats: Sequence[LazyStates]) -> np.ndarray:
    states = concatenated(flats) if len(flats) > 1 else flats[0]
    rows, counts = _incomplete(states)
    ranks, first = np.argsort(np.argsort(counts)), np.full(states.shape[1], len(rows))

    def kernel(values: np.ndarray, detail: tuple[np.ndarray, np.ndarray, int]) -> np.ndarray:
        chosen, order, never = detail
        return gaps.first_missing(~np.isfinite(values[chosen]), order, never)

    def within(tile: Tile) -> tuple[np.ndarray, np.ndarray, int]:
        return rows[tile.holds(rows)] - tile.rows.start, ranks[tile.holds(rows)], len(rows)

    def receive(tile: Tile, found: np.ndarray) -> None:
        first[tile.columns] = np.minimum(first[tile.columns], found)

    states.each(TASK, kernel, states.tiles(rows), within, receive)
    return gaps.given_up(first, len(rows), len(states))


def joined(flats: Sequence[LazyStates], rows: Sequence[np.ndarray | slice]) -> LazyStates:
    """The chosen rows of each series, end to end."""
    parts = [_without_others(flat, where) for flat, where in zip(flats, rows, strict=True)]
    return concatenated(parts) if len(parts) > 1 else parts[0]


def _without_others(states: LazyStates, rows: np.ndarray | slice) -> LazyStates:
    if isinstance(rows, slice):
        return states
    array = states.array
    lengths = tuple(int(part.sum()) for part in np.split(rows, np.cumsum(array.chunks[0][:-1], dtype=int)))
    options = {"chunks": (lengths, *array.chunks[1:]), "meta": meta_from_array(array)}
    chosen = da.map_blocks(lambda block, keep: block[keep.ravel()], array, _along(array, rows), **options)
    return LazyStates(chosen, states.kept)


def _along(array: da.Array, by_row: np.ndarray) -> da.Array:
    """A value for each row, chunked so that each block of `array` meets its own."""
    flat = (1,) * (array.ndim - 1)
    return da.from_array(by_row.reshape(-1, *flat), (array.chunks[0], *flat), name=False)


def _count_missing(states: LazyStates) -> int:
    return int((len(states) - states.survey.present).sum())


def _incomplete(states: LazyStates) -> tuple[np.ndarray, np.ndarray]:
    """The rows that lack values, and how many each lacks."""
    if not _count_missing(states):
        return np.empty(0, int), np.empty(0, int)

    def kernel(values: np.ndarray, first: int) -> list[np.ndarray]:
        rows = np.flatnonzero(~gaps.complete_rows(values))
        return [np.stack([first + rows, (~np.isfinite(values[rows])).sum(axis=1)])]

    rows, counts = np.hstack(states.total(TASK, kernel, states.tiles(), lambda tile: tile.rows.start))
    rows, place = np.unique(rows, return_inverse=True)
    return rows, np.bincount(place, counts).astype(int)
