"""Seeded signals with known answers, shared by the tests and the benchmarks."""

import numpy as np
import pandas as pd
import xarray as xr
from scipy.signal import butter, lfilter, sosfilt

TONES = (0.31, 1.27)  # radians a step
SEASON = np.exp(1j * np.pi / 6)


def noise(colour, seed, length=5_000, shape=()):
    white = np.random.default_rng(seed).standard_normal((length + 500, *shape))
    if colour == "red":
        return lfilter([1], [1, -0.95], white, axis=0)[-length:]
    if colour == "low-passed":
        return sosfilt(butter(4, 0.1, output="sos"), white, axis=0)[-length:]
    return white[-length:]


def two_tones(seed, length=5_000, level=0.5):
    time = np.arange(length)
    return np.sin(TONES[0] * time) + 0.6 * np.sin(TONES[1] * time) + level * noise("white", seed, length)


def monthly(values):
    time = pd.date_range("1979", periods=len(values), freq="MS")
    return xr.DataArray(values, {"time": time}, ("time", "y", "x"))


def planted_field(level, decay=0.995, months=456, seed=0):
    """A mean, a seasonal cycle and a decaying seasonal mode, in noise; and the three true maps."""
    rng = np.random.default_rng(seed)
    mean = rng.random((30, 40))
    seasonal, twin = rng.standard_normal((2, 30, 40, 2)).view(complex)[..., 0] * [[[1]], [[0.5]]]
    time = np.arange(months)[:, None, None]
    values = mean + 2 * (seasonal * SEASON**time + twin * (decay * SEASON) ** time).real
    return monthly(values + level * rng.standard_normal(values.shape)), (mean, seasonal, twin)


MARKED_UP = ("<b>x</b>", "=1+1")


def write_tides(path):
    """Hourly rows with a period of 12.42 hours, in two columns whose names are markup and a formula."""
    hours = np.arange(500)
    turn, noise = 2 * np.pi * hours / 12.42, 0.03 * np.random.default_rng(0).standard_normal((2, len(hours)))
    columns = dict(zip(MARKED_UP, np.array([np.sin(turn), 3 * np.cos(turn)]) + noise, strict=True))
    pd.DataFrame({"time": pd.date_range("2020-01-01", periods=len(hours), freq="h")} | columns).to_csv(
        path, index=False
    )
    return path
