"""h and its vector at one point, to double precision."""

import math

import numpy as np

from koopscope.pseudospectrum.factor import Factor
from koopscope.pseudospectrum.matrices import Matrices, lowest_dense
from koopscope.pseudospectrum.subspace import Subspace

LARGEST_DENSE = 160
STEPS = 5
RESTARTS_PER_SHIFT = 4
FIRST_MARGIN = 0.03
# A direction this short changes h² by rounding only.
SHORTEST = 1e-8


def minimise(matrices: Matrices, z: complex) -> tuple[float, np.ndarray]:
    square, vectors = lowest_dense(matrices.parts, z) if matrices.size <= LARGEST_DENSE else _iterative(matrices, z)
    return float(np.sqrt(max(square, 0))), vectors[:, 0]


def _iterative(matrices: Matrices, z: complex) -> tuple[float, np.ndarray]:
    """Restarted Lanczos, moving the shift closer whenever a few restarts have not settled h²."""
    subspace = Subspace(matrices)
    subspace.extend(Factor(matrices, z, 0, 0, error=math.inf).lowest(STEPS)[1])
    square, vectors = subspace.lowest(z)
    margin = FIRST_MARGIN * square
    while True:
        factor = Factor(matrices, z, square, margin, error=0)
        for _ in range(RESTARTS_PER_SHIFT):
            subspace.extend(factor.lowest(STEPS, vectors)[1][:, : matrices.block], SHORTEST)
            previous, (square, vectors) = square, subspace.lowest(z)
            if previous - square <= 10 * matrices.rounding(np.complex128, z):
                return square, vectors
        margin = min(margin, 30 * (previous - square))
