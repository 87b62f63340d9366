"""A record as it was known at one of its rows, without what gap filling, resampling and `remove` took from later."""

import numpy as np

from koopscope.data import Snapshots
from koopscope.data.gaps import bracketed
from koopscope.data.hindsight import Filled, Removed, Resampled
from koopscope.errors import DataError

MOST_FILLED = 0.05  # a snapshot with more of its values interpolated is no start for a backtest
FEWEST_CYCLES, FEWEST_FITTED = 1.5, 8  # of a season, and steps, from which what was removed can be fitted again
MOST_TRIALS = 8  # that are tested on, where each needs a fit of its own


def waits(data: Snapshots, rows: slice) -> np.ndarray:
    """For each row, the steps until the last sample that went into it had been taken."""
    steps = np.zeros(rows.stop - rows.start, int)
    for trace in data.hindsight:
        if isinstance(trace, Resampled):
            part = trace.within(rows.start, rows.stop)
            steps[part.rows] = part.marks
    return steps


def last_known(data: Snapshots, row: int) -> int:
    """The last row that owes nothing to a sample taken after this one's time."""
    first = data.breaks[np.searchsorted(data.breaks, row, "right") - 1]
    parts = (trace.within(first, row + 1, to=first) for trace in data.hindsight if isinstance(trace, Resampled))
    late = min((part.rows.min(initial=row + 1, where=part.rows + part.marks > row) for part in parts), default=row + 1)
    if late == first:
        raise DataError("This start is resampled from the first samples after a gap. Start a little later.")
    return int(late) - 1


def removals(data: Snapshots) -> list[Removed]:
    return [trace for trace in data.hindsight if isinstance(trace, Removed) and len(trace.rows)]


def can_refit(data: Snapshots, rows: np.ndarray) -> np.ndarray:
    """At which of these ascending rows enough has been seen to fit what was removed. Of trials, the late halves."""
    traces, enough = [trace for trace in removals(data) if trace.rows[0] <= rows[-1]], np.ones(len(rows), bool)
    for age, trace in enumerate(reversed(traces)):
        seen = trace.marks[: np.searchsorted(trace.rows, rows[-1], "right")] - trace.marks[0]
        needed = max(_fewest_steps(trace), seen[-1] / 2 * (len(traces) > 1)) if age < MOST_TRIALS else np.inf
        enough &= ~np.isin(rows, trace.rows[: len(seen)][seen < needed])
    return enough


def refitted(data: Snapshots, rows: slice, known: int, cells: slice = slice(None)) -> np.ndarray:
    """These rows' states, as if their mean, trend or season had been fitted to the rows up to `known`."""
    states = data.states[rows, cells]
    for trace in removals(data):
        count = np.searchsorted(trace.rows, known, "right")
        if not trace.rows[0] <= known <= trace.rows[-1] or trace.marks[count - 1] == trace.end:
            continue
        if trace.marks[count - 1] - trace.marks[0] < _fewest_steps(trace):
            raise DataError(
                f"What was removed from the data has to be fitted again before the start, which takes "
                f"{_fewest_steps(trace) + 1:,.0f} steps. Start later, or read the data without remove."
            )
        # A fit to the leading rows takes the whole record's fit out with it, since both are sums of the same terms.
        fitted = slice(trace.rows[0], known + 1)
        seen = data.states[fitted].copy()
        seen[_filled(data, fitted)[:2]] = np.nan
        part, states = trace.within(rows.start, rows.stop), states.copy()
        states[part.rows] -= trace.fitted(seen[:, cells], part.marks)
    return states


def as_known(data: Snapshots, rows: slice, known: int, first: int) -> tuple[np.ndarray, np.ndarray]:
    """The rows' `refitted` states, and which are real enough to start from.

    Where a gap is still open at the last row, or at a start from the `first` of them on, its last value is held.
    """
    states = refitted(data, rows, known)
    row, column, before, after = _filled(data, rows)
    is_real = np.bincount(row, minlength=len(states)) <= MOST_FILLED * data.variables
    starts_before = np.r_[0, np.cumsum(is_real & (np.arange(len(states)) >= first))]
    is_open = (starts_before[after] > starts_before[before + 1]) | (after == len(states))
    # A line between two values bends with a season that is fitted again, so it is drawn anew.
    stretch = np.searchsorted(data.breaks, rows.start + np.stack([before, after]), "right")
    redone = (before >= 0) & (is_open | ((stretch[0] == stretch[1]) & bool(removals(data))))
    if redone.any():
        share = np.where(is_open, 0, (row - before) / (after - before))
        row, column, before, after, share = (part[redone] for part in (row, column, before, after, share))
        states, after = states.copy(), np.where(share, after, before)
        states[row, column] = (1 - share) * states[before, column] + share * states[after, column]
    return states, is_real


def _fewest_steps(trace: Removed) -> float:
    return max(FEWEST_CYCLES * trace.period, FEWEST_FITTED - 1)


def _filled(data: Snapshots, rows: slice) -> tuple[np.ndarray, ...]:
    """The interpolated values among these rows, as `bracketed` lists them."""
    parts = [trace.within(rows.start, rows.stop) for trace in data.hindsight if isinstance(trace, Filled)]
    gappy = np.unique(np.concatenate([np.empty(0, int), *(part.rows for part in parts)]))
    missing = np.zeros((len(gappy), data.variables), bool)
    for part in parts:
        if len(part.rows):
            missing[np.searchsorted(gappy, part.rows)] |= part.mask()
    return bracketed(gappy, missing)
