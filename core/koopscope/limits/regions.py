"""Spectra that are known exactly, and how far an answer is from one."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

SPACING = 0.01  # of the points that stand for a whole annulus


class Region(NamedTuple):
    """Isolated `points`, and the closed annulus between two `radii` if there is one."""

    radii: tuple[float, float] | None = None
    points: tuple[complex, ...] = ()

    def distance(self, z: np.ndarray) -> np.ndarray:
        distances = [np.abs(z - point) for point in self.points]
        if self.radii:
            distances.append(np.abs(np.abs(z) - np.abs(z).clip(*self.radii)))
        return np.min(distances, axis=0)

    def errors(self, answer: np.ndarray) -> tuple[float, float]:
        """How far the answer strays from the region, and how far the region lies from the answer.

        The larger is the Hausdorff distance. An empty answer claims nothing and misses everything.
        """
        if not len(answer):
            return 0.0, np.inf
        missed, _ = KDTree(_planar(answer)).query(_planar(self._samples()))
        return float(self.distance(answer).max()), float(missed.max())

    def _samples(self) -> np.ndarray:
        if not self.radii:
            return np.array(self.points, complex)
        inner, outer = self.radii
        radii = np.linspace(inner, outer, 1 + int(np.ceil((outer - inner) / (4 * SPACING))))
        return np.r_[self.points, np.outer(radii, np.exp(1j * np.arange(0, 2 * np.pi, SPACING))).ravel()]


CIRCLE = Region((1.0, 1.0))


def _planar(z: np.ndarray) -> np.ndarray:
    return np.c_[z.real, z.imag]
