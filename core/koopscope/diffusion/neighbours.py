"""Nearest neighbours, and the landmarks that stand for a large cloud."""

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from koopscope.parallel import parallel_map

TREE_DIMENSIONS = 10  # above this, one matrix product is quicker than a tree
BATCH = 1_024
LLOYD_STEPS = 2


def nearest(points: np.ndarray, among: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Squared distances to the `count` rows of `among` nearest each point, nearest first, and those rows."""
    if points.shape[1] <= TREE_DIMENSIONS:
        tree = KDTree(among)

        def search(batch: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            distances, rows = tree.query(batch, range(1, count + 1))
            return distances**2, rows
    else:
        centre = among.mean(axis=0)
        centred = among - centre
        lengths = (centred**2).sum(axis=1)

        def search(batch: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            batch = batch - centre
            squares = (-2 * batch) @ centred.T
            squares += lengths
            rows = squares.argmin(axis=1)[:, None] if count == 1 else squares.argpartition(count - 1)[:, :count]
            rows = np.take_along_axis(rows, np.take_along_axis(squares, rows, 1).argsort(), 1)
            return (np.take_along_axis(squares, rows, 1) + (batch**2).sum(axis=1)[:, None]).clip(min=0), rows

    squares, rows = zip(*parallel_map(search, np.split(points, range(BATCH, len(points), BATCH))), strict=True)
    return np.concatenate(squares), np.concatenate(rows)


def landmarks_of(points: np.ndarray, count: int) -> np.ndarray:
    """At most `count` distinct points drawn at random, then evened out by a few steps of Lloyd's iteration."""
    drawn = np.random.default_rng(0).permutation(len(points))[:count]
    return lloyd(points, np.unique(points[drawn], axis=0), LLOYD_STEPS if count < len(points) else 0)


def lloyd(points: np.ndarray, centres: np.ndarray, steps: int) -> np.ndarray:
    """Each step moves every centre to the mean of the points nearest to it, if there are any."""
    for _ in range(steps):
        owners, count = nearest(points, centres, 1)[1][:, 0], len(points)
        members = sparse.csc_array((np.ones(count), owners, np.arange(count + 1)), (len(centres), count))
        sizes = np.bincount(owners, minlength=len(centres))[:, None]
        centres = np.where(sizes > 0, members @ points / sizes.clip(min=1), centres)
    return centres
