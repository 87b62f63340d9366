"""The linear part of one step about the origin, from a polynomial fitted to the nearest pairs."""

import math
from itertools import combinations_with_replacement

import numpy as np

from koopscope.errors import DataError
from koopscope.zubov.rest import Linearisation

NOISIEST = 0.06  # scaled
SLACK = 0.02


def local_fit(starts: np.ndarray, ends: np.ndarray) -> tuple[Linearisation, float]:
    """The linearisation, and the scatter about the fit. Leaving one out chooses the degree, from one to three."""
    size, order = starts.shape[1], np.argsort(np.linalg.norm(starts, axis=1))
    fits = [_fit(starts, ends, order[: 3 * math.comb(size + degree, size) + 8], degree) for degree in (1, 2, 3)]
    usable = [fit for fit in fits if fit is not None and fit[1] < NOISIEST]
    if not usable:
        raise DataError(
            "the states near it scatter, run away, or lie along a line. If it is a stable equilibrium, "
            "record more states around it, with a shorter step or less noise."
        )
    return min(usable, key=lambda fit: fit[1])


def _fit(starts: np.ndarray, ends: np.ndarray, rows: np.ndarray, degree: int) -> tuple[Linearisation, float] | None:
    near, images, size = starts[rows], ends[rows], starts.shape[1]
    reach = np.abs(near).max()
    terms = [term for power in range(degree + 1) for term in combinations_with_replacement(range(size), power)]
    design = np.stack([(near[:, term] / reach).prod(axis=1) for term in terms], axis=1)
    if len(rows) < 2 * len(terms) or not np.isfinite(images).all():
        return None
    if np.linalg.matrix_rank(design, rtol=1e-7) < len(terms):
        return None
    inverse = np.linalg.pinv(design)
    coefficients, leverage = inverse @ images, np.einsum("ij,ji->i", design, inverse)
    scatter = float(np.sqrt(np.mean(((images - design @ coefficients) / (1 + 1e-9 - leverage[:, None])) ** 2)))
    errors = scatter * np.linalg.norm(inverse, axis=1)
    matrix = coefficients[1 : size + 1].T / reach
    stiffness = np.linalg.svd(np.eye(size) - matrix, compute_uv=False)[-1]
    slack = SLACK + min(3 * errors[0] / max(stiffness, 1e-12), 4 * SLACK)
    return Linearisation(coefficients[0], matrix, slack, 2 * errors[1 : size + 1].min() / reach), scatter
