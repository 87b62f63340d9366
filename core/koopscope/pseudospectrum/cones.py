"""The bound that one unit vector v gives on the whole plane.

    h(z)² ≤ |z − ρ|² + r²,    ρ = v*Av,    r² = v*Lv − |ρ|².

For an eigenvector of A, ρ is its eigenvalue and r its residual.
"""

from itertools import product

import numpy as np

from koopscope.estimation.basis import times
from koopscope.progress import checkpoint

PATCH = 32


class Cones:
    """The bounds from all the eigenvectors of A."""

    def __init__(self, ell: np.ndarray, eigenvalues: np.ndarray, eigenvectors: np.ndarray) -> None:
        self.centres = eigenvalues
        self.vectors = eigenvectors
        energies = np.vecdot(eigenvectors.T, times(ell, eigenvectors).T).real
        self.floors = np.maximum(energies - abs(eigenvalues) ** 2, 0)
        self._coefficients = np.stack([np.ones(len(ell)), -2 * eigenvalues.real, -2 * eigenvalues.imag, energies])

    def squares(self, re: np.ndarray, im: np.ndarray) -> np.ndarray:
        """The least bound on h² at each pixel."""
        across = (re[:, None] - self.centres.real) ** 2 + self.floors
        up = (im[:, None] - self.centres.imag) ** 2
        squares = np.empty((len(im), len(re)))
        for rows, columns in product(_patches(len(im)), _patches(len(re))):
            checkpoint()
            x, y = across[columns], up[rows]
            # Most cones lie above some other one throughout a patch.
            rivals = x.min(0) + y.min(0) <= (x.max(0) + y.max(0)).min()
            squares[rows, columns] = (y.T[rivals, :, None] + x.T[rivals, None, :]).min(0)
        return squares

    def at(self, points: np.ndarray, which: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Bounds on h² at each point, shaped (points, eigenvectors)."""
        powers = np.stack([abs(points) ** 2, points.real, points.imag, np.ones(len(points))], axis=1)
        return powers @ self._coefficients[:, which]

    def least(self, z: complex) -> float:
        return float((abs(z - self.centres) ** 2 + self.floors).min())

    def best_vectors(self, points: np.ndarray, most: int, rivalry: float = 0) -> np.ndarray:
        """Eigenvectors that give the least bound at one of `points`, lowest bound first.

        After them come those whose bound is somewhere less than `rivalry` times the least, closest first.
        """
        # Most cones lie far above some other one throughout a disk that holds the points.
        distances, reach = abs(self.centres - points.mean()), abs(points - points.mean()).max()
        highest = ((distances + reach) ** 2 + self.floors).min()
        near = np.flatnonzero((distances - reach).clip(min=0) ** 2 + self.floors <= max(rivalry, 1) * highest)
        squares = self.at(points, near)
        least = squares.min(1)
        chosen = list(squares.argmin(1)[least.argsort()])
        if rivalry:
            ratios = (squares / least.clip(min=1e-12)[:, None]).min(0)
            chosen.extend(ratios.argsort()[: np.sum(ratios < rivalry)])
        return self.vectors[:, near[list(dict.fromkeys(chosen))[:most]]]


def _patches(length: int) -> list[slice]:
    return [slice(start, start + PATCH) for start in range(0, length, PATCH)]
