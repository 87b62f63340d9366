"""Moments of a delay dictionary, without forming the delay matrix.

Let C[i, j] = Σₜ conj(u[t + 1 − i]) u[t + 1 − j] over a run of pairs. One step down a diagonal shifts the run
by a row, which adds the run's first window and removes the one after its last. So C follows from its first
row, a correlation, in O(M log M + N²) instead of O(M N²).
"""

import numpy as np
import scipy.fft

from koopscope.data.geometry import Geometry
from koopscope.estimation.features import Features
from koopscope.estimation.moments import Moments
from koopscope.estimation.pairs import Pairs
from koopscope.progress import checkpoint

BATCH = 2**13
SPECTRA = 2**9  # cross-spectra with the state's coordinates that are held at once


def delay_moments(channels: Features, windows: Features, delays: int, geometry: Geometry, pairs: Pairs) -> Moments:
    """For unweighted pairs, whose windows hold `channels` at lags 0 to `delays` − 1."""
    sample = channels(next(pairs.batches(1)).starts)
    width, size, dtype = sample.shape[1], sample.shape[1] * delays, sample.dtype
    extended = np.zeros((size + width, size + width), dtype)
    lagged = np.zeros((size, geometry.dimension), dtype)
    newest = np.zeros(width, dtype)
    state_sum, state_squares = np.zeros(geometry.dimension, dtype), 0.0
    heads, tails, together = [], [], max(SPECTRA // width, 1)
    for batch in pairs.batches(BATCH):
        checkpoint()
        rows = np.arange(1 - delays, batch.steps + 1)[:, None] + batch.starts
        series = channels(rows.ravel()).reshape(*rows.shape, width)
        states = geometry.coordinates(rows[delays - 1 : -1].ravel()).reshape(batch.steps, len(batch.starts), -1)
        extended[:, :width] += _correlate(series, series[delays:])
        for first in range(0, geometry.dimension, together):
            lagged[:, first : first + together] += _correlate(series[:-1], states[..., first : first + together])
        newest += series[delays:].sum(axis=(0, 1))
        state_sum += states.sum(axis=(0, 1))
        state_squares += np.vdot(states, states).real
        heads.append(batch.starts)
        tails.append(batch.starts + batch.steps)

    # Where one batch continues another, the tail and the head cancel.
    opens, closes = np.concatenate(heads), np.concatenate(tails)
    head, tail = windows(np.setdiff1d(opens, closes)), windows(np.setdiff1d(closes, opens))
    shift = (head.sum(axis=0) - tail.sum(axis=0)).reshape(delays, width)
    sums = np.cumsum([newest, *shift], axis=0).ravel()
    extended[:width] = extended[:, :width].conj().T
    extended[width:, width:] = head.conj().T @ head - tail.conj().T @ tail
    for row in range(width, size + width, width):
        extended[row : row + width, width:] += extended[row - width : row, :-width]
    x, y = slice(width, None), slice(size)
    return Moments(
        pairs.count, sums[x], sums[y], extended[x, x], extended[x, y], extended[y, y], lagged, state_sum, state_squares
    )


def _correlate(series: np.ndarray, latest: np.ndarray) -> np.ndarray:
    """Σ conj(series at lag k) ⊗ latest, over time and runs, stacked for k = 0, 1, …; both end together."""
    real = not np.iscomplexobj(series)
    forward, inverse = (scipy.fft.rfft, scipy.fft.irfft) if real else (scipy.fft.fft, scipy.fft.ifft)
    length = scipy.fft.next_fast_len(len(series), real)
    early, late = forward(series, length, axis=0), forward(latest, length, axis=0)
    products = inverse(early.transpose(0, 2, 1) @ late.conj(), length, axis=0).conj()
    return products[len(series) - len(latest) :: -1].reshape(-1, latest.shape[2])
