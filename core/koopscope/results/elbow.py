"""A cut-off chosen from the residuals themselves."""

import numpy as np


def elbow(residuals: np.ndarray) -> float:
    """The residual at the break of the best two-line fit to the sorted residuals, on a logarithmic scale."""
    values = np.sort(residuals[np.isfinite(residuals)])
    if len(values) < 5:
        return np.nan
    logs = np.log(values.clip(min=1e-16))
    misfit = _line_misfits(logs)[1:-2] + _line_misfits(logs[::-1])[::-1][2:-1]
    return float(values[1 + np.argmin(misfit)])


def _line_misfits(values: np.ndarray) -> np.ndarray:
    """The squared error of the best line through each leading stretch."""
    count = np.arange(1.0, len(values) + 1)
    mean = np.cumsum(values) / count
    covariance = np.cumsum(count * values) - count * (count + 1) / 2 * mean
    spread = (count * (count**2 - 1) / 12).clip(min=0.5)
    return np.cumsum(values**2) - count * mean**2 - covariance**2 / spread
