"""Missing values: short gaps are filled linearly in time, and long ones split the record."""

import numpy as np

LONGEST_FILLED = 2  # steps


def complete_rows(states: np.ndarray) -> np.ndarray:
    with np.errstate(all="ignore"):
        return np.isfinite(states @ np.ones(states.shape[1], states.dtype))


def fill_short_gaps(states: np.ndarray, ticks: np.ndarray, longest: int) -> int:
    """Interpolate in place, and count the values filled."""
    incomplete = np.flatnonzero(~complete_rows(states))
    column, row = np.nonzero(~np.isfinite(states[incomplete]).T)
    row = incomplete[row]
    opens = (np.diff(row, prepend=-2) != 1) | (np.diff(column, prepend=-1) != 0)
    gap = np.cumsum(opens) - 1
    before, after = row[opens][gap] - 1, row[np.roll(opens, -1)][gap] + 1
    span = ticks.take(after, mode="clip") - ticks[before]
    short = (before >= 0) & (after < len(states)) & (span <= longest + 1)
    row, column, before, after, span = (index[short] for index in (row, column, before, after, span))
    share = (ticks[row] - ticks[before]) / span
    states[row, column] = (1 - share) * states[before, column] + share * states[after, column]
    return len(row)


def patchy_cells(missing: np.ndarray, snapshots: int) -> np.ndarray:
    """The cells of a field that cost less to give up than the snapshots they spoil.

    `missing` has a row for each incomplete snapshot. They are rescued in turn, the most complete first, for as
    long as that makes the number of values kept largest.
    """
    lost = np.logical_or.accumulate(missing[np.argsort(missing.sum(axis=1))])
    rows = snapshots - len(missing) + np.arange(len(missing) + 1)
    best = np.argmax(rows * np.r_[1, 1 - lost.mean(axis=1)])
    return lost[best - 1] if best else np.zeros(missing.shape[1], bool)


def stretches(complete: np.ndarray, ticks: np.ndarray) -> tuple[np.ndarray | slice, np.ndarray]:
    """The rows in unbroken stretches of at least two complete ones, and the lengths of those stretches."""
    if len(ticks) > 1 and ticks[-1] - ticks[0] == len(ticks) - 1 and complete.all():
        return slice(None), np.array([len(ticks)])
    linked = complete[:-1] & complete[1:] & (np.diff(ticks) == 1)
    follows, leads = np.r_[False, linked], np.r_[linked, False]
    lengths = np.flatnonzero(follows & ~leads) - np.flatnonzero(leads & ~follows) + 1
    return slice(None) if lengths.sum() == len(complete) else np.flatnonzero(follows | leads), lengths
