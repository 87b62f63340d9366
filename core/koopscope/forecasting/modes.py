"""Forecasts as sums of modes, x(n) = Σ λⱼⁿ φⱼ(x₀) gⱼ, of the anomaly and its delays."""

import numpy as np

from koopscope.dictionaries.kernel import KERNELS
from koopscope.dictionaries.windows import windows
from koopscope.errors import DataError
from koopscope.forecasting.task import Prediction, Task, principal_axes
from koopscope.results.elbow import elbow

PAPER_DELAYS, PAPER_WIDTH = 6, 0.9
BEYOND_ELBOW = 22
MOST_PAIRS = 500  # of a kernel model, whose cost grows with their cube
MOST_SERIES_FUNCTIONS, MOST_SERIES_PAIRS = 400, 5_000
LARGEST_GROWTH = 1e6


def dmd(task: Task) -> Prediction:
    """Exact DMD, of rank 22 beyond the elbow of the singular values. A series gets a longer window than a field."""
    width = task.anomalies.shape[1]
    delays = PAPER_DELAYS if task.past.is_field else min(MOST_SERIES_FUNCTIONS // width, max(task.known // 10, 6))
    delays = min(delays, task.past.window)
    rows = task.examples(1, delays)[-MOST_SERIES_PAIRS:]
    before, after, now = (windows(task.anomalies.__getitem__, at, delays) for at in (rows, rows + 1, task.starts))
    singular, axes = principal_axes(before)
    # `elbow` takes logarithms. A field's few snapshots end in a cliff of them, so its elbow is of the plain values.
    heights = np.exp(singular / singular[0]) if task.past.is_field else singular
    rank = min(np.sum(~(heights < elbow(heights))) + BEYOND_ELBOW, max(len(rows) // 2, 1))
    singular, axes = singular[:rank], axes[:, :rank]
    images = (before @ axes / singular**2).T @ after
    matrix, limit = images @ axes, LARGEST_GROWTH * singular[0]
    state, forecasts = now @ axes, []
    for lead in range(1, task.leads[-1] + 1):
        if lead in task.leads:
            forecasts.append(state @ images[:, :width])
        state = (state @ matrix).clip(-limit, limit)
    return Prediction(task.restore(np.stack(forecasts, axis=1)))


def koopman_modes(task: Task) -> Prediction:
    """Colbrook, Mezić and Stepanenko's Equation 20: kernel EDMD with a Lorentzian on 6 delays, keeping the modes
    whose dual residual is within the tolerance, or else below the elbow of the sorted residuals. None may grow."""
    delays = min(PAPER_DELAYS, task.past.window)
    rows = task.examples(1, delays, fewest=10)
    rows = np.sort(np.random.default_rng(0).permutation(rows)[:MOST_PAIRS])
    before, after, now = (windows(task.anomalies.__getitem__, at, delays) for at in (rows, rows + 1, task.starts))
    length = max(PAPER_WIDTH * np.linalg.norm(before - before.mean(axis=0), axis=1).mean(), 1e-150)

    def kernel(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        inner = first @ second.T / length**2
        squares = ((first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1)) / length**2 - 2 * inner
        return KERNELS["lorentzian"](squares, inner)

    variances, directions = np.linalg.eigh(kernel(before, before))
    kept = variances > 1e-5 * variances[-1]
    whitening = directions[:, kept] / np.sqrt(variances[kept])
    eigenvalues, right = np.linalg.eig(whitening.T @ kernel(after, before) @ whitening)
    left = np.linalg.inv(right)
    images = whitening.T @ kernel(after, after) @ whitening
    squares = np.vecdot(left, left @ images).real / np.vecdot(left, left).real - np.abs(eigenvalues) ** 2
    residuals = np.sqrt(squares.clip(min=0))
    chosen = ~(residuals > (elbow(residuals) if task.tolerance is None else task.tolerance))
    if not chosen.any():
        raise DataError(f"No mode has a residual within the tolerance. The least is {residuals.min():.2g}.")
    modes = left[chosen] @ (whitening.T @ task.anomalies[rows])
    amplitudes = kernel(now, before) @ whitening @ right[:, chosen]
    powers = (eigenvalues / np.abs(eigenvalues).clip(min=1))[chosen] ** task.leads[:, None]
    return Prediction(task.restore(((amplitudes[:, None] * powers) @ modes).real))
