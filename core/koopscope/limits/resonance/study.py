"""EDMD on an expanding map under a chosen sampling density, measured against the true resonances."""

import numpy as np
import xarray as xr

from koopscope.errors import DataError, require_number
from koopscope.lazy import lazy
from koopscope.limits.resonance import modes, projection, rates
from koopscope.limits.resonance.expanding import ExpandingMap
from koopscope.limits.resonance.sampled import Sampled
from koopscope.limits.resonance.waves import leading_first, misses, moments

FOLLOWED = 3  # resonances whose errors are tracked
COINCIDENT = 1e-6
MOST_BUNCHING = 3


class ResonanceStudy:
    """`bunching` κ samples from a density proportional to exp(κ cos x), and None from the invariant one."""

    def __init__(self, system: ExpandingMap, bunching: float | None = None) -> None:
        if not isinstance(system, ExpandingMap):
            raise DataError(f"Resonances are studied on an ExpandingMap, not {type(system).__name__}.")
        require_number("The bunching", 0 if bunching is None else bunching, -MOST_BUNCHING, MOST_BUNCHING)
        self.reference = system.resonances()
        self.sampled = Sampled(system.replace(), self.reference["invariant_coefficient"].values, bunching)

    @lazy
    def followed(self) -> np.ndarray:
        """The leading resonances after 1, one of each conjugate or coincident pair."""
        values = self.reference["resonance"].values[1:]
        upper = values[values.imag >= 0]
        return upper[np.abs(np.diff(upper, prepend=np.inf)) > COINCIDENT][:FOLLOWED]

    def eigenpairs(self, wavenumber: int) -> xr.Dataset:
        """EDMD's eigenvalues with infinite data and waves up to `wavenumber`, with their L² residuals.

        `error` is the distance from each `followed` resonance to the nearest of them.
        """
        weight, psi_x, psi_y = self.sampled.quadrature(wavenumber)
        values, vectors = np.linalg.eig(np.linalg.solve(*moments(psi_x, psi_y, weight)))
        before, after = psi_x @ vectors, psi_y @ vectors
        residual = np.sqrt(weight @ np.abs(after - values * before) ** 2 / (weight @ np.abs(before) ** 2))
        order = leading_first(values)
        return xr.Dataset(
            {
                "eigenvalue": ("mode", values[order].astype(complex)),
                "residual": ("mode", residual[order]),
                "resonance": self.reference["resonance"],
                "followed": ("target", self.followed),
                "error": ("target", misses(self.followed, values)),
            },
            attrs={"highest_wavenumber": wavenumber},
        )

    def against_size(self) -> xr.Dataset:
        """`size_error` against the wavenumber, with its exponential `rate`."""
        return rates.against_size(self.sampled, self.followed)

    def against_count(self, seed: int = 0) -> xr.Dataset:
        """`count_error` against the number of random snapshots, with its `slope`."""
        require_number("The seed", seed, 0, whole=True)
        return rates.against_count(self.sampled, seed)

    def correlations(self) -> xr.Dataset:
        """The autocorrelation of exp(cos(x − 1)), and the `decay` that the leading resonance predicts."""
        lags = self.reference["lag"]
        return self.reference[["correlation"]].assign(decay=np.abs(self.followed[0]) ** lags)

    def modes(self, wavenumber: int) -> xr.Dataset:
        """The `left` and `right` modes of the leading resonance, and how much each still changes."""
        multiplicity = np.sum(np.abs(self.reference["resonance"].values - self.followed[0]) < COINCIDENT)
        return modes.modes(self.sampled, self.followed[0], int(multiplicity), wavenumber)

    def projection(self, wavenumber: int) -> xr.Dataset:
        """Least squares under the sampled density, beside a cut-off Fourier series."""
        return projection.projection(self.sampled, wavenumber)

    def densities(self) -> xr.Dataset:
        """The map's graph, with the invariant and the sampled density, each of mean 1."""
        x, sampled = np.linspace(0, 2 * np.pi, 1201), self.sampled
        curves = {"image": sampled.system(x), "invariant": sampled.invariant(x), "sampled": sampled.density(x)}
        return xr.Dataset({name: ("x", values) for name, values in curves.items()}, {"x": x})
