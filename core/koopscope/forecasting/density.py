"""Diffusion forecasting (Berry, Giannakis and Harlim): a whole density, carried forward in the diffusion basis.

A density relative to the climate, ρ = Σ cⱼ φⱼ, moves by the shift matrices Uᵢⱼ(q) = ⟨φᵢ(x(t)), φⱼ(x(t + q))⟩. It
starts as a narrow bump on the start. The sums are tapered by the kernel's eigenvalues, since a sharp cut rings.
"""

import numpy as np
import xarray as xr

from koopscope import memory
from koopscope.data import Snapshots
from koopscope.errors import DataError
from koopscope.forecasting.embedding import Embedding, embedding_of
from koopscope.forecasting.past import Past, checked_start
from koopscope.forecasting.task import Prediction, Task
from koopscope.forecasting.timing import Start, times_after
from koopscope.progress import checkpoint

LEAST_VARIANCE = 1e-3  # of the climate's; the difference of two tapered sums resolves no less


def diffusion_forecast(task: Task) -> Prediction:
    """The density's mean and standard deviation."""
    embedding = embedding_of(task)
    basis, channels = embedding.basis, embedding.channels
    moments = np.hstack([channels, channels**2])
    reached = np.arange(embedding.rows[0], embedding.rows[-1] + task.leads[-1] + 1)
    expanded = basis.coefficients @ (_taper(embedding)[:, None] * basis.project(moments[embedding.rows]))
    moments[reached] = basis.kernel(embedding.place(reached)) @ expanded
    bumps, forecasts = basis(embedding.starts) * _taper(embedding), []
    for lead in task.leads:
        checkpoint()
        forecasts.append(bumps @ basis.project(moments[embedding.rows + lead]))
    mean, square = np.split(np.stack(forecasts, axis=1), 2, axis=2)
    variance = np.maximum(square - mean**2, LEAST_VARIANCE * channels[: task.known].var(axis=0))
    return Prediction(task.restore(mean), None if task.past.is_field else np.sqrt(variance) * task.past.units)


def densities(data: Snapshots, steps: int, *, start: Start = None) -> xr.Dataset:
    """The `density` at leads from 0, relative to the climate, on the earlier snapshots that `row` numbers.

    It averages 1 over the rows, so weighing any function of them by it gives that function's forecast.
    """
    past = Past(data, row := checked_start(data, start))
    if past.is_field:
        raise DataError("Densities are for series of a few variables. Choose some cells of the field.")
    embedding, leads = embedding_of(Task.ahead_of(past, steps)), np.arange(steps + 1)
    basis, taper = embedding.basis, _taper(embedding)
    memory.require(lambda count: 24.0 * count * len(embedding.rows), steps, "steps")
    bump = basis.eigenvectors @ (basis(embedding.starts)[0] * taper) / len(embedding.rows)
    shifted = np.zeros((embedding.rows[-1] - embedding.rows[0] + past.wait + steps + 1, steps + 1))
    shifted[embedding.rows[:, None] - embedding.rows[0] + past.wait + leads, leads] = bump[:, None]
    reached = basis.kernel(embedding.place(embedding.rows[0] + np.arange(len(shifted))))
    coefficients = taper[:, None] * (basis.coefficients.T @ (reached.T @ shifted))
    density = (basis.weights @ (basis.coefficients @ coefficients)).T.clip(min=0)
    density /= density.mean(axis=1, keepdims=True)
    labels = {"lead": leads, "time": ("lead", times_after(data, row, leads)), "row": embedding.rows + past.offset}
    attributes = {"delays": embedding.delays, "functions": len(taper)}
    return xr.Dataset({"density": (("lead", "row"), density.astype(np.float32))}, labels, attributes)


def _taper(embedding: Embedding) -> np.ndarray:
    eigenvalues = embedding.basis.eigenvalues
    floor = min(eigenvalues[-1], 0.5)
    return (eigenvalues - floor) / (1 - floor)
