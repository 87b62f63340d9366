"""The slowly decaying modes that spurious eigenvalues hide, and two checks on them."""

import numpy as np
import xarray as xr

from koopscope.errors import DataError
from koopscope.fields.groups import DECAYING, MEAN, SEASONAL, grouped
from koopscope.model import Model
from koopscope.results.eigenpairs import DEFAULT_TOLERANCE

NEAR = 0.005  # cycles a step


def hidden_modes(model: Model, tolerance: float = DEFAULT_TOLERANCE, halves: list[Model] | None = None) -> xr.Dataset:
    """The slowly decaying modes, one of each conjugate pair, with their eigenfunctions through time.

    Each eigenfunction is scaled to its `envelope`, the decay |λ|ᵗ that its eigenvalue predicts.
    `correlation` compares each with the product of the trend and the seasonal mode of its order. A slow twin
    resembles its seasonal mode anyway, so `partial_correlation` removes that mode from both first.
    The `half_*` variables describe its counterpart in each of `halves`, which default to `fit_halves(model)`.
    """
    pairs = model.distinct(grouped(model, tolerance))
    hidden = pairs.isel(mode=pairs["group"].values == DECAYING).sortby("order")
    functions = model.eigenfunctions(hidden["mode"])
    trends = functions.values[hidden["order"].values == 0]
    correlations = np.full((hidden.sizes["mode"], 2), np.nan)
    for index, order in enumerate(hidden["order"].values):
        partners = pairs["mode"].values[(pairs["group"].values == SEASONAL) & (pairs["order"].values == order)]
        if len(partners) and len(trends):
            seasonal = model.eigenfunctions(partners[0]).values[0]
            twin, product = functions.values[index], trends[0] * seasonal
            correlations[index] = (
                _correlation(twin, product),
                _correlation(*(_without(seasonal, v) for v in (twin, product))),
            )
    halves = fit_halves(model) if halves is None else halves
    found = [_counterparts(half.distinct(grouped(half, tolerance)), hidden) for half in halves]
    checks = xr.concat(found, xr.DataArray(["first", "second"], dims="half")) if found else {}
    elapsed = model.decomposition.rows - model.decomposition.rows[0]
    decay = np.abs(hidden["eigenvalue"].values)[:, None] ** elapsed
    scale = (np.abs(functions.values) * decay).sum(axis=1) / (decay**2).sum(axis=1)
    return hidden.assign(
        eigenfunction=functions.drop_vars("eigenvalue") / scale[:, None],
        envelope=(("mode", "time"), decay),
        correlation=("mode", correlations[:, 0]),
        partial_correlation=("mode", correlations[:, 1]),
    ).merge(checks)


def fit_halves(model: Model) -> list[Model]:
    """The same dictionary on the first and second half of the record; none, if they are too short for it."""
    try:
        return [model.refit(half) for half in model.data.halves()]
    except DataError:
        return []


def _counterparts(pairs: xr.Dataset, hidden: xr.Dataset) -> xr.Dataset:
    """For each hidden mode, the least residual near its frequency that is neither the mean nor the cycle."""
    eligible = ~np.isin(pairs["group"].values, [MEAN, SEASONAL])
    reach = NEAR / hidden.attrs["dt"]
    near = eligible & (np.abs(pairs["frequency"].values - hidden["frequency"].values[:, None]) <= reach)
    best, exists = np.where(near, pairs["residual"].values, np.inf).argmin(axis=1), near.any(axis=1)
    columns = {"half_decay_time": pairs["decay_time"].values, "half_residual": pairs["residual"].values}
    return xr.Dataset(
        {name: ("mode", np.where(exists, values[best], np.nan)) for name, values in columns.items()}
        | {"half_group": ("mode", np.where(exists, pairs["group"].values[best], "absent"))},
        {"mode": hidden["mode"].values},
    )


def _without(known: np.ndarray, values: np.ndarray) -> np.ndarray:
    return values - known * np.vdot(known, values) / np.vdot(known, known)


def _correlation(first: np.ndarray, second: np.ndarray) -> float:
    return float(np.abs(np.corrcoef(first, second)[0, 1]))
