"""The skew product (x, y) → (x, y + f(x)) on the torus: Colbrook, Mezić and Stepanenko's Lemma 2.13.

Its spectrum is the unit circle in any case; the question is whether it has eigenvalues. Where f rises throughout,
only 1 is one. A plateau f = c, however narrow, adds every exp(ijc), and those are dense in the circle.
"""

import numpy as np
import xarray as xr
from scipy.special import diric

from koopscope.limits.families.base import Trap
from koopscope.limits.families.fibred import diagonal, midpoints, smooth_step
from koopscope.limits.regions import CIRCLE, Region

PLATEAU = np.pi * (3 - 5**0.5)  # the golden angle, whose multiples spread most evenly
LAGS_PER_STRIP = 8
CONVINCING_SHARE = 0.5  # Supplementary Algorithm 7 says yes above it and no below 1/4; no attempt falls between


class SkewProduct(Trap):
    """The plateau is centred on x = π, and fills most of a strip only once the effort exceeds the depth."""

    title = "Skew product"

    @property
    def spectrum(self) -> Region:
        """The closure of the eigenvalues."""
        return CIRCLE if self.depth else Region(points=(1,))

    @staticmethod
    def strip_width(effort: int) -> float:
        return np.pi / 2 ** (effort + 1)

    def turn(self, x: np.ndarray | float) -> np.ndarray:
        offset = np.subtract(x, np.pi)
        if not self.depth:
            return PLATEAU + offset
        return PLATEAU + offset * smooth_step((np.abs(offset) / self.strip_width(self.depth) - 0.3) / 0.5)

    def _answer(self, effort: int) -> xr.Dataset:
        strips = round(2 * np.pi / self.strip_width(effort))
        turns, lags = self.turn(midpoints(np.linspace(0, 2 * np.pi, strips + 1))), LAGS_PER_STRIP * strips
        # The RAGE average of exp(iy) on each strip. It stays on its strip, so the sum over lags is a Dirichlet kernel.
        shares = diric(turns[:, :, None] - turns[:, None], 2 * lags + 1).mean(axis=(1, 2))
        angles = np.median(turns[shares > CONVINCING_SHARE], axis=1)
        powers = np.arange(-4 * (effort + 1), 4 * (effort + 1) + 1)  # an eigenfunction's powers are eigenfunctions
        found = np.unique(np.r_[1, np.exp(1j * np.outer(angles, powers)).ravel()].round(12))
        entries = diagonal(turns)
        return xr.Dataset(
            {"edmd": ("mode", entries), "found": ("point", found), "share": shares.max()},
            attrs={"size": len(entries), "snapshots": turns.size, "lags": lags, "tolerance": 1 / (4 * (effort + 1))},
        )
