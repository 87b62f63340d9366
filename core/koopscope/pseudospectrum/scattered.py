"""h and near-minimising vectors at scattered points. Neighbours share a subspace; each point is tested."""

import numpy as np

from koopscope.parallel import parallel_map
from koopscope.pseudospectrum.accuracy import final_accuracy
from koopscope.pseudospectrum.anchors import anchor_at
from koopscope.pseudospectrum.cones import Cones
from koopscope.pseudospectrum.matrices import Matrices
from koopscope.pseudospectrum.patch import LARGEST_WHOLE, Patch
from koopscope.pseudospectrum.small import solve_each
from koopscope.pseudospectrum.tiling import Doubt, group_points

MOST_ANCHORS = 3
# With fewer anchors than a tile of a picture has, more rests on the tests.
STRICTNESS = 0.15


def solve_scattered(matrices: Matrices, cones: Cones, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    accuracy = final_accuracy(matrices.rounding(np.complex128))
    squares, vectors = cones.at(points).min(1), np.empty((matrices.size, len(points)), complex)
    strict = accuracy.times(STRICTNESS)

    def solve(group: np.ndarray) -> None:
        near, bounds = points[group], squares[group]
        if matrices.size <= LARGEST_WHOLE:
            squares[group], vectors[:, group] = solve_each(matrices.parts, near, bounds, strict)
            return
        sites = Doubt(near, bounds).take(min((len(group) + 1) // 2, MOST_ANCHORS))
        patch = Patch(matrices, cones, near, [anchor_at(matrices, near[k], bounds[k], accuracy) for k in sites])
        # Tests are blind to an eigenvector that A* shares, so each point gets its best one, however many.
        patch.subspace.extend(cones.best_vectors(near, len(near)))
        patch.refine(bounds, strict, tests=len(near))
        squares[group], coordinates = solve_each(patch.subspace.parts, near, bounds, strict)
        vectors[:, group] = patch.subspace.lift(coordinates)

    parallel_map(solve, group_points(points))
    return np.sqrt(squares.clip(min=0)), vectors
