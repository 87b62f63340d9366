"""The sparse kernel of variable bandwidth that ties each point to its nearest landmarks."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from koopscope.diffusion.neighbours import nearest

DECAY = 3.0


@dataclass(frozen=True, eq=False)
class Kernel:
    """w(x, c) ∝ exp(−3s) − exp(−3), with s = (‖x − c‖² − r₂²)₊ / (r² − r₂²), summing to 1 over the landmarks c.

    r is the distance from x to the first landmark left out, so the bandwidth follows the density and w is
    continuous in x. r₂, the distance to the second nearest, keeps the weights graded in high dimensions, where
    all distances are alike except a point's own.
    """

    landmarks: np.ndarray
    neighbours: int

    def __call__(self, points: np.ndarray) -> sparse.csr_array:
        squares, columns = nearest(points, self.landmarks, self.neighbours + 1)
        squares = (squares - squares[:, 1:2]).clip(min=0)
        weights = np.exp(-DECAY * squares[:, :-1] / squares[:, -1:].clip(min=1e-300)) - np.exp(-DECAY)
        weights /= weights.sum(axis=1, keepdims=True)
        starts = np.arange(len(points) + 1) * self.neighbours
        return sparse.csr_array((weights.ravel(), columns[:, :-1].ravel(), starts), (len(points), len(self.landmarks)))
