"""Analytic expanding maps of the circle, and their Ruelle-Pollicott resonances.

The resonances are the eigenvalues of the transfer operator on analytic functions. They are the rates at which
correlations decay, and Wormell proves that EDMD converges to them although they are not L² eigenvalues of K.
"""

from typing import Any

import numpy as np
import param
import xarray as xr

from koopscope.errors import DataError, require_number
from koopscope.limits.resonance.waves import leading_first, misses, nodes, waves
from koopscope.progress import checkpoint
from koopscope.settings import Settings

COEFFICIENT: dict[str, Any] = {"bounds": (-5, 5), "softbounds": (-0.5, 0.5), "step": 0.01}
HIGHEST_WAVENUMBER, CHECK_WAVENUMBER = 192, 144
AGREEMENT = 1e-5
SMALLEST = 0.02  # below this, rounding scatters the eigenvalue 0


class ExpandingMap(Settings):
    """x → degree·x + sine·sin(sine_wave·x) + cosine·cos(cosine_wave·x), modulo 2π."""

    degree = param.Integer(4, bounds=(2, 6), label="Degree", doc="How many times the circle is wrapped round itself.")
    sine = param.Number(-0.4, **COEFFICIENT, label="Sine coefficient", doc="The size of the sine term.")
    cosine = param.Number(0.08, **COEFFICIENT, label="Cosine coefficient", doc="The size of the cosine term.")
    sine_wave = param.Integer(6, bounds=(1, 8), label="Sine wavenumber", doc="The sine term's waves round the circle.")
    cosine_wave = param.Integer(3, bounds=(1, 8), label="Cosine wavenumber", doc="The same, of the cosine term.")

    def __call__(self, x: np.ndarray) -> np.ndarray:
        return self.degree * x + self.sine * np.sin(self.sine_wave * x) + self.cosine * np.cos(self.cosine_wave * x)

    def slope(self, x: np.ndarray) -> np.ndarray:
        p, q = self.sine_wave, self.cosine_wave
        return self.degree + p * self.sine * np.cos(p * x) - q * self.cosine * np.sin(q * x)

    @property
    def formula(self) -> str:
        terms = [(self.sine, f"sin {self.sine_wave}x"), (self.cosine, f"cos {self.cosine_wave}x")]
        return f"{self.degree}x" + "".join(f" {'−+'[size > 0]} {abs(size):g} {wave}" for size, wave in terms if size)

    def quadrature(self, wavenumber: int) -> np.ndarray:
        """Nodes enough for products of waves with their images, and with the invariant density."""
        require_number("The wavenumber", wavenumber, 1, HIGHEST_WAVENUMBER, whole=True)
        slopes = self.slope(nodes(2048))
        if slopes.min() <= 1:
            raise DataError(
                f"{self.formula} is not expanding: its slope falls to {slopes.min():.2f}, and must stay above 1. "
                "Raise the degree, or make the coefficients smaller."
            )
        return nodes(int(wavenumber * (slopes.max() + 1)) + 4 * HIGHEST_WAVENUMBER)

    def resonances(self) -> xr.Dataset:
        """The `resonance`s from the largest down, with the invariant density and a correlation that they govern.

        They come from a Fourier-Galerkin matrix of the transfer operator. Its `change` from a smaller one estimates
        each error, and the list stops at the first that has not settled.
        """
        x = self.quadrature(HIGHEST_WAVENUMBER)
        psi_x = waves(x, HIGHEST_WAVENUMBER)
        transfer = waves(self(x), HIGHEST_WAVENUMBER).T @ psi_x / len(x)
        checkpoint()
        values, coarse = np.linalg.eigvals(transfer).astype(complex), 2 * CHECK_WAVENUMBER + 1
        values = values[leading_first(values)]
        change = misses(values, np.linalg.eigvals(transfer[:coarse, :coarse]))
        kept = np.logical_and.accumulate((change < AGREEMENT) & (np.abs(values) > SMALLEST))
        if kept.sum() < 2:
            raise DataError(
                f"{self.formula} has no resonance between {SMALLEST} and 1 that {HIGHEST_WAVENUMBER} waves resolve. "
                "Make a coefficient larger if the map is nearly linear, or smaller if it is barely expanding."
            )
        density = np.r_[1, np.linalg.solve(np.eye(len(transfer) - 1) - transfer[1:, 1:], transfer[1:, 0])]
        correlation = _correlation(transfer, psi_x, psi_x @ density, np.exp(np.cos(x - 1)))
        return xr.Dataset(
            {
                "resonance": ("rank", values[kept]),
                "change": ("rank", change[kept]),
                "invariant_coefficient": ("wave", density),
                "correlation": ("lag", correlation),
            },
            {"lag": np.arange(len(correlation))},
        )


def _correlation(transfer: np.ndarray, psi_x: np.ndarray, density: np.ndarray, g: np.ndarray) -> np.ndarray:
    """∫ g·(g∘fⁿ) dμ for the centred g, relative to n = 0."""
    g = g - np.mean(g * density)
    test, pushed = np.array([g, g * density]) @ psi_x
    values = []
    for _ in range(25):
        values.append(test @ pushed)
        pushed = transfer @ pushed
    return np.array(values) / values[0]
