"""Plain signs that data is not stationary. Each function says what it saw, or nothing; silence proves nothing."""

import numpy as np

from koopscope.spectral.channels import FEW_CHANNELS
from koopscope.spectral.ensemble import Ensemble
from koopscope.spectral.series import Series
from koopscope.spectral.wording import percent

SPREAD_RATIO = 3.0
TREND_CONTRAST = 25.0
SLOW_SHAPES = 10
STANDARD_ERRORS = 6.0


def of_series(series: Series, rest: np.ndarray) -> str:
    """`rest` is the signal without its lines, under which a trend could hide."""
    shapes = np.polynomial.legendre.legvander(np.linspace(-1, 1, series.length), SLOW_SHAPES).T
    terms = np.linalg.solve(np.linalg.cholesky(shapes @ shapes.T), shapes @ rest.T)  # in orthonormal polynomials
    shares = (np.abs(terms) ** 2).reshape(-1, *series.values.shape[1:]).sum(axis=1) / series.rows.size
    # Slow noise has a slope too, but then its wiggles are about as large.
    plain = shares[1] > np.maximum(0.005, TREND_CONTRAST * shares[3:].mean(axis=0))
    if plain[:FEW_CHANNELS].any() or shares[1].sum() > 0.5:
        return f"a trend carries {percent(shares[1].sum())} of the variance"
    quarters = np.array_split(series.columns, 4)
    first, last = (np.sqrt(quarter.var(axis=0).sum()) for quarter in (quarters[0], quarters[-1]))
    if max(first, last) > SPREAD_RATIO * min(first, last):
        return f"its spread {'grows' if last > first else 'shrinks'} more than threefold along the record"
    return ""


def of_ensemble(ensemble: Ensemble) -> str:
    """Trajectories must end with the mean and the mean square that they start with."""
    first, last, data = ensemble.first, ensemble.last, ensemble.data
    weights = np.ones(len(first)) if data.weights is None else data.weights[data.breaks[: len(first)]]
    weights = weights / max(weights.sum(), 1e-300)
    squares = np.abs(last) ** 2 - np.abs(first) ** 2
    changes = np.c_[last - first, squares, squares.sum(axis=1)]
    mean = weights @ changes
    error = np.sqrt(weights**2 @ np.abs(changes - mean) ** 2)
    moved = len(first) >= 20 and np.any(np.abs(mean) > np.maximum(STANDARD_ERRORS * error, 1e-4))
    return "the states end up distributed differently from how they start" if moved else ""
