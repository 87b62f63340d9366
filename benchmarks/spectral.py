"""The RAGE curves beside the direct sum over lags, the cost of a new smoothing, and how often noise shows a line."""

import sys
import timeit
from pathlib import Path

import numpy as np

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


def best(function, repeats=5):
    return min(timeit.repeat(function, number=1, repeat=repeats))


def compare(length):
    values = two_tones(0, length) + 0.3 * noise("red", 1, length)
    data = ks.Snapshots.from_series(values)
    assert np.allclose(ks.spectral.rage(data, DELAYS, stride=STRIDE)[:, -1], direct(values), atol=1e-8)
    ours, theirs = best(lambda: ks.spectral.rage(data, DELAYS, stride=STRIDE)), best(lambda: direct(values), 2)
    measure, whole = ks.spectral.analyse(data).measure, best(lambda: ks.spectral.analyse(data), 2)
    print(
        f"{length:,} snapshots: RAGE {1e3 * ours:.1f} ms, {theirs / ours:.0f}× faster than the direct sum; "
        f"analysis {1e3 * whole:.0f} ms; a new smoothing {1e3 * best(measure.smoothed):.1f} ms"
    )


for length in (5_000, 20_000, 50_000):
    compare(length)

for length in (200, 500, 5_000):
    draws = [noise(colour, seed, length) for colour in ("white", "red", "low-passed") for seed in range(100)]
    found = [ks.spectral.analyse(ks.Snapshots.from_series(values)) for values in draws]
    lines = sum(each.lines.sizes["line"] > 0 for each in found)
    yes = sum(bool(ks.spectral.has_eigenvalues(each.signal)["answer"]) for each in found)
    print(f"Of {len(found)} noises of length {length:,}, {lines} show a line, and Algorithm 7 says yes to {yes}")
