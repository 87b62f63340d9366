"""Coarse lattices over any masked grid. Averaging on to one and interpolating back smooths a field."""

from itertools import product

import numpy as np
from scipy import sparse

FINEST = 2  # cells between nodes
LEAST_STEP = 1.5  # from one lattice's spacing to the next


def lattices(mask: np.ndarray, shares: tuple[float, ...]) -> list[sparse.csr_array]:
    """(cell, node) weights, for spacings that are `shares` of the side of a square with as many cells."""
    positions = np.argwhere(mask)
    side = len(positions) ** (1 / mask.ndim)
    return [_tents(positions / max(share * side, FINEST * LEAST_STEP**rank)) for rank, share in enumerate(shares)]


def _tents(positions: np.ndarray) -> sparse.csr_array:
    """Multilinear weights from each position to the whole-numbered nodes around it."""
    fractions, below = np.modf(positions)
    corners = np.array(list(product((0, 1), repeat=positions.shape[1])))[:, None]
    weights = np.where(corners, fractions, 1 - fractions).prod(axis=2).astype(np.float32)
    around = (below.astype(int) + corners).T
    nodes = np.unique(np.ravel_multi_index(tuple(around), around.max(axis=(1, 2)) + 1), return_inverse=True)[1]
    return sparse.csr_array((weights.T.ravel(), (np.repeat(np.arange(len(positions)), len(corners)), nodes.ravel())))
