"""The approximate eigenfunction at any point of the plane, and how long it stays coherent."""

import numpy as np
import scipy.fft
import xarray as xr

from koopscope.data import Snapshots
from koopscope.errors import require_number
from koopscope.estimation.basis import Observables
from koopscope.estimation.estimate import Estimate
from koopscope.estimation.holdout import usable_pairs
from koopscope.estimation.residuals import Residuals, measure

LOST = 0.5  # coherence is lost once φ has strayed this far, relative to its size
ROWS_AT_ONCE = 2_048


def functions_of(estimate: Estimate, vectors: np.ndarray) -> Observables:
    """The functions for vectors of the pencil, whose first entry belongs to the constant if there is one."""
    operator = estimate.operator
    return operator.observables(vectors[1:], vectors[0]) if operator.basis.constant else operator.observables(vectors)


def checked_residuals(estimate: Estimate, vectors: np.ndarray, points: np.ndarray) -> Residuals:
    functions, pairs = functions_of(estimate, vectors.astype(complex)), estimate.held_out or estimate.fitted
    return measure(functions, points, pairs, shortcut=estimate.operator.shortcut)


def coherent_steps(z: complex, residual: float) -> float:
    """The n at which φ∘Fⁿ may have strayed from zⁿφ by half, if every step adds the residual in full."""
    gap = abs(1 - abs(z))
    if residual == 0 or z == 0:
        return np.inf if residual == 0 else 0.0
    return LOST / residual if gap < 1e-9 else float(np.log1p(LOST * gap / residual) / abs(np.log(abs(z))))


def measured_steps(values: np.ndarray, z: complex) -> tuple[float, bool]:
    """The first n at which φ(t + n) strays from zⁿφ(t) by half along a series, and whether it ever does."""
    lags = np.arange(len(values) // 2)
    overlap = scipy.fft.ifft(np.abs(scipy.fft.fft(values, 2 * len(values))) ** 2)[lags]
    energy = np.r_[0, np.cumsum(np.abs(values) ** 2)]
    earlier, later = energy[len(values) - lags], energy[-1] - energy[lags]
    size, turn = np.exp((lags * np.log(abs(z) or 1e-300)).clip(-300, 300)), np.exp(-1j * np.angle(z) * lags)
    strayed = later + size**2 * earlier - 2 * size * (turn * overlap).real > (LOST * size) ** 2 * earlier
    return (float(strayed.argmax() - 1), True) if strayed.any() else (float(lags[-1]), False)


def describe(estimate: Estimate, window: int, z: complex, vector: np.ndarray, samples: int) -> xr.Dataset:
    """The function's values at up to `samples` snapshots: an unbroken stretch of a series, or a spread of pairs."""
    require_number("samples", samples, 2, whole=True)
    data, vector = estimate.data, vector.astype(complex)[:, None]
    pairs = usable_pairs(data, window)
    rows = (pairs.head(samples) if data.is_series else pairs).spread(samples)
    function = functions_of(estimate, vector)
    values = np.concatenate(
        [function(part)[:, 0] for part in np.split(rows, range(ROWS_AT_ONCE, len(rows), ROWS_AT_ONCE))]
    )
    # The phase is arbitrary: turn it so that the real part shows as much as it can.
    values *= np.exp(-0.5j * np.angle(np.sum(values**2)))
    values *= np.copysign(1, values.real[np.abs(values.real).argmax()])  # and the same way up every time
    residual, error = (float(part[0]) for part in checked_residuals(estimate, vector, np.array([z])))
    steps, basis = coherent_steps(z, residual), "worst case"
    unbroken = max(np.split(values, np.flatnonzero(np.diff(rows) > 1) + 1), key=len)
    if data.is_series and len(unbroken) > 1:
        steps, is_lost = measured_steps(unbroken, z)
        basis = "measured" if is_lost else "at least"
    plane, names = state_plane(data, rows)
    return xr.Dataset(
        {
            "eigenfunction": ("sample", values),
            "state": (("sample", "axis"), plane),
            "z": z,
            "residual": residual,
            "sampling_error": error,
            "coherence_time": steps * data.dt,
        },
        coords={"time": ("sample", data.times_at(rows)), "axis": names},
        attrs={"time_unit": data.time_unit, "dt": data.dt, "coherence": basis},
    )


def state_plane(data: Snapshots, rows: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Two coordinates to draw states in: the first and last variable, or the two leading components."""
    if data.variables <= 3:
        shown = sorted({0, data.variables - 1})
        return data.states[rows][:, shown].real, [data.layout.names[index] for index in shown]
    axes = data.geometry.principal_axes(2)
    return (data.geometry.coordinates(rows) @ axes).real, [f"component {k + 1}" for k in range(axes.shape[1])]
