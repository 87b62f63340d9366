"""The analysis and the RAGE curves beside the obvious ways, a new smoothing, and how often noise shows a line."""

import sys
import timeit
from pathlib import Path

import numpy as np
from scipy.ndimage import median_filter
from scipy.signal import find_peaks, periodogram

import koopscope as ks

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from signals import noise, two_tones

DELAYS, STRIDE = (1, 10, 20), 10


def direct(g):
    """One product for each lag, with a single QR factorisation shared by every lag and every n."""
    g, half = g - g.mean(), len(g) // 2
    basis = np.linalg.qr(np.stack([g[STRIDE * j : STRIDE * j + half] for j in range(DELAYS[-1])], axis=1))[0].T.copy()
    terms = np.cumsum([(basis @ g[lag : lag + half]) ** 2 for lag in range(half + 1)], axis=1)
    return terms.mean(axis=0)[np.subtract(DELAYS, 1)] / (g[:half] @ g[:half])


def lines_by_scipy(values):
    """The lines of (time, variable) values, and their share: one search, with no check that they are steady."""
    values = values - values.mean(axis=0)
    frequencies, power = periodogram(values.T, window="hann", nfft=4 * len(values))
    power = power.sum(axis=0)
    peaks, _ = find_peaks(power, 100 * np.repeat(median_filter(power[::4], 31), 4)[: len(power)], distance=40)
    turns = 2 * np.pi * np.outer(np.arange(len(values)), frequencies[peaks])
    waves = np.c_[np.cos(turns), np.sin(turns)]
    return frequencies[peaks], np.sum((waves @ np.linalg.lstsq(waves, values)[0]) ** 2) / np.sum(values**2)


def best(function, repeats=5):
    return min(timeit.repeat(function, number=1, repeat=repeats))


def compare(length):
    values = two_tones(0, length) + 0.3 * noise("red", 1, length)
    data = ks.Snapshots.from_series(values)
    assert np.allclose(ks.spectral.rage(data, DELAYS, stride=STRIDE)[:, -1], direct(values), atol=1e-8)
    ours, theirs = best(lambda: ks.spectral.rage(data, DELAYS, stride=STRIDE)), best(lambda: direct(values), 2)
    measure, whole = ks.spectral.analyse(data).measure, best(lambda: ks.spectral.analyse(data))
    print(
        f"{length:,} snapshots: RAGE {1e3 * ours:.1f} ms, {theirs / ours:.0f}× faster than the direct sum; "
        f"analysis {1e3 * whole:.1f} ms, {best(lambda: lines_by_scipy(values[:, None])) / whole:.1f}× SciPy's lines; "
        f"a new smoothing {1e3 * best(measure.smoothed):.1f} ms"
    )


def false_alarms(length):
    draws = [noise(colour, seed, length) for colour in ("white", "red", "low-passed") for seed in range(100)]
    found = [ks.spectral.analyse(ks.Snapshots.from_series(values)) for values in draws]
    lines = sum(each.lines.sizes["line"] > 0 for each in found)
    yes = sum(bool(ks.spectral.has_eigenvalues(each.signal)["answer"]) for each in found)
    print(f"Of {len(found)} noises of length {length:,}, {lines} show a line, and Algorithm 7 says yes to {yes}")


if __name__ == "__main__":
    for length in (5_000, 20_000, 50_000):
        compare(length)
    for length in (200, 500, 5_000):
        false_alarms(length)
