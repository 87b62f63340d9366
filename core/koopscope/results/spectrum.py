"""The spectrum with error bounds: Supplementary Algorithm 1 of Colbrook, Mezić and Stepanenko.

Each grid point z with h(z) ≤ 1/2 knows that some spectrum lies within d(z) of it, and nominates the grid point
of least h within that distance. Where the map preserves the sampled measure d = h, and h ≥ |1 − |z||.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np
import xarray as xr

from koopscope.estimation.basis import times
from koopscope.estimation.estimate import Estimate
from koopscope.results.pseudomodes import checked_residuals

if TYPE_CHECKING:
    from koopscope.pseudospectrum import Pencil

ResolventBound = Callable[[np.ndarray], np.ndarray]

HIGHEST_NOMINATOR = 0.5
STANDARD_ERRORS = 2


def spectral_points(
    estimate: Estimate, pencil: "Pencil", axis: np.ndarray, preserves_measure: bool, bound: ResolventBound | None
) -> xr.Dataset:
    grid, spacing = axis + 1j * axis[:, None], axis[1] - axis[0]

    def corrected(h: np.ndarray, z: np.ndarray) -> np.ndarray:
        return np.maximum(h, np.abs(1 - np.abs(z))) if preserves_measure else h

    h = corrected(pencil.field(axis, axis), grid)
    nominated = grid.ravel()[_minimisers(h, (bound(h) if bound else h) / spacing)]
    if estimate.operator.is_real:
        nominated = np.unique(nominated.real + 1j * np.abs(nominated.imag).round(12))
    _, vectors = pencil.vectors(nominated)
    # A function's residual is least at its own Rayleigh quotient, which frees the point from the grid.
    points = (vectors.conj() * times(pencil.a, vectors)).sum(axis=0)
    squares = (vectors.conj() * times(pencil.ell, vectors)).sum(axis=0).real - np.abs(points) ** 2
    fitted = np.sqrt(squares.clip(min=0))
    kept = _thinned(points, fitted, spacing)
    points, vectors, fitted = points[kept], vectors[:, kept], fitted[kept]
    residual, error = checked_residuals(estimate, vectors, points)
    cautious = corrected(np.maximum(fitted, residual) + STANDARD_ERRORS * np.nan_to_num(error), points)
    error_bound = bound(cautious) if bound else cautious if preserves_measure else np.full(len(points), np.nan)

    mirrored = np.flatnonzero((points.imag > spacing / 4) & estimate.operator.is_real)
    source, points = np.r_[np.arange(len(points)), mirrored], np.r_[points, points[mirrored].conj()]
    columns = {"error_bound": error_bound, "residual": residual, "sampling_error": error, "fitted_residual": fitted}
    table = xr.Dataset({"value": ("point", points)} | {name: ("point", v[source]) for name, v in columns.items()})
    return table.isel(point=np.argsort(np.angle(points))).assign_attrs(bounded=int(preserves_measure or bool(bound)))


def _thinned(points: np.ndarray, residuals: np.ndarray, spacing: float) -> list[int]:
    """A point within half its residual of a better one says nothing new."""
    kept: list[int] = []
    for index in np.argsort(residuals):
        if np.all(np.abs(points[kept] - points[index]) > max(residuals[index], spacing) / 2):
            kept.append(index)
    return kept


def _minimisers(h: np.ndarray, radius: np.ndarray) -> np.ndarray:
    """Flat indices of the least h within `radius` pixels of each pixel where h is low enough."""
    row, column = np.nonzero(h <= HIGHEST_NOMINATOR)
    reach = radius[row, column].clip(1.5, len(h))
    order = np.argsort(-reach)
    row, column, reach = row[order], column[order], reach[order]
    margin = int(reach.max(initial=1))
    padded = np.pad(h, margin, constant_values=np.inf)
    values, width = padded.ravel(), padded.shape[1]
    home = (row + margin) * width + column + margin
    best, least = home.copy(), values[home]
    for down in range(-margin, margin + 1):
        for across in range(-margin, margin + 1):
            count = np.searchsorted(-reach, -np.hypot(down, across), side="right")
            visited = home[:count] + down * width + across
            lower = np.flatnonzero(values[visited] < least[:count])
            best[lower], least[lower] = visited[lower], values[visited[lower]]
    row, column = np.divmod(np.unique(best), width)
    return (row - margin) * h.shape[1] + column - margin
