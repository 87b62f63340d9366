"""Long curves, cut down to what a screen can show."""

import numpy as np

MOST_POINTS = 2_400


def extremes(values: np.ndarray) -> np.ndarray:
    """The places of the lowest and highest point of each short stretch, so that no peak is lost, and no long gap."""
    width = -(-2 * len(values) // MOST_POINTS)
    stretches = np.pad(values, (0, -len(values) % width), "edge").reshape(-1, width)
    lowest, highest = np.fmin(stretches, np.inf).argmin(axis=1), np.fmax(stretches, -np.inf).argmax(axis=1)
    return np.unique(width * np.arange(len(stretches)) + [lowest, highest])
