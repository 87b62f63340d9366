"""EDMD's two errors: exponentially small in the dictionary (Wormell's Theorem 1.2), and M^−1/2 in the data."""

import numpy as np
import xarray as xr

from koopscope.limits.resonance.sampled import Sampled
from koopscope.limits.resonance.waves import leading_first, misses, moments, waves
from koopscope.progress import checkpoint

WAVENUMBERS = np.array([2, 4, 8, 12, 16, 24, 32, 40, 48, 64, 80, 96])
ROUNDING = 1e-16
SAMPLED_WAVENUMBER = 8
COUNTS = 4_000 * 2 ** np.arange(7)  # with fewer, errors as large as the eigenvalues' gaps steepen the slope
REPEATS = 16


def against_size(sampled: Sampled, resonances: np.ndarray) -> xr.Dataset:
    """The error in each resonance with infinite data. The first falls as exp(−`rate`·wavenumber)."""
    g, a = sampled.moments(int(WAVENUMBERS[-1]))
    spectra = [np.linalg.eigvals(np.linalg.solve(g[:size, :size], a[:size, :size])) for size in 2 * WAVENUMBERS + 1]
    error = np.array([misses(resonances, spectrum) for spectrum in spectra])
    fitted = max(np.logical_and.accumulate(error[:, 0] > 10 * error[:, 0].min()).sum(), 2)  # short of any plateau
    rate = -np.polyfit(WAVENUMBERS[:fitted], np.log(error[:fitted, 0].clip(min=ROUNDING)), 1)[0]
    return xr.Dataset({"size_error": (("wavenumber", "target"), error), "rate": rate}, {"wavenumber": WAVENUMBERS})


def against_count(sampled: Sampled, seed: int) -> xr.Dataset:
    """How far independent random states leave EDMD's leading eigenvalue from its value with infinite data.

    `count_error` is a root mean square over disjoint samples, and `slope` that of its logarithm against log M.
    """
    limit = np.linalg.eigvals(np.linalg.solve(*sampled.moments(SAMPLED_WAVENUMBER)))
    leading, quantiles, rng = limit[leading_first(limit)][1:2], sampled.quantiles(), np.random.default_rng(seed)
    blocks = []
    for _ in range(REPEATS * COUNTS[-1] // COUNTS[0]):
        checkpoint()
        x = np.interp(np.sort(rng.random(COUNTS[0])), *quantiles)
        blocks.append(moments(waves(x, SAMPLED_WAVENUMBER), waves(sampled.system(x), SAMPLED_WAVENUMBER)))
    stacked, error = np.array(blocks), []
    for count in COUNTS:
        g, a = stacked.reshape(-1, count // COUNTS[0], *stacked.shape[1:]).sum(axis=1).swapaxes(0, 1)
        error.append(np.sqrt(np.mean(misses(leading, np.linalg.eigvals(np.linalg.solve(g, a))) ** 2)))
    slope = np.polyfit(np.log(COUNTS), np.log(error), 1)[0]
    return xr.Dataset({"count_error": ("count", error), "slope": slope}, {"count": COUNTS})
