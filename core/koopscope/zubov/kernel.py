"""The linear-radial kernel k(u, v) = (u·v) ρ(|u − v| / width), with Wendland's ρ(r) = (1 − r)₊⁴ (4r + 1).

Its functions vanish at the origin, which is the equilibrium. Its support is compact, so its matrices are sparse.
Source: Tang, arXiv 2608.01018.
"""

from collections.abc import Iterator

import numba
import numpy as np
from scipy import sparse

from koopscope.progress import checkpoint

CHUNK = 1024  # rows built at once


class Kernel:
    """`centres` are the points given, in `order`: sorted into cells by their first two coordinates.

    That order finds a point's neighbours without a search, and makes the Gram matrix banded.
    """

    def __init__(self, points: np.ndarray, spacing: float, width: float) -> None:
        self.width, self._side = width, spacing
        self._corner = points[:, :2].min(axis=0) - spacing / 2
        cells = ((points[:, :2] - self._corner) / spacing).astype(np.int64)
        self._shape = cells.max(axis=0) + 1
        keys = cells[:, 0] * self._shape[1] + cells[:, 1]
        self.order = np.argsort(keys, kind="stable")
        self.centres = points[self.order]
        self._firsts = np.searchsorted(keys[self.order], np.arange(self._shape.prod() + 1))
        # How many places from the diagonal the Gram matrix reaches, at most.
        first = self.centres[:, 0]
        last_near = np.searchsorted(np.minimum.accumulate(first[::-1])[::-1], first + width) - 1
        self.band = int((last_near - np.arange(len(first))).max())

    def blocks(self, points: np.ndarray) -> Iterator[sparse.csr_array]:
        """k(points, centres), a few rows at a time."""
        for start in range(0, max(len(points), 1), CHUNK):
            checkpoint()
            some = np.ascontiguousarray(points[start : start + CHUNK])
            places = (some[:, :2] - self._corner) / self._side
            rows = _rows(some, places, self.centres, self._firsts, self._shape, self.width, self.width / self._side)
            yield sparse.csr_array(rows, shape=(len(some), len(self.centres)))

    def matrix(self, points: np.ndarray) -> sparse.csr_array:
        return sparse.vstack(list(self.blocks(points)), format="csr")

    def combine(self, coefficients: np.ndarray, points: np.ndarray) -> np.ndarray:
        """Σⱼ coefficientsⱼ k(points, centreⱼ)."""
        return np.concatenate([block @ coefficients for block in self.blocks(points)])


@numba.njit(cache=True, nogil=True, fastmath=True)
def _rows(
    points: np.ndarray,
    places: np.ndarray,
    centres: np.ndarray,
    firsts: np.ndarray,
    shape: np.ndarray,
    width: float,
    reach: float,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The values, columns and row starts of a CSR matrix. `places` and `reach` are measured in cells."""
    runs = np.zeros((len(points), int(2 * reach) + 2, 2), np.int64)  # of candidates, one in each strip of cells
    room = 0
    for i in range(len(points)):
        across, up = places[i, 0], places[i, 1]
        lowest = max(int(across - reach), 0)
        for strip in range(lowest, min(int(across + reach) + 1, shape[0])):
            gap = max(strip - across, across - strip - 1, 0.0)
            half = max(reach * reach - gap * gap, 0.0) ** 0.5
            first = firsts[strip * shape[1] + min(max(int(up - half), 0), shape[1])]
            last = firsts[strip * shape[1] + min(max(int(up + half) + 1, 0), shape[1])]
            runs[i, strip - lowest, 0], runs[i, strip - lowest, 1] = first, last
            room += last - first

    values, columns, starts = np.empty(room), np.empty(room, np.int32), np.zeros(len(points) + 1, np.int32)
    count = 0
    for i in range(len(points)):
        for run in range(runs.shape[1]):
            for j in range(runs[i, run, 0], runs[i, run, 1]):
                square = product = 0.0
                for axis in range(points.shape[1]):
                    square += (points[i, axis] - centres[j, axis]) ** 2
                    product += points[i, axis] * centres[j, axis]
                if square < width * width:
                    r = np.sqrt(square) / width
                    values[count], columns[count] = product * (1 - r) ** 4 * (4 * r + 1), j
                    count += 1
        starts[i + 1] = count
    return values[:count].copy(), columns[:count].copy(), starts
