"""The twisted disk: (r, θ) → (r, θ + π + φ(r/ρ)), where φ is a smooth bump of height 1 on [1/4, 3/4].

Outside the radius 3ρ/4 it is the half-turn, whose spectrum is {±1}; its own is the unit circle, however small ρ is.
This is the map Z of Colbrook, Mezić and Stepanenko's Theorem 2.6, and one stage of its proof.
"""

import numpy as np
import xarray as xr
from scipy.spatial import KDTree

from koopscope.limits.families.base import Trap
from koopscope.limits.families.fibred import diagonal, midpoints, smooth_step
from koopscope.limits.regions import CIRCLE, Region

RINGS_PER_HALVING = 8  # times the effort


class TwistedDisk(Trap):
    """The twist lies within the radius 2^−depth, and an attempt samples outside the radius 2^−effort."""

    title = "Twisted disk"

    @property
    def spectrum(self) -> Region:
        return CIRCLE if self.depth else Region(points=(-1, 1))

    def turn(self, radius: np.ndarray) -> np.ndarray:
        if not self.depth:
            return np.full(np.shape(radius), np.pi)
        return np.pi + smooth_step(1 - np.abs(3 * radius * 2.0**self.depth - 2))

    def _answer(self, effort: int) -> xr.Dataset:
        areas = midpoints(np.geomspace(4.0**-effort, 1, RINGS_PER_HALVING * effort**2 + 1))
        entries = diagonal(self.turn(np.sqrt(areas)))
        # Each function has the residual √(|z − a|² + 1 − |a|²): a distance in three dimensions.
        distinct = np.unique(entries.round(12))
        tips = np.c_[distinct.real, distinct.imag, np.sqrt((1 - np.abs(distinct) ** 2).clip(min=0))]
        residual, _ = KDTree(tips).query(np.stack(np.meshgrid(self._axis, self._axis, 0), axis=-1)[:, :, 0])
        return self._below(0.4 / (effort + 1), residual, entries, size=len(entries), snapshots=areas.size)
