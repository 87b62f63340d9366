"""The linear-radial kernel k(u, v) = (u·v) ρ(|u − v| / width), with Wendland's ρ(r) = (1 − r)₊⁴ (4r + 1).

Its functions vanish at the origin, which is the equilibrium. Its support is compact, so its matrices are sparse.
Source: Tang, arXiv 2608.01018.
"""

import numpy as np
from scipy import sparse

from koopscope.progress import checkpoint
from koopscope.zubov.tiles import Tiles, by_axis, fill_band, fill_rows, fill_sums

CHUNK = 2**17  # points between checkpoints


class Kernel:
    """`centres` are the points given, in `order`: by their first coordinate, which makes the Gram matrix banded."""

    def __init__(self, points: np.ndarray, width: float) -> None:
        self.width, self.order = float(width), np.argsort(points[:, 0], kind="stable")
        self.centres = points[self.order]
        self._axes = by_axis(self.centres)
        first = self._axes[0]
        # How many places from the diagonal the Gram matrix reaches, at most. A centre one width away adds nothing.
        self.band = int((first.searchsorted(first + (1 - 1e-9) * width) - np.arange(len(first))).max()) - 1

    def banded(self) -> np.ndarray:
        """k(centres, centres), with each row's entries from the diagonal on."""
        entries = np.zeros((len(self.centres), self.band + 1))
        fill_band(self._axes, self.width, entries)
        return entries

    def matrix(self, points: np.ndarray, wanted: np.ndarray) -> sparse.csr_array:
        """k(points, centres) in the `wanted` rows. A first pass counts each row's entries, and a second writes them."""
        tiles = Tiles.of(points, np.flatnonzero(wanted), self._axes, self.width)
        starts = np.zeros(len(points) + 1, np.int32)
        fill_rows(tiles, starts, np.empty(0), np.empty(0, np.int32))
        starts = starts.cumsum(dtype=np.int32)
        values, columns = np.empty(starts[-1]), np.empty(starts[-1], np.int32)
        fill_rows(tiles, starts, values, columns)
        return sparse.csr_array((values, columns, starts), (len(points), len(self.centres)))

    def combine(self, coefficients: np.ndarray, points: np.ndarray) -> np.ndarray:
        """Σⱼ coefficientsⱼ k(points, centreⱼ), for one vector of coefficients or for each of several rows."""
        vectors = np.ascontiguousarray(np.atleast_2d(coefficients))
        sums = np.empty((len(vectors), len(points)))
        for rows in np.split(np.arange(len(points)), range(CHUNK, len(points), CHUNK)):
            checkpoint()
            fill_sums(Tiles.of(points, rows, self._axes, self.width), vectors, np.empty_like(vectors), sums)
        return sums.reshape(*coefficients.shape[:-1], len(points))
