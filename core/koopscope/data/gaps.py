"""Missing values: short gaps are filled linearly in time, and long ones split the record."""

from collections.abc import Sequence

import numpy as np

LONGEST_FILLED = 2  # steps


def complete_rows(states: np.ndarray) -> np.ndarray:
    with np.errstate(all="ignore"):
        return np.isfinite(states @ np.ones(states.shape[1], states.dtype))


def filled(states: np.ndarray, ticks: np.ndarray, longest: int) -> tuple[np.ndarray, int]:
    """The states with their short gaps interpolated, and the number of values filled."""
    states = np.require(states, requirements="O")  # never write into what was given
    incomplete = np.flatnonzero(~complete_rows(states))
    row, column, before, after = bracketed(incomplete, ~np.isfinite(states[incomplete]))
    span = ticks.take(after, mode="clip") - ticks[before]
    short = (before >= 0) & (after < len(states)) & (span <= longest + 1)
    row, column, before, after, span = (index[short] for index in (row, column, before, after, span))
    share = (ticks[row] - ticks[before]) / span
    states[row, column] = (1 - share) * states[before, column] + share * states[after, column]
    return states, len(row)


def bracketed(rows: np.ndarray, missing: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """For each value that is `missing` in these rows: its row, its column, and the rows on either side of its gap."""
    column, row = np.nonzero(missing.T)
    row = rows[row]
    opens = (np.diff(row, prepend=-2) != 1) | (np.diff(column, prepend=-1) != 0)
    gap = np.cumsum(opens) - 1
    return row, column, row[opens][gap] - 1, row[np.roll(opens, -1)][gap] + 1


def patchy_cells(flats: Sequence[np.ndarray]) -> np.ndarray:
    """The cells of a field that cost less to give up than the snapshots they spoil."""
    missing = np.concatenate([~np.isfinite(flat[~complete_rows(flat)]) for flat in flats])
    ranks = np.argsort(np.argsort(missing.sum(axis=1)))
    return given_up(first_missing(missing, ranks, len(missing)), len(missing), sum(map(len, flats)))


def first_missing(missing: np.ndarray, ranks: np.ndarray, never: int) -> np.ndarray:
    """For each column, the least rank of a row in which it is missing."""
    return np.min(np.broadcast_to(ranks[:, None], missing.shape), axis=0, initial=never, where=missing)


def given_up(first: np.ndarray, incomplete: int, snapshots: int) -> np.ndarray:
    """Incomplete snapshots are rescued in turn, the most complete first, while that makes the values kept most.

    `first` is the turn at which each cell would be lost.
    """
    lost = np.cumsum(np.bincount(first, minlength=incomplete)[:incomplete]) / len(first)
    return first < np.argmax((snapshots - incomplete + np.arange(incomplete + 1)) * np.r_[1, 1 - lost])


def joined(parts: Sequence[np.ndarray], rows: Sequence[np.ndarray | slice]) -> np.ndarray:
    """The chosen rows of each series, end to end."""
    kept = [part[where] for part, where in zip(parts, rows, strict=True)]
    return kept[0] if len(kept) == 1 else np.concatenate(kept)


def stretches(complete: np.ndarray, ticks: np.ndarray) -> tuple[np.ndarray | slice, np.ndarray]:
    """Which rows lie in unbroken stretches of at least two complete ones, and the lengths of those stretches."""
    if len(ticks) > 1 and ticks[-1] - ticks[0] == len(ticks) - 1 and complete.all():
        return slice(None), np.array([len(ticks)])
    linked = complete[:-1] & complete[1:] & (np.diff(ticks) == 1)
    follows, leads = np.r_[False, linked], np.r_[linked, False]
    lengths = np.flatnonzero(follows & ~leads) - np.flatnonzero(leads & ~follows) + 1
    return slice(None) if lengths.sum() == len(complete) else follows | leads, lengths
