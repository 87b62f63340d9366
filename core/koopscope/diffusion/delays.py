"""Delay vectors, which stand in for the state where only part of it is observed."""

import numpy as np

from koopscope.dictionaries.windows import windows
from koopscope.errors import DataError


def delay_vectors(series: np.ndarray, delays: int) -> np.ndarray:
    """Row i holds snapshots i + delays − 1 down to i, newest first."""
    series = np.asarray(series)
    if not 1 <= delays <= len(series):
        raise DataError(f"Choose from 1 to {len(series):,} delays for this series, not {delays}.")
    table = series.reshape(len(series), -1)
    return windows(table.__getitem__, np.arange(delays - 1, len(table)), delays)
