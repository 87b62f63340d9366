"""Is there an eigenvalue other than 1? Supplementary Algorithm 7 of Colbrook, Mezić and Stepanenko.

It takes the largest RAGE average a(L) among unit observables gₖ, and answers by which of [0, 1/4] and [1/2, ∞) it
visited last. Here gₖ is the part of the signal in the kth band of frequencies. Bands are orthogonal and invariant,
so with P the projection onto them all, ‖P Kˡ gₖ‖ is gₖ's own autocorrelation.
"""

import numpy as np
import xarray as xr

from koopscope.data import Snapshots
from koopscope.errors import require_number
from koopscope.progress import checkpoint
from koopscope.spectral.measure import moments_of
from koopscope.spectral.pure_point import running_means
from koopscope.spectral.sources import Signal, observe

NO, YES = 0.25, 0.5
MOST_BANDS = 200
CELLS_PER_BAND = 64  # in a narrower band, noise too would look like a line
FAINTEST = 1e-4  # share of the variance


def has_eigenvalues(data: Snapshots | Signal, bands: int | None = None) -> xr.Dataset:
    """`answer` at the longest lag, with the `level` a(L) and the `running_answer` at every lag.

    The answer is right in the limit of long lags and then of many `bands`, and never certain before. Where the
    level ends between the two thresholds, `settled` is False and the answer is only the last one reached.
    """
    signal = observe(data)
    measure, speeds = signal.measure, np.abs(signal.measure.angles)
    if bands is None:
        bands = int(np.clip(signal.cells // (2 * CELLS_PER_BAND), 1, MOST_BANDS))
    require_number("The number of bands", bands, 1, 1_000, whole=True)
    # Negative angles count down from −1. For real data they mirror the rest, apart from the angle π itself.
    band = np.copysign(np.ceil(speeds / np.pi * bands), measure.angles).astype(int) + bands
    # Near 1 nothing counts, but what lies there stays in gₖ, lest the cut carve a line out of a steep slope.
    weights, counted = measure.weights, speeds > measure.slowest
    if measure.is_real:
        band[speeds >= np.pi] = 2 * bands
        weights = weights * (band > bands)
    masses, turning = np.bincount(band, weights), np.bincount(band, weights * counted)
    count = signal.longest_lag // 2 + 1
    retained, (lags, level) = signal.retained(count), running_means(np.zeros(count))
    for chosen in np.flatnonzero(turning > FAINTEST):
        checkpoint()
        correlation = moments_of(weights * counted * (band == chosen))[:count] / retained
        level = np.maximum(level, running_means(np.abs(correlation) ** 2)[1] / (masses * turning)[chosen])
    decisive = (level <= NO) | (level >= YES)
    last = np.maximum.accumulate(np.where(decisive, np.arange(len(lags)), -1))
    answers = (last < 0) | (level[last] >= YES)
    return xr.Dataset(
        {
            "answer": answers[-1],
            "settled": decisive[-1],
            "level": ("lag", level.clip(max=1)),
            "running_answer": ("lag", answers),
        },
        {"lag": lags},
        {"bands": bands, "dt": measure.dt, "time_unit": measure.time_unit},
    )
