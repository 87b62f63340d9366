"""Modes sorted by rule into the mean, the cycle's harmonics, slowly decaying modes and the rest."""

import numpy as np
import xarray as xr

from koopscope.model import Model
from koopscope.results.eigenpairs import DEFAULT_TOLERANCE
from koopscope.results.harmonics import nearest_order

GROUPS = ("mean", "seasonal", "slowly decaying", "other verified", "unverified", "undecided")
MEAN, SEASONAL, DECAYING, OTHER, UNVERIFIED, UNDECIDED = GROUPS

HIGHEST_ORDER = 40
STEADY = 0.1  # a mode whose amplitude changes by less than this over the whole record does not decay


def grouped(model: Model, tolerance: float = DEFAULT_TOLERANCE, *, floor: bool = True) -> xr.Dataset:
    """`eigenpairs` with each mode's `group`, and its `order`: the multiple of the cycle it turns at, or −1.

    The cycle is the year for monthly data, and otherwise the strongest verified oscillation. At each order,
    the verified mode nearest to the exact harmonic is seasonal if it is within a third of its residual of it.
    Other verified modes are slowly decaying if they shrink, by more than their residual alone would explain
    where they match no order.
    """
    pairs = model.eigenpairs(tolerance, floor=floor)
    eigenvalues, residual, verified = (pairs[name].values for name in ("eigenvalue", "residual", "verified"))
    speed, verdict = np.abs(pairs["frequency"].values), pairs["verdict"].values
    cycle = _cycle_frequency(pairs)
    order = nearest_order(speed / cycle) if cycle else np.zeros(len(speed), int)
    order[(order == 0) & (speed > 0)] = -1

    resolution = STEADY / model.data.longest
    upper = eigenvalues.real + 1j * np.abs(eigenvalues.imag)
    if cycle:
        # Harmonics above the Nyquist frequency fold back, and are recognised only by an exact match.
        multiples = np.arange(1, HIGHEST_ORDER + 1)
        exact = np.abs(upper[:, None] - _harmonic(multiples, cycle * model.data.dt)) <= resolution
        order = np.where(exact.any(axis=1) & (speed > 0), multiples[exact.argmax(axis=1)], order)
    miss = np.abs(upper - _harmonic(order, cycle * model.data.dt))
    seasonal = np.zeros(len(speed), bool)
    for multiple in np.unique(order[verified & (order > 0)]):
        rivals = verified & (order == multiple)
        seasonal |= rivals & (miss == miss[rivals].min()) & (miss <= np.maximum(residual / 3, resolution))
    shrinks = 1 - np.abs(eigenvalues) > np.maximum(resolution, residual**2 * (order < 0))
    group = np.select(
        [verdict == "trivial", verdict == "undecided", ~verified, seasonal, shrinks],
        [MEAN, UNDECIDED, UNVERIFIED, SEASONAL, DECAYING],
        OTHER,
    )
    return pairs.assign(group=("mode", group), order=("mode", order)).assign_attrs(cycle=1 / cycle if cycle else np.inf)


def _harmonic(order: np.ndarray, cycles_per_step: float) -> np.ndarray:
    """The exact eigenvalue of each order, or its conjugate, whichever is in the upper half plane."""
    turn = 2 * np.pi * order * cycles_per_step
    return np.cos(turn) + 1j * np.abs(np.sin(turn))


def _cycle_frequency(pairs: xr.Dataset) -> float:
    speed, verified = np.abs(pairs["frequency"].values), pairs["verified"].values
    if pairs.attrs["time_unit"] == "month" and (not verified.any() or np.any(nearest_order(12 * speed[verified]))):
        return 1 / 12
    fundamental = speed[verified & (pairs["harmonic"].values == 1)]
    # Verified modes are listed by energy, so the first is the strongest.
    return float(next(iter([*fundamental, *speed[verified & (speed > 0)]]), 0))
