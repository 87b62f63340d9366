"""An observable along long trajectories, where the Koopman operator is a shift and needs no matrix."""

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view

from koopscope.data import Snapshots
from koopscope.errors import DataError
from koopscope.lazy import lazy
from koopscope.progress import checkpoint
from koopscope.results.eigenpairs import FEWEST_CYCLES
from koopscope.spectral.channels import FEW_CHANNELS, MOST_VALUES, channels_at
from koopscope.spectral.measure import Measure, moments_of

SHORTEST = 32
MOST_ROWS = 300_000
TRANSFORMED_AT_ONCE = 2**15  # values
TAPERED = 0.15  # of the record, at each end


class Series:
    """`values` is (time, trajectory, channel): trajectories cut to one length, the one that keeps the most lags."""

    def __init__(self, data: Snapshots, variable: str | None) -> None:
        self.data, self.variable = data, variable
        most = min(MOST_ROWS, MOST_VALUES // (1 if variable else min(data.variables, FEW_CHANNELS)))
        lengths = np.diff(data.breaks).clip(max=most)
        ranked = np.sort(lengths)[::-1]
        self.length = int(ranked[np.argmax(np.arange(1, len(ranked) + 1) * ranked**2.0 * (ranked >= SHORTEST))])
        if self.length < SHORTEST:
            raise DataError(f"A spectrum needs {SHORTEST} snapshots in a row, not {self.length}. Give a longer series.")
        self.rows = np.arange(self.length)[:, None] + data.breaks[:-1][lengths >= self.length][: most // self.length]
        values, observed = channels_at(data, variable, self.rows.ravel())
        self.values = values.reshape(*self.rows.shape, -1)
        runs = f"{self.rows.shape[1]:,} runs of " * (self.rows.shape[1] > 1)
        whole = f" (of {len(data.states):,})" * (self.rows.size < len(data.states))
        self.description = f"{runs}{self.length:,} snapshots{whole} of {observed}"

    @property
    def columns(self) -> np.ndarray:
        return self.values.reshape(self.length, -1)

    @property
    def cells(self) -> int:
        """How many frequencies round the circle the data tells apart."""
        return self.length

    @property
    def longest_lag(self) -> int:
        return self.length // 2

    @lazy
    def measure(self) -> Measure:
        """The periodogram, tapered at the ends and padded so that its moments are the autocorrelations."""
        power = periodogram(
            np.multiply(self.columns.T, self._taper, order="C"), 2 * scipy.fft.next_fast_len(self.length, True)
        )
        slowest, data = 2 * np.pi * FEWEST_CYCLES / self.length, self.data
        return Measure(
            power / power.sum(), 1 / self.length, slowest, data.dt, data.time_unit, np.isrealobj(self.values)
        )

    @lazy
    def stride(self) -> int:
        """Steps between delays: a quarter of the shortest period that matters."""
        return int(np.clip(np.pi / 2 / self.measure.bandwidth(0.99), 1, max(self.length // 200, 1)))

    @lazy
    def lag(self) -> int:
        """A quarter of the typical period: the delay that opens the attractor widest."""
        return int(np.clip(round(np.pi / 2 / self.measure.bandwidth(0.5)), 1, max(self.length // 100, 3)))

    def retained(self, count: int) -> np.ndarray:
        """The share of each of the first `count` autocorrelations that the taper leaves in `measure`."""
        power = periodogram(self._taper[None], 2 * scipy.fft.next_fast_len(self.length, True))
        return moments_of(power / power.sum())[:count].real

    @lazy
    def _taper(self) -> np.ndarray:
        rise = np.sin(np.pi / 2 * np.arange(0.5, TAPERED * self.length) / (TAPERED * self.length)) ** 2
        return np.concatenate([rise, np.ones(self.length - 2 * len(rise)), rise[::-1]])

    def overlaps(self, count: int, stride: int, band: tuple[float, float] | None) -> np.ndarray:
        """⟨Kˡg, K^(j·stride) g⟩ / ‖g‖² for j < `count` and every lag ℓ, averaged over the record's first half."""
        series, window = self.columns.T, self.length - self.longest_lag
        norm, real = np.vdot(series[:, :window], series[:, :window]).real, np.isrealobj(series)
        if band is not None:
            passed = self.measure.within(band, 2 * np.pi * scipy.fft.fftfreq(self.length))
            series = scipy.fft.ifft(scipy.fft.fft(series) * passed)
        series = np.ascontiguousarray(series.real if real else series)
        forward, inverse = (scipy.fft.rfft, scipy.fft.irfft) if real else (scipy.fft.fft, scipy.fft.ifft)
        size = scipy.fft.next_fast_len(self.length, real)
        whole = forward(series, size)
        shifted = sliding_window_view(series, window, axis=1)[:, ::stride][:, :count]
        overlaps, together = [], max(TRANSFORMED_AT_ONCE // series.size, 1)
        for first in range(0, count, together):
            checkpoint()
            products = (whole[:, None] * forward(shifted[:, first : first + together], size).conj()).sum(axis=0)
            overlaps.append(inverse(products, size)[:, : self.longest_lag + 1])
        return np.concatenate(overlaps) / max(norm, 1e-300)


def periodogram(signals: np.ndarray, size: int) -> np.ndarray:
    """Power at an even number `size` of angles round the circle, summed over the rows."""
    real = np.isrealobj(signals)
    transforms = (scipy.fft.rfft if real else scipy.fft.fft)(signals, size)
    parts = transforms.view(transforms.real.dtype)
    squares = np.einsum("ij,ij->j", parts, parts)
    power = squares[::2] + squares[1::2]
    return np.concatenate([power, power[-2:0:-1]]) if real else power
