"""Weighted sums of lazy snapshots, taken where the snapshots lie."""

from typing import Any

import numpy as np

from koopscope.large import tiling
from koopscope.large.running import Kernel
from koopscope.large.tiles import Tile, Tiled

TASK = "Summing the maps"


def sum_snapshots(states: Tiled, kernel: Kernel, rows: np.ndarray, weights: np.ndarray, receive: Kernel) -> None:
    """Sums of the sorted `rows`, one for each column of `weights`. `receive` gets variables and their sums."""
    shape = (weights.shape[1], states.shape[1])

    def of_slab(values: np.ndarray, _: None) -> np.ndarray:
        return kernel(values, (rows, weights))

    def of_tile(values: np.ndarray, detail: tuple[np.ndarray, Any]) -> np.ndarray:
        columns, chosen = detail
        sums = np.zeros(shape, np.result_type(values, chosen[1]))
        sums[:, columns] = kernel(values, chosen)
        return sums

    def within(tile: Tile) -> Any:
        inside = tile.holds(rows)
        return tile.columns, (rows[inside] - tile.rows.start, weights[inside])

    if 16 * shape[0] * shape[1] <= 2 * tiling.PIECE_BYTES:  # each thread can hold a total of its own
        receive(slice(None), states.total(TASK, of_tile, states.tiles(rows), within))
    else:
        with states.turned() as (turned, slabs):
            turned.each(TASK, of_slab, slabs, lambda slab: None, lambda slab, sums: receive(slab.columns, sums))
