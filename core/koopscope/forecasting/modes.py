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
MOST_SERIES_MODES = 200  # in noisy data, the kernel's weaker directions are mostly noise
MOST_SERIES_FUNCTIONS, MOST_SERIES_PAIRS = 400, 5_000
LARGEST_GROWTH = 1e6


def dmd(task: Task) -> Prediction:
    """Exact DMD, of rank 22 beyond the elbow of the singular values. A series gets a longer window than a field."""
    width = task.anomalies.shape[1]
    delays = PAPER_DELAYS if task.past.is_field else min(MOST_SERIES_FUNCTIONS // width, max(task.known // 10, 6))
    delays = min(delays, task.past.window)
    rows = task.examples(1, delays)[-MOST_SERIES_PAIRS:]
    longer, now = (windows(task.anomalies.__getitem__, *at) for at in ((rows + 1, delays + 1), (task.starts, delays)))
    before, after = longer[:, width:], longer[:, :-width]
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
    reached, places = np.unique(np.r_[rows, rows + 1], return_inverse=True)
    before, after = np.split(places, 2)
    points, now = (windows(task.anomalies.__getitem__, at, delays) for at in (reached, task.starts))
    length = max(PAPER_WIDTH * np.linalg.norm(points[before] - points[before].mean(axis=0), axis=1).mean(), 1e-150)
    gram = _lorentzian(points, points, length)
    variances, directions = np.linalg.eigh(gram[np.ix_(before, before)])
    kept = np.flatnonzero(variances > 1e-5 * variances[-1])[0 if task.past.is_field else -MOST_SERIES_MODES :]
    whitening = directions[:, kept] / np.sqrt(variances[kept])
    eigenvalues, right = np.linalg.eig(whitening.T @ gram[np.ix_(after, before)] @ whitening)
    # Conjugate eigenvectors a ± ib are neighbours. With a ± b in their place, every large product stays real.
    basis, partner = right.real + right.imag, np.arange(len(right)) + np.sign(eigenvalues.imag).astype(int)
    left = np.linalg.inv(basis)
    duals = left @ whitening.T
    images, sizes = np.vecdot(duals, duals @ gram[np.ix_(after, after)]), np.vecdot(left, left)
    residuals = np.sqrt(((images + images[partner]) / (sizes + sizes[partner]) - np.abs(eigenvalues) ** 2).clip(min=0))
    chosen = ~(residuals > (elbow(residuals) if task.tolerance is None else task.tolerance))
    if not chosen.any():
        raise DataError(f"No mode has a residual within the tolerance. The least is {residuals.min():.2g}.")

    def paired(parts: np.ndarray) -> np.ndarray:
        return ((1 - 1j) * parts[chosen] + (1 + 1j) * parts[partner[chosen]]) / 2

    modes = paired(duals @ task.anomalies[rows])
    amplitudes = paired(np.linalg.multi_dot([basis.T, whitening.T, _lorentzian(points[before], now, length)])).conj()
    powers = (eigenvalues / np.abs(eigenvalues).clip(min=1))[chosen] ** task.leads[:, None]
    return Prediction(
        task.restore(np.einsum("ms,lm,mc->slc", amplitudes, powers, modes, optimize=("greedy", 2**30)).real)
    )


def _lorentzian(first: np.ndarray, second: np.ndarray, length: float) -> np.ndarray:
    inner = first @ second.T / length**2
    squares = (np.vecdot(first, first)[:, None] + np.vecdot(second, second)) / length**2 - 2 * inner
    return KERNELS["lorentzian"](squares, inner)
