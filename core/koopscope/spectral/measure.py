"""The spectral measure μ of an observable g: ⟨Kˡg, g⟩ = ∫ exp(iℓθ) dμ(θ)."""

from dataclasses import dataclass

import numpy as np
import scipy.fft
import xarray as xr

from koopscope.errors import DataError, is_number
from koopscope.lazy import lazy
from koopscope.spectral.kernels import HIGHEST_ORDER, REACH, attenuation

DEFAULT_WIDTHS = 10  # the default smoothing, in units of the finest
FEWEST_POINTS = 2_048


@dataclass(frozen=True, eq=False)
class Measure:
    """`weights` sum to 1, and sit at equally spaced angles in the order of a discrete Fourier transform."""

    weights: np.ndarray
    finest: float  # the narrowest smoothing that the data supports, in radians per step
    slowest: float = 0.0  # slower turns cannot be told from a trend
    dt: float = 1.0
    time_unit: str = "step"
    is_real: bool = True

    @lazy
    def angles(self) -> np.ndarray:
        return 2 * np.pi * scipy.fft.fftfreq(len(self.weights))

    @lazy
    def moments(self) -> np.ndarray:
        """The autocorrelation ⟨Kˡg, g⟩, for ℓ = 0, 1, …"""
        return moments_of(self.weights)

    def frequency(self, angle: np.ndarray | float) -> np.ndarray:
        """Cycles per time unit, of a turn in radians per step."""
        return np.asarray(angle) / (2 * np.pi * self.dt)

    def within(self, band: tuple[float, float], angles: np.ndarray) -> np.ndarray:
        """Which angles lie in a band of frequencies. For real data a frequency stands for both its signs."""
        frequency = self.frequency(np.abs(angles) if self.is_real else angles)
        return (band[0] < frequency) & (frequency < band[1])

    def bandwidth(self, share: float) -> float:
        """The angle below which this share of the oscillating variance lies."""
        order = np.argsort(np.abs(self.angles), kind="stable")
        speeds = np.abs(self.angles[order])
        mass = np.cumsum(self.weights[order] * (speeds > self.slowest))
        return float(max(speeds[np.searchsorted(mass, share * mass[-1])], self.slowest, self.finest))

    def extent(self, smoothing: float) -> float:
        """A frequency below which there is nearly everything to see."""
        return float(self.frequency(1.25 * self.bandwidth(0.9995) + 5 * smoothing))

    def smoothed(self, smoothing: float | None = None, order: int = 2) -> xr.DataArray:
        """μ convolved with a kernel of width ε = `smoothing`, in radians per step: one Fourier transform.

        It is a density per unit of frequency, and integrates to 1. Real data is folded onto positive frequencies.
        Where μ has a smooth density the error is O(ε^order); an eigenvalue is a peak that grows as 1/ε.
        """
        smoothing = DEFAULT_WIDTHS * self.finest if smoothing is None else smoothing
        if not (is_number(smoothing) and 0 < float(smoothing) < np.inf):
            raise DataError(f"The smoothing is a positive width in radians per step, such as 0.01, not {smoothing!r}.")
        if order not in range(1, HIGHEST_ORDER + 1):
            raise DataError(f"The kernel's order is a whole number from 1 to {HIGHEST_ORDER}, not {order!r}.")
        moments = self.moments[: int(min(REACH / smoothing, len(self.weights))) + 1]
        damped = moments * attenuation(smoothing * np.arange(len(moments)), int(order))
        half = scipy.fft.next_fast_len(max(len(moments), FEWEST_POINTS))
        density = scipy.fft.hfft(damped, 2 * half) * self.dt
        steps = np.arange(0 if self.is_real else -half, half + 1)
        return xr.DataArray(
            density[steps] * (1 + self.is_real),
            {"frequency": self.frequency(np.pi * steps / half)},
            name="density",
            attrs={"smoothing": smoothing, "order": order, "dt": self.dt, "time_unit": self.time_unit},
        )


def moments_of(weights: np.ndarray) -> np.ndarray:
    return scipy.fft.rfft(weights)[: len(weights) // 2].conj()
