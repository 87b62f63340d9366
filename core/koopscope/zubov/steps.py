"""What the estimator learns from: single steps of the dynamics, in scaled coordinates."""

import math
from dataclasses import dataclass, replace

import numpy as np

from koopscope.zubov.frame import Frame

BLOWN_UP = 1e6  # a scaled distance; ends that are further are NaN


@dataclass(frozen=True, eq=False)
class Steps:
    frame: Frame
    starts: np.ndarray
    ends: np.ndarray
    effort: np.ndarray  # ∫uᵢ² dt along each step, for each variable
    duration: float
    spacing: float = math.nan
    decay: float = math.nan  # e-foldings in one step, of the slowest motion near the equilibrium

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def kept(self) -> np.ndarray:
        """The others are lost: they left the box, or blew up."""
        return self.frame.holds(self.ends)

    def weights(self, cost: np.ndarray) -> np.ndarray:
        """w = exp(−∫ω) for the running cost ω = Σ costᵢ uᵢ², and 0 where the state is lost."""
        weights, kept = np.zeros(len(self)), self.kept
        weights[kept] = np.exp(-self.effort[kept] @ cost)
        return weights

    def take(self, rows: np.ndarray) -> "Steps":
        return replace(self, starts=self.starts[rows], ends=self.ends[rows], effort=self.effort[rows])

    def with_lost(self, starts: np.ndarray) -> "Steps":
        unknown = np.full(starts.shape, np.nan)
        return replace(
            self,
            starts=np.vstack([self.starts, starts]),
            ends=np.vstack([self.ends, unknown]),
            effort=np.vstack([self.effort, unknown]),
        )
