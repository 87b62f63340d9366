"""A subspace that gives h to a set accuracy throughout one tile of the plane.

It starts from the vectors of the tile's anchors and the eigenvectors of A that suit it. At a test point whose best
vector leaves the residual r, the nearest anchor's M = (H − σ)⁻¹ gives both an estimate r*Mr of the excess in h², and
the direction Mr that removes it (Davidson's method). Each round tests new points and failed ones, until none fails.
"""

from collections.abc import Sequence

import numpy as np

from koopscope.progress import checkpoint
from koopscope.pseudospectrum.accuracy import Accuracy, slack
from koopscope.pseudospectrum.anchors import Anchor, anchor_at
from koopscope.pseudospectrum.cones import Cones
from koopscope.pseudospectrum.matrices import Matrices
from koopscope.pseudospectrum.small import solve_each
from koopscope.pseudospectrum.subspace import Subspace
from koopscope.pseudospectrum.tiling import Doubt

# Up to this N a tile's subspace would be most of the space anyway.
LARGEST_WHOLE = 56
# A tile takes up to an eighth of the eigenvectors, within these limits.
MOST_EIGENVECTORS = (64, 128)
# In a nearly closed dictionary, the lowest vectors of H(z) are packets of the eigenvectors near z. Tiles then start
# with each eigenvector whose bound comes within RIVALRY of the best. Elsewhere those are dead weight.
RIVALRY = 1.5

# A test needs a fair vector, not a tight proof that it is the subspace's best.
TEST_LOOSENESS = 3
# The share of the slack that a test's cautious estimate may take.
PASS_MARK = 0.35
# A vector that is d² above the lowest at a test point can be the lowest a distance d away. So a test blends in
# the vectors that are higher by up to the area that it stands for, or this over N: among many, a missed one has a twin.
MOST_BLENDED = 3
# Corrections are added down to this share of the length that would fail a test.
SLIGHTEST = 0.5
ROUNDS_PER_ANCHOR = 6


class Patch:
    def __init__(self, matrices: Matrices, cones: Cones, points: np.ndarray, anchors: Sequence[Anchor]) -> None:
        self.points, self.subspace, self._anchors = points, Subspace(matrices), list(anchors)
        # A narrow well of h between the anchors lies at an eigenvalue, so its eigenvector finds it.
        most = int(np.clip(matrices.size // 8, *MOST_EIGENVECTORS))
        eigenvectors = cones.best_vectors(points, most, RIVALRY if matrices.is_nearly_closed else 0)
        self.subspace.extend(np.hstack([eigenvectors, *(anchor.vectors for anchor in anchors)]))

    def refine(self, squares: np.ndarray, accuracy: Accuracy, tests: int) -> None:
        """Grow the subspace for all the points, at which h² is roughly `squares`."""
        points, subspace, squares, rough = self.points, self.subspace, squares.copy(), accuracy.times(TEST_LOOSENESS)
        doubt = Doubt(points, squares, [anchor.factor.z for anchor in self._anchors])
        area = max(np.ptp(points.real), np.ptp(points.imag)) ** 2 / tests
        blend = 0 if subspace.matrices.is_nearly_closed else min(area, MOST_BLENDED / subspace.matrices.size)
        suspects: list[int] = []
        while True:
            for _ in range(ROUNDS_PER_ANCHOR):
                checkpoint()
                retried = min(len(suspects), (tests + 1) // 2)
                chosen = np.array([*suspects[:retried], *doubt.take(tests - retried), *suspects[retried:]][:tests])
                squares[chosen], coordinates = solve_each(subspace.parts, points[chosen], squares[chosen], rough, blend)
                allowed = PASS_MARK * np.array([slack(accuracy, square) for square in squares[chosen].tolist()])
                failed = list(chosen[self._correct(points[chosen], coordinates, allowed)])
                if not (suspects := failed or [index for index in suspects if index not in chosen]):
                    return
            z = complex(points[suspects[0]])
            square, guesses = subspace.lowest(z)
            self._anchors.append(anchor_at(subspace.matrices, z, square, accuracy, guesses))
            subspace.extend(self._anchors[-1].vectors)

    def _correct(self, points: np.ndarray, coordinates: np.ndarray, allowed: np.ndarray) -> list[int]:
        """Test the vectors at `coordinates`, and add what they lack. Returns those that failed, the worst first."""
        subspace, factors = self.subspace, [anchor.factor for anchor in self._anchors]
        nearest = abs(points[:, None] - [factor.z for factor in factors]).argmin(1)
        columns = subspace.residuals(points, coordinates, np.result_type(*(factor.dtype for factor in factors)))
        for index in set(nearest):
            columns[:, nearest == index] = factors[index].first_half(columns[:, nearest == index])
        caution = np.array([anchor.caution for anchor in self._anchors])[nearest]
        excess = caution * np.vecdot(columns.T, columns.T).real / allowed
        if excess.max() <= 1:
            return []
        useful = excess > SLIGHTEST**2
        columns, nearest = columns[:, useful], nearest[useful]
        for index in set(nearest):
            columns[:, nearest == index] = factors[index].second_half(columns[:, nearest == index])
        directions = subspace.outside(columns)
        # Neighbours need much the same correction. Weighted like this, a few directions serve them all.
        weights = np.sqrt(excess[useful]) / np.linalg.norm(directions, axis=0).clip(min=1e-150)
        added = subspace.extend(directions * weights, SLIGHTEST)
        return list(np.argsort(-excess)[: np.sum(excess > 1)]) if added else []
