"""x → Tx on a torus, for an integer matrix T. Nothing is hidden, and EDMD is wrong for ever all the same.

K sends the wave exp(ik·x) to the one with wavenumber Tᵀk, so any Fourier dictionary falls into chains that run out
of it, and EDMD finds only 0 and 1: Colbrook, Mezić and Stepanenko's Example 2.2. The approximate point spectrum is
the unit circle. The longest chain decides h, so an attempt takes just one, with exact inner products.
"""

from typing import ClassVar

import numpy as np
import xarray as xr

from koopscope.limits.families.base import Family


class Mixing(Family):
    matrix: ClassVar[np.ndarray]

    def step(self, states: np.ndarray) -> np.ndarray:
        return states @ self.matrix.T % (2 * np.pi)

    def chain(self, length: int) -> np.ndarray:
        """The wavenumbers of `length` successive images of one wave, kept as small as they can be."""
        raise NotImplementedError

    def _answer(self, effort: int) -> xr.Dataset:
        length = 4 * (effort + 1)
        waves = np.vstack([np.zeros(len(self.matrix), int), self.chain(length + 1)])
        # By Parseval's identity, Fourier coefficients can stand where values at snapshots would.
        psi_x, psi_y = ((waves[:, None] == part).all(axis=2) * 1.0 for part in (waves[:-1], waves[:-1] @ self.matrix))
        highest = int(np.abs(waves[:-1]).max())
        return self._from_features(0.9 / (effort + 1), psi_x, psi_y, size=length + 1, wavenumber=highest)


class DoublingMap(Mixing):
    """Not invertible: the whole spectrum is the closed disk, but residuals see only its rim."""

    title = "Doubling map"
    matrix = np.array([[2]])

    def chain(self, length: int) -> np.ndarray:
        return 2 ** np.arange(length)[:, None]


class CatMap(Mixing):
    title = "Cat map"
    matrix = np.array([[2, 1], [1, 1]])

    def chain(self, length: int) -> np.ndarray:
        first = np.linalg.matrix_power([[1, -1], [-1, 2]], (length - 1) // 2)[0]  # Tᵀ inverted
        return np.array([first @ np.linalg.matrix_power(self.matrix, steps) for steps in range(length)])
