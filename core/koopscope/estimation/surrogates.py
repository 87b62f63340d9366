"""Noise that looks like a record: the same smoothed power spectrum, and no coherent oscillation."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import scipy.fft
from scipy.ndimage import median_filter

from koopscope.data import Snapshots
from koopscope.data.geometry import Geometry
from koopscope.errors import DataError

NARROWEST_MEDIAN = 15  # bins: the taper spreads a line over about five, and they must stay a minority
SMOOTHING_WINDOW = 400  # a dictionary with fewer delays is still tested against this much spectral detail


def surrogate_source(data: Snapshots, window: int) -> Callable[[int], Snapshots]:
    """A function from a seed to a Gaussian surrogate of `data`, with trajectories of the same lengths."""
    geometry, lengths = data.geometry, np.diff(data.breaks)
    coordinates = geometry.coordinates()
    if np.all(coordinates == coordinates[0]):
        raise DataError("The record begins with a long stretch that never changes. Leave that stretch out.")
    groups = []
    for length in np.unique(lengths):
        rows = np.arange(length)[:, None] + data.breaks[:-1][lengths == length]
        groups.append((rows, _Spectrum(coordinates[rows], window)))

    def draw(seed: int) -> Snapshots:
        rng = np.random.default_rng(seed)
        noise = np.empty_like(coordinates)
        for rows, spectrum in groups:
            noise[rows] = spectrum.draw(rng)
        noise *= np.linalg.norm(coordinates) / np.linalg.norm(noise)
        if geometry.is_wide:
            return replace(data, geometry=Geometry(noise, np.ones(noise.shape[1])))
        states = geometry.mean + noise / np.where(geometry.scale > 0, geometry.scale, np.inf)
        return replace(data, geometry=Geometry(states, geometry.scale))

    return draw


class _Spectrum:
    """The smoothed cross-spectra of (time, trajectory, variable) series.

    Total power is the running median of the tapered periodogram, which a line does not move. How the
    variables share that power is averaged over bands of the same width. Neither depends on the basis of the
    variables, which matters for a field: the principal components of red noise are themselves sinusoids.
    """

    def __init__(self, series: np.ndarray, window: int) -> None:
        self.length, self.real = len(series), not np.iscomplexobj(series)
        taper = np.sin(np.pi * (np.arange(self.length) + 0.5) / self.length) ** 4
        tapered = (series - series.mean(axis=0)) * taper[:, None, None]
        waves = (scipy.fft.rfft if self.real else scipy.fft.fft)(tapered, axis=0).transpose(1, 0, 2)
        bins = waves.shape[1]
        detail = max(window, min(SMOOTHING_WINDOW, self.length // 12))
        self.band = min(max(4 * self.length // detail, NARROWEST_MEDIAN), bins) | 1
        power = (np.abs(waves) ** 2).sum(axis=2)
        self.amplitude = np.sqrt([self._smooth(row) for row in power])
        shapes = waves / np.sqrt(np.where(power > 0, power, np.inf))[..., None]
        shapes = np.pad(shapes, ((0, 0), (0, -bins % self.band), (0, 0)), "symmetric")
        bands = shapes.reshape(len(shapes), -1, self.band, shapes.shape[2])
        self.mixing = np.asarray(np.linalg.qr(bands, "r"))

    def _smooth(self, power: np.ndarray) -> np.ndarray:
        return median_filter(power, self.band, mode="mirror" if self.real else "wrap")

    def draw(self, rng: np.random.Generator) -> np.ndarray:
        trajectories, bands, factors, variables = self.mixing.shape
        white = rng.standard_normal((trajectories, bands, self.band, 2 * factors)).view(complex)
        waves = (white @ self.mixing).reshape(trajectories, -1, variables)[:, : self.amplitude.shape[1]]
        waves = (waves * self.amplitude[..., None]).transpose(1, 0, 2)
        return (scipy.fft.irfft if self.real else scipy.fft.ifft)(waves, self.length, axis=0)
