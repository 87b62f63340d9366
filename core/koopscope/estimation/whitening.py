"""An orthonormal basis for the dictionary's span, accurate however ill-conditioned the dictionary is.

Gram matrices square the condition number. Where that loses too much, the first whitening serves only as a
preconditioner and the moments are taken again through it, as in shifted Cholesky QR. That matches a QR
factorisation of the dictionary matrix in accuracy, and still streams.
"""

from typing import NamedTuple

import numpy as np

from koopscope.data.geometry import Geometry
from koopscope.errors import DataError
from koopscope.estimation.basis import Basis, Observables
from koopscope.estimation.moments import Moments, accumulate
from koopscope.estimation.pairs import Pairs

SAFE_CONDITION = 1e9  # of the Gram matrix
GRAM_ROUNDING = 1e-14
SECOND_PASS_CUTOFF = 1e-7  # with GRAM_ROUNDING: singular values below 3e-11 of the largest are dropped
HUGE, HUGE_CUTOFF = 1_000_000, 1e-12  # for delays of more pairs, so are those below 1e-6


class Whitened(NamedTuple):
    """`functions` are orthonormal on the fitted pairs; `transform` takes `moments` to their basis."""

    functions: Observables
    moments: Moments
    transform: np.ndarray
    preconditioner: Observables | None = None  # what the moments were taken through, if not the dictionary itself


def whiten(basis: Basis, geometry: Geometry, pairs: Pairs, rank: int) -> Whitened:
    return _from_moments(basis.moments(geometry, pairs), basis, geometry, pairs, rank)


def extend(earlier: Whitened, basis: Basis, geometry: Geometry, added: Pairs, pairs: Pairs, rank: int) -> Whitened:
    """The whitening for `pairs`, from `earlier` and the sums over those of them that were `added`."""
    if earlier.preconditioner is None:
        return _from_moments(earlier.moments + basis.moments(geometry, added), basis, geometry, pairs, rank)
    functions = earlier.preconditioner.on(geometry)
    return _refined(earlier.moments + accumulate(functions, basis.size, geometry, added), functions, basis)


def _from_moments(moments: Moments, basis: Basis, geometry: Geometry, pairs: Pairs, rank: int) -> Whitened:
    mean = mean_of(moments.x, moments, basis.constant)
    sizes = np.sqrt(moments.xx.diagonal().real.clip(min=0) / moments.weight)
    # Equal sizes help the conditioning, but would change which directions lead.
    if rank < basis.size:
        sizes = np.full(basis.size, sizes.max())
    scale = 1 / np.where(sizes > 0, sizes, np.inf)
    variances, directions = _principal(_covariance(moments, mean) * np.outer(scale, scale), rank)
    largest = max(variances[0], float(np.sum(np.abs(mean * scale) ** 2)), 1.0)
    transform = scale[:, None] * directions / np.sqrt(variances.clip(min=GRAM_ROUNDING * largest))
    functions = Observables(basis.features, transform, -mean @ transform)
    if variances[-1] * SAFE_CONDITION > largest:
        return Whitened(functions, moments, transform)
    if basis.shortcut and pairs.count > HUGE:
        # The second pass has no shortcut, and would spend nearly all its time on the rounding of the data.
        functions = functions.take(np.arange(max(int(np.sum(variances > HUGE_CUTOFF * largest)), 1)))
    return _refined(accumulate(functions, basis.size, geometry, pairs), functions, basis)


def _refined(moments: Moments, rough: Observables, basis: Basis) -> Whitened:
    mean = mean_of(moments.x, moments, basis.constant)
    covariance = _covariance(moments, mean)
    # Further snapshots can stir a direction that the preconditioner took for rounding, and so magnified.
    sizes = np.sqrt(covariance.diagonal().real.clip(min=0))
    scale = 1 / np.where(sizes > 2, sizes, 1)
    variances, directions = _principal(covariance * np.outer(scale, scale), len(scale))
    kept = variances > SECOND_PASS_CUTOFF
    if not kept.any():
        raise DataError("The dictionary is constant on the fitted pairs. Give data that varies throughout.")
    refinement = scale[:, None] * directions[:, kept] / np.sqrt(variances[kept])
    functions = Observables(basis.features, rough.coefficients @ refinement, (rough.offsets - mean) @ refinement)
    return Whitened(functions, moments, refinement, rough)


def mean_of(total: np.ndarray, moments: Moments, deflated: bool) -> np.ndarray:
    """What deflating the constant subtracts: the mean, or nothing where there is no constant."""
    return total / moments.weight * deflated


def _covariance(moments: Moments, mean: np.ndarray) -> np.ndarray:
    return moments.xx / moments.weight - np.outer(mean.conj(), mean)


def _principal(covariance: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    variances, directions = np.linalg.eigh(covariance)
    return variances[::-1][:count], np.ascontiguousarray(directions[:, ::-1][:, :count])
