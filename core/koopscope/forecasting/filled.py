"""Values that were interpolated across a gap. Each holds news of the value after the gap.

Snapshots keep no list of them, but they give themselves away by lying on the line through their neighbours.
"""

import numpy as np

from koopscope.data import Snapshots

ROWS_CONSULTED = 12
ROUNDING = 8  # units in the last place


def interpolated(data: Snapshots, rows: np.ndarray, cells: np.ndarray | slice = slice(None)) -> np.ndarray:
    """Whether each value of these rows and cells was filled in."""
    if not any("interpolated" in note for note in data.about.notes):
        return np.zeros((len(rows), np.arange(data.variables)[cells].size), bool)
    early = np.arange(min(rows.min() + 1, ROWS_CONSULTED))
    filled, moving = _on_a_line(data.states, rows, cells)
    filled &= _on_a_line(data.states, early[:-1], cells)[0].sum(axis=0) < ROWS_CONSULTED - 3  # a ramp by nature
    sample = data.states[early][:, cells]
    if data.layout.is_gridded and len(levels := np.unique(sample)) < sample.size / 20:
        # Coarsely rounded values often line up by chance, though never across a whole map.
        whole_map = (filled == moving).all(axis=1, keepdims=True)
        filled &= whole_map | ~np.isin(data.states[rows][:, cells], levels)
    return filled


def as_known_at(data: Snapshots, rows: slice) -> np.ndarray:
    """These rows as they stood at the last of them: across a gap that is still open, the last value is held."""
    states = data.states[rows]
    cells = np.flatnonzero(interpolated(data, np.array([rows.stop - 1]))[0])
    if len(cells) == 0:
        return states
    states, row = states.copy(), len(states) - 1
    while len(cells) and row > 0:
        row -= 1
        states[row + 1 :, cells] = states[row, cells]
        cells = cells[interpolated(data, np.array([rows.start + row]))[0, cells]]
    return states


def _on_a_line(states: np.ndarray, rows: np.ndarray, cells: np.ndarray | slice) -> tuple[np.ndarray, np.ndarray]:
    """Which values lie midway between two different neighbours, and which have different neighbours at all."""
    before, here, after = (states[(rows + shift).clip(0, len(states) - 1)][:, cells] for shift in (-1, 0, 1))
    rounding = ROUNDING * np.finfo(states.dtype).eps * (np.abs(before) + np.abs(after))
    moving = np.abs(after - before) > 2 * rounding
    return moving & (np.abs(before + after - 2 * here) <= rounding), moving
