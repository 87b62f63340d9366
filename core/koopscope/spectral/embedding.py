"""Delay vectors of a series, for the kernel methods."""

import numpy as np

from koopscope.dictionaries.base import as_real
from koopscope.errors import require_number
from koopscope.spectral.channels import FEW_CHANNELS
from koopscope.spectral.series import Series

MOST_DELAYS = 200


def channels_of(series: Series) -> np.ndarray:
    """The first trajectory's leading channels, as real numbers."""
    return as_real(np.ascontiguousarray(series.values[:, 0, :FEW_CHANNELS]))


def most_delays(series: Series) -> int:
    return min(series.length // (2 * series.stride), MOST_DELAYS)


def embed(series: Series, delays: int, spacing: int, most: int) -> tuple[np.ndarray, np.ndarray]:
    """Up to `most` vectors of delays `series.stride` apart, one every `spacing` steps, and the step each ends at."""
    require_number("The number of delays for this series", delays, 1, most_delays(series), whole=True)
    ends = np.arange((delays - 1) * series.stride, series.length, spacing)[:most]
    return channels_of(series)[ends[:, None] - series.stride * np.arange(delays)].reshape(len(ends), -1), ends
