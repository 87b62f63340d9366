"""A shift on the positive integers: each member of a queue steps to the one before it, and the rest stay put.

An endless queue has the unit circle as its approximate point spectrum. One that ends has {0, 1}, yet residuals
near zero over most of the disk: Colbrook, Mezić and Stepanenko's Lemma 2.16. This is one of the infinitely many
queues that the proof of their Theorem 2.15 runs side by side.
"""

import numpy as np
import xarray as xr

from koopscope.limits.families.base import Trap
from koopscope.limits.regions import CIRCLE, Region

FIRST_MEMBERS = 24
STRIDE = 16  # integers for each unit of depth or effort


class IntegerShift(Trap):
    """The queue is 1 to 24, and after a gap that grows with the depth, every later integer."""

    title = "Shift on the integers"

    @property
    def spectrum(self) -> Region:
        return CIRCLE if self.depth else Region(points=(0, 1))

    @staticmethod
    def snapshots(effort: int) -> int:
        return STRIDE * (effort + 1) + 1

    def step(self, states: np.ndarray) -> np.ndarray:
        resumes = self.snapshots(self.depth) + 1 if self.depth else np.inf
        queuing = (states <= FIRST_MEMBERS) | (states > resumes)
        return np.select([states == resumes, queuing], [FIRST_MEMBERS, np.maximum(states - 1, 1)], states)

    def _answer(self, effort: int) -> xr.Dataset:
        states = np.arange(1, self.snapshots(effort) + 1)
        psi_x, psi_y = (np.equal.outer(points, states[:-1]).astype(float) for points in (states, self.step(states)))
        return self._from_features(0.25 / effort**0.5, psi_x, psi_y, size=len(states) - 1, snapshots=len(states))
