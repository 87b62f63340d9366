"""An observable along long trajectories, where the Koopman operator is a shift and needs no matrix."""

import numpy as np
import scipy.fft

from koopscope.data import Snapshots
from koopscope.errors import DataError
from koopscope.lazy import lazy
from koopscope.progress import checkpoint
from koopscope.results.eigenpairs import FEWEST_CYCLES
from koopscope.spectral.channels import FEW_CHANNELS, MOST_VALUES, channels_at
from koopscope.spectral.measure import Measure, moments_of

SHORTEST = 32
MOST_ROWS = 300_000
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
        power = periodogram(self.columns * self._taper, 2 * scipy.fft.next_fast_len(self.length, True))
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
        power = periodogram(self._taper, 2 * self.length)
        return moments_of(power / power.sum())[:count].real

    @lazy
    def _taper(self) -> np.ndarray:
        place = (np.arange(self.length)[:, None] + 0.5) / self.length
        return np.sin(np.pi / 2 * (np.minimum(place, 1 - place) / TAPERED).clip(max=1)) ** 2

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

        def against(start: int) -> np.ndarray:
            checkpoint()
            products = (whole * forward(series[:, start : start + window], size).conj()).sum(axis=0)
            return inverse(products, size)[: self.longest_lag + 1]

        return np.array([against(stride * delay) for delay in range(count)]) / max(norm, 1e-300)


def periodogram(columns: np.ndarray, size: int) -> np.ndarray:
    """Power at an even number `size` of angles round the circle, summed over the columns."""
    real = np.isrealobj(columns)
    power = (np.abs((scipy.fft.rfft if real else scipy.fft.fft)(columns.T, size)) ** 2).sum(axis=0)
    return np.r_[power, power[-2:0:-1]] if real else power
