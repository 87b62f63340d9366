"""Residuals ‖φ(y) − λφ(x)‖ / ‖φ(x)‖, measured directly on snapshot pairs."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from koopscope.data.geometry import Geometry
from koopscope.estimation.basis import Observables, Shortcut, times
from koopscope.estimation.features import summed
from koopscope.estimation.moments import Moments
from koopscope.estimation.operator import Operator
from koopscope.estimation.pairs import Batch, Pairs

GROUPS = 12
BATCH = 512  # pairs; small enough that the sums are taken while the values are in cache
MANY = 250_000  # pairs, beyond which a dictionary's shortcut is taken
SHORTCUT_BATCH = 2**16
ROUNDING = 1e-15  # of a sum of squares


class Residuals(NamedTuple):
    value: np.ndarray
    sampling_error: np.ndarray  # one standard error, by a jackknife over groups of neighbouring pairs


def measure(
    functions: Observables,
    eigenvalues: np.ndarray,
    pairs: Pairs,
    drift: np.ndarray | None = None,
    shortcut: Shortcut | None = None,
    groups: int = GROUPS,
) -> Residuals:
    """Residuals of `functions` at `eigenvalues`.

    With a `drift` the constant is deflated: the defect is φ(y) − λφ(x) − drift, and the norm is φ's standard
    deviation on these pairs. Otherwise a function could pass merely by being nearly constant on them.
    Fewer than three `groups` are quicker, and give no sampling error.
    """
    if pairs.count <= MANY or pairs.weights is not None:
        shortcut = None
    size = min(SHORTCUT_BATCH if shortcut else BATCH, -(-pairs.count // groups))
    shift, is_piece = 0 if drift is None else drift, bool(functions.geometry and functions.geometry.is_streamed)

    def grouped(functions: Observables, geometry: Geometry, pairs: Pairs) -> np.ndarray:
        earlier = next(pairs.batches(size)).starts[0] if is_piece else 0  # so that short pieces fill every group

        def total(batches: Iterator[tuple[int, Batch]]) -> np.ndarray:
            sums = np.zeros((groups, 4, len(eigenvalues)), complex)
            for number, batch in batches:
                if shortcut:
                    moments = shortcut(
                        geometry, Pairs.of((batch.starts, np.full(len(batch.starts), batch.steps)), None)
                    )
                    found = _from_moments(functions, eigenvalues, shift, moments)
                else:
                    found = _from_values(functions(batch.rows), eigenvalues, shift, batch, pairs.weights_of(batch))
                sums[(earlier // size + number) % groups] += found
            return sums

        return np.sum(pairs.fold(size, total), axis=0)

    parts = summed("Checking the fit", grouped, functions, functions.geometry, pairs)
    parts = parts[parts[:, 3].any(axis=1)]
    whole, deflated = parts.sum(axis=0), drift is not None
    if len(parts) < 3:
        return Residuals(_ratio(whole, deflated), np.full(len(eigenvalues), np.nan))
    with np.errstate(invalid="ignore"):
        spread = _ratio((whole - parts).swapaxes(0, 1), deflated).std(axis=0)
    return Residuals(_ratio(whole, deflated), spread * np.sqrt(len(parts) - 1))


def of_eigenpairs(operator: Operator, pairs: Pairs, groups: int = GROUPS) -> Residuals:
    leads, place = operator.distinct
    vectors = operator.eigenvectors[:, leads]
    drift = operator.drift @ vectors if operator.basis.constant else None
    functions, eigenvalues = operator.observables(vectors), operator.eigenvalues[leads]
    value, error = measure(functions, eigenvalues, pairs, drift, operator.shortcut, groups)
    return Residuals(value[place], error[place])


def _from_values(
    values: np.ndarray, eigenvalues: np.ndarray, drift: np.ndarray | float, batch: Batch, weights: np.ndarray
) -> list[np.ndarray]:
    """The sums of |defect|², |φ(x)|², φ(x) and 1."""
    x = values[batch.x]
    defect = x * -eigenvalues
    defect += values[batch.y]
    defect -= drift
    return [_squares(defect, weights), _squares(x, weights), weights @ x, np.full(x.shape[1], weights.sum())]


def _from_moments(
    functions: Observables, eigenvalues: np.ndarray, drift: np.ndarray | float, moments: Moments
) -> list[np.ndarray]:
    """The same sums. The defect is now a difference of squares, so their rounding is added to it."""
    vectors, offsets, count = functions.coefficients, functions.offsets, moments.weight
    xx, xy, yy = ((vectors.conj() * times(part, vectors)).sum(axis=0) for part in (moments.xx, moments.xy, moments.yy))
    x, y, constant = moments.x @ vectors, moments.y @ vectors, offsets * (1 - eigenvalues) - drift

    def shifted(squares: np.ndarray, total: np.ndarray, by: np.ndarray) -> np.ndarray:
        return squares.real + 2 * (by.conj() * total).real + count * np.abs(by) ** 2

    defect = shifted(yy - 2 * eigenvalues.conj() * xy + np.abs(eigenvalues) ** 2 * xx, y - eigenvalues * x, constant)
    rounding = ROUNDING * moments.xx.trace().real * (np.abs(vectors) ** 2).sum(axis=0)
    return [defect.clip(min=0) + rounding, shifted(xx, x, offsets), x + count * offsets, np.full(len(x), count)]


def _squares(values: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return weights @ (values.real**2 + values.imag**2)


def _ratio(sums: np.ndarray, deflated: bool) -> np.ndarray:
    defect, norm, total, weight = sums[0].real, sums[1].real, sums[2], sums[3].real
    with np.errstate(divide="ignore", invalid="ignore"):
        if deflated:
            # A function that is constant on these pairs, to rounding, cannot be checked on them.
            variance = norm - np.abs(total) ** 2 / weight
            norm = np.where(variance > 1e-13 * norm, variance, 0)
        return np.where(norm > 0, np.sqrt(defect.clip(min=0) / norm), np.inf)
