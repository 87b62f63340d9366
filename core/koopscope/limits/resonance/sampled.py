"""An expanding map together with the density from which its states are drawn."""

from typing import NamedTuple

import numpy as np
from scipy.special import i0

from koopscope.limits.resonance.expanding import ExpandingMap
from koopscope.limits.resonance.waves import moments, waves


class Sampled(NamedTuple):
    system: ExpandingMap
    invariant_coefficients: np.ndarray
    bunching: float | None

    def invariant(self, x: np.ndarray) -> np.ndarray:
        return waves(x, len(self.invariant_coefficients) // 2) @ self.invariant_coefficients

    def density(self, x: np.ndarray) -> np.ndarray:
        """Its mean round the circle is 1."""
        return self.invariant(x) if self.bunching is None else np.exp(self.bunching * np.cos(x)) / i0(self.bunching)

    def quadrature(self, wavenumber: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The density, the waves and their images, at nodes that stand for infinite data."""
        x = self.system.quadrature(wavenumber)
        return self.density(x), waves(x, wavenumber), waves(self.system(x), wavenumber)

    def moments(self, wavenumber: int) -> tuple[np.ndarray, np.ndarray]:
        """G and A with infinite data. Those of a smaller dictionary are their leading blocks."""
        density, psi_x, psi_y = self.quadrature(wavenumber)
        return moments(psi_x, psi_y, density)

    def quantiles(self) -> tuple[np.ndarray, np.ndarray]:
        """The distribution function and its arguments, to draw states by interpolation."""
        x = np.linspace(0, 2 * np.pi, 4097)
        return np.r_[0, self.density((x[:-1] + x[1:]) / 2).cumsum()] / (len(x) - 1), x
