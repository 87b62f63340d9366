"""A rectangle of the complex plane."""

from typing import NamedTuple

import numpy as np

HOME = 1.3
POINTS = 192  # along each side of a finished picture


class Window(NamedTuple):
    left: float = -HOME
    right: float = HOME
    bottom: float = -HOME
    top: float = HOME

    def is_like(self, other: "Window") -> bool:
        """To within a pixel."""
        return np.allclose(self, other, rtol=0, atol=1e-3 * (self.right - self.left))

    def axes(self, points: int = POINTS) -> tuple[np.ndarray, np.ndarray]:
        return np.linspace(self.left, self.right, points), np.linspace(self.bottom, self.top, points)
