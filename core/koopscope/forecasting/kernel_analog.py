"""Kernel analog forecasting (Alexander and Giannakis): the conditional mean and spread of the future.

The future of each example is expanded in the diffusion basis, Y(t + q) ≈ Σ cⱼ φⱼ(x(t)), and the sum is carried
to the start by the Nyström extension. The sum stops where more terms would add more sampling error than signal,
so a future that the present does not tell becomes the climate's mean. Detail finer than the basis is then
restored from the residuals of the nearest examples, as far as that helps between the two halves of the record.
The conditional variance is the Markov kernel's local mean of the squared errors that remain.
"""

import numpy as np

from koopscope.diffusion import DiffusionBasis
from koopscope.diffusion.kernel import Kernel
from koopscope.forecasting.embedding import embedding_of
from koopscope.forecasting.task import Prediction, Task
from koopscope.progress import checkpoint

BLOCKS = 8  # stretches of the record, whose scatter gives each coefficient's sampling error
FINE_NEIGHBOURS = 8
COLUMNS_AT_ONCE = 128


def kernel_analog(task: Task) -> Prediction:
    embedding = embedding_of(task)
    basis, points, half = embedding.basis, embedding.points, len(embedding.rows) // 2
    at_starts, fine = basis.kernel(embedding.starts), Kernel(points, FINE_NEIGHBOURS)(embedding.starts)
    from_late, from_early = (
        Kernel(points[source], FINE_NEIGHBOURS)(points[target])
        for source, target in ((slice(half, None), slice(half)), (slice(half), slice(half, None)))
    )
    means, variances = [], []
    for leads in np.array_split(task.leads, -(-len(task.leads) * embedding.channels.shape[1] // COLUMNS_AT_ONCE)):
        checkpoint()
        futures = embedding.channels[embedding.rows[:, None] + leads].reshape(len(points), -1)
        at_landmarks = basis.coefficients @ _truncated(basis, futures)
        residuals = futures - basis.weights @ at_landmarks
        guesses = np.vstack([from_late @ residuals[half:], from_early @ residuals[:half]])
        trust = ((guesses * residuals).sum(axis=0) / (guesses**2).sum(axis=0).clip(min=1e-300)).clip(0, 1)
        means.append(at_starts @ at_landmarks + trust * (fine @ residuals))
        variances.append(at_starts @ basis.landmark_means((residuals - trust * guesses) ** 2))
    mean, variance = (np.hstack(parts).reshape(len(task.starts), len(task.leads), -1) for parts in (means, variances))
    return Prediction(task.restore(mean), None if task.past.is_field else np.sqrt(variance) * task.past.units)


def _truncated(basis: DiffusionBasis, values: np.ndarray) -> np.ndarray:
    """Each column's coefficients, cut where the sum of cⱼ² − 2 var cⱼ peaks (Mallows' rule)."""
    coefficients = basis.project(values)
    residuals, count = values - basis.weights @ (basis.coefficients @ coefficients), len(values)
    edges = np.arange(BLOCKS + 1) * count // BLOCKS
    parts = (
        basis.coefficients.T @ (basis.weights[block].T @ residuals[block]) for block in map(slice, edges, edges[1:])
    )
    variance = sum(part**2 for part in parts) / count**2 * BLOCKS / (BLOCKS - 1)
    last = np.cumsum(coefficients**2 - 2 * variance, axis=0).argmax(axis=0)
    return coefficients * (np.arange(len(coefficients))[:, None] <= last)
