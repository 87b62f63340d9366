"""Growing a subspace until it gives h to a set accuracy throughout one tile of the plane.

An anchor goes where the subspace is most in doubt. Its factor M = (H − σ)⁻¹ then serves the whole tile: at
a test point whose best vector leaves the residual r, r*Mr estimates the excess in h², and Mr is the direction
that removes it (Davidson's method). Each round tests new points, until a round finds nothing to correct.
"""

from collections.abc import Sequence

import numpy as np

from koopscope.progress import checkpoint
from koopscope.pseudospectrum import cholesky
from koopscope.pseudospectrum.accuracy import Accuracy, slack
from koopscope.pseudospectrum.anchors import BLOCK, factorise_below, lowest_vectors
from koopscope.pseudospectrum.small import solve_each
from koopscope.pseudospectrum.subspace import Subspace

TESTS = 16
# A test needs a fair vector, not a tight proof that it is the subspace's best.
TEST_LOOSENESS = 3
# The estimate runs several times too low where eigenvalues of H crowd, as they do for delays.
PASS_MARK = 0.07
# A tile that needed this many rounds of corrections may hide more, so it must pass a further clean round.
STUBBORN = 2
ROUNDS_PER_ANCHOR = 6
ANCHOR_STEPS = 2
# An anchor's shift lies this many slacks below the present bound: a closer one fails too often.
MARGIN = 12
# Features of h are about as wide as h is high, but rarely narrower than this.
NARROWEST = 0.02


class Doubt:
    """Ranks points by their distance from every point tried so far, in units of the local h."""

    def __init__(self, points: np.ndarray, squares: np.ndarray, tried: Sequence[complex] = ()) -> None:
        self._points = points
        self._weights = 1 / (np.sqrt(squares.clip(min=0)) + NARROWEST)
        self._doubt = self._weights * abs(points[:, None] - np.array(tried)).min(1, initial=1e100)

    def take(self, count: int) -> list[int]:
        """Indices of up to `count` untried points, the most doubtful first, which now count as tried."""
        taken: list[int] = []
        while len(taken) < count and self._doubt[index := int(self._doubt.argmax())] >= 0:
            taken.append(index)
            np.minimum(self._doubt, self._weights * abs(self._points - self._points[index]), out=self._doubt)
            self._doubt[index] = -1
        return taken


def refine(
    subspace: Subspace,
    points: np.ndarray,
    squares: np.ndarray,
    anchors: Sequence[complex],
    accuracy: Accuracy,
    tests: int = TESTS,
) -> None:
    """Grow `subspace`, which came from `anchors`, for `points` at which h² is roughly `squares`."""
    doubt, squares = Doubt(points, squares, anchors), squares.copy()
    suspects, rough = doubt.take(1), accuracy.times(TEST_LOOSENESS)
    corrected = clean = 0
    while not subspace.is_whole:
        factor = _add_anchor(subspace, complex(points[suspects[0]]), accuracy)
        for _ in range(ROUNDS_PER_ANCHOR):
            checkpoint()
            retried = min(len(suspects), (tests + 1) // 2)
            chosen = np.array([*suspects[:retried], *doubt.take(tests - retried), *suspects[retried:]][:tests])
            squares[chosen], coordinates = solve_each(subspace.parts, points[chosen], squares[chosen], rough)
            halves = cholesky.first_half(factor, subspace.residuals(points[chosen], coordinates, factor.dtype))
            allowed = PASS_MARK * np.array([slack(accuracy, square) for square in squares[chosen].tolist()])
            excess = np.vecdot(halves.T, halves.T).real / allowed
            if _correct(subspace, factor, halves, excess):
                corrected, clean = corrected + 1, 0
            elif (clean := clean + 1) > min(corrected // STUBBORN, 2):
                return
            suspects = list(chosen[np.argsort(-excess)[: max(np.sum(excess > 1), 1)]])


def _add_anchor(subspace: Subspace, z: complex, accuracy: Accuracy) -> np.ndarray:
    square, guesses = subspace.lowest(z, BLOCK)
    error = slack(accuracy, square)
    factor = factorise_below(subspace.matrices, z, square, MARGIN * error, error)
    subspace.extend(lowest_vectors(factor, guesses, ANCHOR_STEPS))
    return factor


def _correct(subspace: Subspace, factor: np.ndarray, halves: np.ndarray, excess: np.ndarray) -> bool:
    """Add the corrections whose `excess` is over 1. False if there is nothing to add."""
    if not (failed := excess > 1).any():
        return False
    directions = subspace.outside(cholesky.second_half(factor, halves[:, failed]))
    # Neighbours need much the same correction. Weighted like this, a few directions serve them all.
    weights = np.sqrt(excess[failed]) / np.linalg.norm(directions, axis=0).clip(min=1e-150)
    return subspace.extend(directions * weights, shortest=0.5) > 0
