"""Anchors: the few points at which the full H(z) is factorised, and what each tells the tiles around it."""

from typing import NamedTuple

import numpy as np

from koopscope.pseudospectrum.accuracy import Accuracy, slack
from koopscope.pseudospectrum.factor import Factor
from koopscope.pseudospectrum.matrices import Matrices

COLD_STEPS, WARM_STEPS = 4, 2
# The shift lies this many slacks below the estimate of h²: a closer one fails too often.
MARGIN = 12
# Crowding is the lowest eigenvalue's distance from the shift, over the spread of the next few. It slows Lanczos,
# and makes M too small on the vectors that a subspace lacks. From this much on, a closer shift is worth its cost.
CROWDED = 5
CAUTION_PER_CROWDING, MOST_CAUTION = 2, 7
# A vector this far above the lowest in h² may be the lowest somewhere in the tile.
REACH = 0.06
# This share of a block is kept whatever its height. The others are shortened, to count only if largely new.
LEADING, MINOR_LENGTH = 0.5, 0.1


class Anchor(NamedTuple):
    factor: Factor
    vectors: np.ndarray
    caution: float  # how many times too low the factor's estimates of error may be


def anchor_at(
    matrices: Matrices, z: complex, square: float, accuracy: Accuracy, guesses: np.ndarray | None = None
) -> Anchor:
    """`square` bounds h(z)² from above. It comes from the Ritz vectors `guesses`, or else from an eigenvector of A."""
    for _ in range(2):
        # An eigenvector's bound is too high by about the defect.
        excess, steps = (2 * matrices.defect, COLD_STEPS) if guesses is None else (0, WARM_STEPS)
        error = slack(accuracy, square)
        factor = Factor(matrices, z, square, max(excess, MARGIN * error), error)
        squares, vectors = factor.lowest(steps, guesses)
        square, distance, spread = squares[0], squares[0] - factor.shift, squares[matrices.block - 1] - squares[1]
        crowding = distance / spread if distance < CROWDED * spread else CROWDED
        if crowding < CROWDED or distance < 2 * MARGIN * slack(accuracy, square):
            break
        guesses = vectors
    leading = round(LEADING * matrices.block)
    minor = vectors[:, leading : np.searchsorted(squares, square + (0 if matrices.is_nearly_closed else REACH))]
    # The vectors of a nearly closed dictionary crowd together wherever z moves, even if they do not here.
    caution = MOST_CAUTION if matrices.is_nearly_closed else min(1 + CAUTION_PER_CROWDING * crowding, MOST_CAUTION)
    return Anchor(factor, np.hstack([vectors[:, :leading], MINOR_LENGTH * minor]), caution)
