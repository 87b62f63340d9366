"""Each cell's mean and straight line through each phase of the season, as known at each start."""

from typing import NamedTuple

import numpy as np

from koopscope.forecasting.past import Past


class Lines(NamedTuple):
    """Arrays over (start, phase, cell)."""

    mean: np.ndarray
    slope: np.ndarray
    centre: np.ndarray  # the tick at which the line passes through the mean
    deviation: np.ndarray  # the root mean square about the line

    def pick(self, part: np.ndarray, ticks: np.ndarray) -> np.ndarray:
        """One of the arrays at (start, lead) ticks."""
        return part[np.arange(len(part))[:, None], ticks % part.shape[1]]

    def at(self, ticks: np.ndarray) -> np.ndarray:
        elapsed = (ticks[..., None] - self.pick(self.centre, ticks)).astype(self.mean.dtype)
        return self.pick(self.mean, ticks) + self.pick(self.slope, ticks) * elapsed


def fit_lines(past: Past, values: np.ndarray, starts: np.ndarray) -> Lines:
    """Least squares from running sums, so that many starts cost little more than one."""
    shape = (len(starts), past.period, values.shape[1])
    lines = Lines(*(np.zeros(size, values.dtype) for size in (shape, shape, (*shape[:2], 1), shape)))
    for phase in range(past.period):
        rows = np.flatnonzero(past.phases[: starts[-1] + 1] == phase)
        if len(rows) == 0 or rows[0] > starts[0]:
            rows = np.r_[0, rows]  # a phase that gaps have hidden so far borrows the first snapshot
        counts = np.searchsorted(rows, starts, "right")
        ticks = past.ticks[rows].astype(float)
        centre, square = (np.cumsum(ticks**power)[counts - 1, None] / counts[:, None] for power in (1, 2))
        origin, changes, ones = values[rows[0]], values[rows], np.ones(len(rows))
        changes -= origin
        mean = _running_means(ones, changes, counts)
        covariance = _running_means(ticks, changes, counts) - centre * mean
        slope = covariance / (square - centre**2).clip(min=0.1)
        variance = _running_means(ones, np.square(changes, out=changes), counts) - mean**2 - slope * covariance
        for part, value in zip(lines, (origin + mean, slope, centre, np.sqrt(variance.clip(min=0))), strict=True):
            part[:, phase] = value
    return lines


def _running_means(weights: np.ndarray, values: np.ndarray, counts: np.ndarray) -> np.ndarray:
    weights, shared = weights.astype(values.dtype), counts[0]
    later = np.cumsum(weights[shared:, None] * values[shared:], axis=0)
    sums = weights[:shared] @ values[:shared] + np.vstack([np.zeros_like(values[:1]), later])[counts - shared]
    return sums / counts[:, None].astype(values.dtype)
