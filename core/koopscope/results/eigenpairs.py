"""The table of eigenpairs, and the verdict on each."""

from operator import call
from typing import Any

import numpy as np
import xarray as xr

from koopscope.errors import DataError, is_number
from koopscope.estimation.basis import times
from koopscope.estimation.estimate import Estimate
from koopscope.estimation.noise_floor import CLEARANCE, Floor
from koopscope.parallel import parallel_map, single_threaded_blas
from koopscope.results.harmonics import harmonic_orders

DEFAULT_TOLERANCE = 0.1
FEWEST_CYCLES = 6
EXACT = 1e-7  # a residual this small needs no more cycles
DUAL_PAIRS = 2_000

Table = dict[str, np.ndarray]  # columns, with a row for each mode


@single_threaded_blas()
def tabulate(estimate: Estimate) -> Table:
    """All that does not depend on the tolerance. A mode's label is its rank by energy.

    `column` is its place among the operator's eigenvectors, and −1 for the deflated constant.
    """
    operator, data = estimate.operator, estimate.data
    costly: list[Any] = [
        lambda: operator.fitted_residuals,
        lambda: operator.energies,
        lambda: _dual_residuals(estimate),
    ]
    fitted, energies, dual = parallel_map(call, costly)
    columns: dict[str, tuple[np.ndarray, float]] = {  # each with its value for the constant
        "eigenvalue": (operator.eigenvalues, 1),
        "residual": (estimate.residuals.value, 0),
        "sampling_error": (estimate.residuals.sampling_error, 0),
        "fitted_residual": (fitted, 0),
        "energy": (energies, 0),
        "oscillating": (estimate.oscillating, False),
        "trivial": (_is_constant(estimate), True),
        "column": (np.arange(len(operator.eigenvalues)), -1),
    }
    if dual is not None:
        columns["dual_residual"] = (dual, np.nan)
    table = {
        name: np.append(values, constant) if operator.basis.constant else values
        for name, (values, constant) in columns.items()
    }
    eigenvalues = table["eigenvalue"]
    # Adding zero turns an imaginary part of −0 into +0, so that a negative eigenvalue has angle +π.
    table["frequency"] = np.where(table["oscillating"], np.angle(eigenvalues + 0j) / (2 * np.pi * data.dt), 0)
    with np.errstate(divide="ignore"):
        rate = -np.log(np.abs(eigenvalues))
        table["period"] = 1 / np.abs(table["frequency"])
        table["decay_time"] = np.where(np.abs(rate) < 1e-12, np.inf, data.dt / rate)
    order = np.argsort(-table["energy"], kind="stable")
    return {name: values[order] for name, values in table.items()}


def require_tolerance(tolerance: float) -> None:
    if not (is_number(tolerance) and tolerance > 0):
        raise DataError(f"The tolerance must be a positive number, not {tolerance!r}.")


def judge(table: Table, estimate: Estimate, floor: Floor, tolerance: float, **attrs: object) -> xr.Dataset:
    """The table with its verdicts, verified modes first. This is only comparisons, so it is instant."""
    require_tolerance(tolerance)
    column, tolerance = table["column"], float(tolerance)
    residual, level = estimate.worse_residuals[column], np.where(column >= 0, floor.level[column], np.nan)
    too_slow = _too_slow(table, estimate) & (table["residual"] > EXACT)
    rules = [
        (column < 0, "trivial"),
        (np.full(len(column), estimate.held_out is None), "undecided"),
        (table["trivial"], "trivial"),
        (residual > tolerance, "unverified"),
        (np.isnan(level), "undecided"),
        (residual >= CLEARANCE * level, "unverified"),
        (too_slow, "undecided"),
    ]
    verdict = np.select([holds for holds, _ in rules], [word for _, word in rules], "verified")
    verified = verdict == "verified"
    harmonic = harmonic_orders(table["frequency"], table["energy"], verified)
    shown = {name: values for name, values in table.items() if name not in ("column", "trivial")}
    shown |= {"noise_floor": level, "verdict": verdict, "verified": verified, "harmonic": harmonic}
    order, data = np.argsort(~verified, kind="stable"), estimate.data
    return xr.Dataset(
        {name: ("mode", values[order]) for name, values in shown.items()},
        {"mode": order},
        {"time_unit": data.time_unit, "dt": data.dt, **attrs, "tolerance": tolerance, "surrogates": floor.surrogates},
    )


def _too_slow(table: Table, estimate: Estimate) -> np.ndarray:
    """Over a few cycles any smooth noise looks periodic, and surrogates cannot resolve its spectrum."""
    data = estimate.data
    cycles = np.abs(table["frequency"]) * data.dt * len(data)
    return table["oscillating"] & (cycles < FEWEST_CYCLES) & data.is_series


def _is_constant(estimate: Estimate) -> np.ndarray:
    """Given features may span the constant themselves: it is the unit eigenfunction whose mean has size 1."""
    operator = estimate.operator
    _, moments, transform, _ = operator.whitened
    means = moments.x / moments.weight @ transform @ operator.eigenvectors
    return (np.abs(np.abs(means) - 1) < 1e-9) & (not operator.basis.constant)


def _dual_residuals(estimate: Estimate) -> np.ndarray | None:
    operator = estimate.operator
    if operator.basis.dual_residuals is None:
        return None
    leads, place = operator.distinct
    rows = estimate.fitted.spread(DUAL_PAIRS)
    left = operator.amplitudes(np.eye(len(place)))[leads].conj().T
    values = times(operator.whitened.functions(rows), left)
    if estimate.fitted.weights is not None:
        values *= estimate.fitted.weights[rows, None]
    geometry = operator.whitened.functions.geometry or estimate.data.geometry
    return operator.basis.dual_residuals(geometry, rows, values, operator.eigenvalues[leads])[place]
