"""First subspaces for a set of tiles: the vectors of their anchors, and the eigenvectors that suit them."""

from collections.abc import Sequence

import numpy as np

from koopscope.parallel import parallel_map
from koopscope.pseudospectrum.anchors import cold_vectors
from koopscope.pseudospectrum.cones import Cones
from koopscope.pseudospectrum.matrices import Matrices
from koopscope.pseudospectrum.subspace import Subspace

# Up to this N a tile's subspace would be most of the space anyway.
LARGEST_WHOLE = 56
# A tile takes up to an eighth of the eigenvectors, within these limits.
MOST_EIGENVECTORS = (64, 128)
# Where L − A*A is nearly zero, as for delays, the lowest vectors of H(z) are packets of the eigenvectors near z.
# Tiles then start with each eigenvector whose bound comes within RIVALRY of the best. Elsewhere those are dead weight.
SMALL_DEFECT = 0.04
RIVALRY = 1.5


def seed_subspaces(
    matrices: Matrices, cones: Cones, points: Sequence[np.ndarray], anchors: Sequence[Sequence[complex]]
) -> list[Subspace]:
    """One subspace for each tile's `points` and `anchors`. An anchor that tiles share is solved once."""
    if matrices.size <= LARGEST_WHOLE:
        whole = Subspace(matrices)
        whole.extend(np.eye(matrices.size, dtype=complex))
        return [whole] * len(points)
    sites = list(dict.fromkeys(z for tile in anchors for z in tile))
    vectors = dict(zip(sites, parallel_map(lambda z: cold_vectors(matrices, z), sites), strict=True))
    most = int(np.clip(matrices.size // 8, *MOST_EIGENVECTORS))
    rivalry = RIVALRY if matrices.defect < SMALL_DEFECT else 0

    def seed(tile: int) -> Subspace:
        # A narrow well of h between the anchors lies at an eigenvalue, so its eigenvector finds it.
        eigenvectors = cones.best_vectors(points[tile], most, rivalry)
        subspace = Subspace(matrices)
        subspace.extend(np.hstack([eigenvectors, *(vectors[z] for z in anchors[tile])]))
        return subspace

    return parallel_map(seed, range(len(points)))
