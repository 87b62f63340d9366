"""Delay windows: the one embedding that dictionaries, diffusion maps and forecasts share."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from koopscope.estimation.features import Features


def windows(channels: Features, rows: np.ndarray, delays: int) -> np.ndarray:
    """For each row, the channels there and at the `delays` − 1 rows before, newest first."""
    newest, oldest = rows.max(), rows.min() - delays + 1
    if newest - oldest >= len(rows) * delays:
        return channels((rows[:, None] - np.arange(delays)).ravel()).reshape(len(rows), -1)
    backward = channels(np.arange(newest, oldest - 1, -1))
    width = backward.shape[1]
    return sliding_window_view(backward.ravel(), delays * width)[::width][newest - rows]
