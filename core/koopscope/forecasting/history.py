"""What each column's own past says at each row: its trend, its anomaly, and how large anomalies usually are.

Every quantity at a row comes from the rows up to it, so it is the same at every later start.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

VARIABILITY_HALF_LIFE = 12  # cycles
SLOPE_DOUBT = 2  # a slope is halved where its square is this many times its sampling variance
SHORT_RECORD = 300  # and where the cycles' sum of squares about their middle is this, at about 15 cycles


class History(NamedTuple):
    """Arrays over (row, column). Means, slopes and variability are over the cycles, at the row's own phase."""

    value: np.ndarray
    mean: np.ndarray
    level: np.ndarray  # of the trend
    slope: np.ndarray  # per cycle
    anomaly: np.ndarray  # from the trend as it stood a cycle earlier
    variability: np.ndarray
    standard: np.ndarray  # the anomaly over its variability
    lasting: np.ndarray  # the mean of that over the past cycle

    def map(self, function: Callable[[np.ndarray], np.ndarray]) -> "History":
        return History(*map(function, self))


def history_of(values: np.ndarray, period: int, bounds: tuple[float, float], least_variability: float) -> History:
    cube = np.pad(values, ((0, -len(values) % period), (0, 0))).reshape(-1, period, values.shape[1])
    cycles = np.arange(len(cube), dtype=values.dtype)
    age, count = cycles[:, None] - cycles, cycles + 1  # of each cycle, seen from each other
    middle, scatter = cycles / 2, cycles * (cycles + 1) * (cycles + 2) / 12
    evenly = (age >= 0) / count[:, None]
    mean = _across_cycles(evenly, cube)
    slope = _across_cycles((age >= 0) * (middle[:, None] - age) / scatter.clip(min=1)[:, None], cube)

    # Each slope is shrunk by how far the slopes of the column's past cycle stand out from their own noise.
    signal = slope**2
    noise = _across_cycles(evenly, cube**2) - mean**2 - signal * (scatter / count)[:, None, None]
    noise *= (SLOPE_DOUBT * count / (count - 2).clip(min=0.01) / scatter.clip(min=1))[:, None, None]
    signal, noise = _past_cycle(signal), _past_cycle(np.abs(noise))
    slope *= signal / (signal + noise + 1e-20) * (scatter / (scatter + SHORT_RECORD))[:, None, None]
    level = mean + slope * middle[:, None, None]

    anomaly = np.zeros_like(cube)
    anomaly[1:] = cube[1:] - (level[:-1] + slope[:-1]).clip(*bounds)
    recently = (age >= 0) * 0.5 ** (age.clip(min=0) / VARIABILITY_HALF_LIFE)
    variability = np.sqrt(_across_cycles(recently / recently.sum(axis=1, keepdims=True), anomaly**2))
    standard = anomaly / (variability + least_variability)
    history = History(cube, mean, level, slope, anomaly, variability, standard, _past_cycle(standard))
    return history.map(lambda part: part.reshape(-1, values.shape[1]))


def _across_cycles(weights: np.ndarray, cube: np.ndarray) -> np.ndarray:
    return (weights @ cube.reshape(len(cube), -1)).reshape(cube.shape)


def _past_cycle(cube: np.ndarray) -> np.ndarray:
    period = cube.shape[1]
    so_far = np.tri(period, dtype=cube.dtype)
    means = so_far / period @ cube
    means[1:] += (1 - so_far) / period @ cube[:-1]
    return means
