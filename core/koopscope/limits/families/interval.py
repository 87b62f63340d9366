"""Maps of [0, 1] that send each of the intervals …, I₋₁, I₀, I₁, … affinely onto the next.

The intervals shrink toward both ends. Where the ratio of their lengths tends to α, the spectrum is the annulus
√α ≤ |z| ≤ 1/√α, whatever the ratio was before: Colbrook, Mezić and Stepanenko's Lemma 2.11.
K is copies of one weighted shift, so the intervals' indicator functions attain every residual there is.
"""

import numpy as np
import param
import xarray as xr
from scipy.linalg import eigvalsh_tridiagonal

from koopscope.errors import DataError
from koopscope.limits.families.base import Trap
from koopscope.limits.regions import Region

STRIDE = 6  # intervals toward each end, for each unit of depth or effort


class IntervalMap(Trap):
    """The lengths shrink by `ratio` at first and more slowly beyond the trap, as in the proof of Theorem 2.9."""

    title = "Interval map"
    radius = 1.9

    ratio = param.Number(0.36, bounds=(0.35, 0.95), doc="Of each interval's length to the last one's, before the trap.")

    @property
    def last_ratio(self) -> float:
        return self.ratio + (1 - self.ratio) ** 2 if self.depth else self.ratio

    @property
    def spectrum(self) -> Region:
        return Region((self.last_ratio**0.5, self.last_ratio**-0.5))

    def pseudospectrum(self, tolerance: float) -> Region:
        """Known without a trap: the spectrum's radii are then the norms of K and of its inverse, so h is a distance."""
        if self.depth:
            raise DataError("The pseudospectrum is known in closed form only without a trap. Use depth=None.")
        return Region((max(self.ratio**0.5 - tolerance, 0), self.ratio**-0.5 + tolerance))

    @staticmethod
    def reach(effort: int) -> int:
        """How many intervals toward each end an attempt uses."""
        return STRIDE * effort

    def lengths(self, index: np.ndarray, count: int | None = None) -> np.ndarray:
        """Of the intervals with these numbers: exactly, or as the share of `count` evenly spaced points in each."""
        outward = np.where(index < 0, -1 - index, index) + np.array([[0], [1]])
        before = np.minimum(outward, self.reach(self.depth) + 1) if self.depth else outward
        to_end = self.ratio**before * self.last_ratio ** (outward - before) / 2
        if count is not None:
            # An interval holds its left end and not its right, so a point at 1/2 is counted once.
            to_end = np.where(index < 0, np.ceil(to_end * count - 0.5), np.floor(to_end * count + 0.5)) / count
        return to_end[0] - to_end[1]

    def features(self, size: int, count: int | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The `size` central indicator functions before and after a step from `count` evenly spaced points.

        The points of one interval give equal rows, which are merged, so a count costs nothing. None is exact.
        """
        index = np.arange(size + 1) - size // 2 - 1
        scale = np.sqrt(self.lengths(index, count))[:, None] / np.sqrt(self.lengths(index[1:]))
        return scale * np.eye(size + 1, size, -1), scale * np.eye(size + 1, size)

    def enough(self, size: int) -> int:
        """A count that measures each of the intervals that `size` functions involve to 0.1%."""
        return int(1_000 / self.lengths(np.arange(size // 2 + 1)).min())

    def _answer(self, effort: int) -> xr.Dataset:
        size = 2 * self.reach(effort)
        psi_x, psi_y = self.features(size)
        a, ell = psi_x.T @ psi_y, (psi_y**2).sum(axis=0)
        # For a weighted shift h depends only on |z|, and H is tridiagonal.
        radii = np.linspace(0, 2**0.5 * self.radius, 400)
        squares = [eigvalsh_tridiagonal(ell + r**2, -r * a.diagonal(1), "i", (0, 0))[0] for r in radii]
        residual = np.interp(np.hypot(self._axis, self._axis[:, None]), radii, np.sqrt(np.clip(squares, 0, None)))
        return self._below(0.2 * 0.55 ** (effort - 1), residual, np.linalg.eigvals(a).astype(complex), size=size)
