"""A system with a known spectrum, and one sequence of ever more thorough attempts to compute it."""

from typing import Any, ClassVar, Self

import numpy as np
import param
import xarray as xr

from koopscope.errors import DataError
from koopscope.limits.regions import CIRCLE, Region
from koopscope.model import Model
from koopscope.parallel import parallel_map
from koopscope.settings import Settings

EFFORTS = range(1, 9)
GRID_POINTS = 141
LEEWAY = 0.15  # an answer further from the truth than this and its own tolerance counts as wrong


class Family(Settings):
    title: ClassVar[str]
    radius: ClassVar[float] = 1.4  # of the window in which the answer is sought

    @property
    def spectrum(self) -> Region:
        """The true answer: the approximate point spectrum, unless the family says otherwise."""
        return CIRCLE

    def attempt(self, effort: int) -> xr.Dataset:
        """EDMD's eigenvalues `edmd` and the verified points `found`, with their distances from the truth.

        A greater `effort`, from 1 to 8, has more functions, more snapshots and a smaller tolerance.
        """
        if effort not in EFFORTS:
            raise DataError(f"The effort must be a whole number from 1 to {EFFORTS[-1]}, not {effort!r}.")
        answer = self._answer(int(effort))
        false, missed = self.spectrum.errors(answer["found"].values)
        error = max(false, missed)
        return answer.assign(
            false=false,
            missed=missed,
            error=error,
            edmd_error=max(self.spectrum.errors(answer["edmd"].values)),
            wrong=error > answer.attrs["tolerance"] + LEEWAY,
        ).assign_coords(effort=effort)

    def errors(self) -> xr.Dataset:
        """The Hausdorff distance of each attempt from the truth, and of EDMD's eigenvalues, over "effort"."""
        attempts = parallel_map(self.attempt, EFFORTS)
        return xr.concat([attempt[["error", "edmd_error", "wrong"]].drop_attrs() for attempt in attempts], "effort")

    def _answer(self, effort: int) -> xr.Dataset:
        raise NotImplementedError

    @property
    def _axis(self) -> np.ndarray:
        return np.linspace(-self.radius, self.radius, GRID_POINTS)

    def _below(self, tolerance: float, residual: np.ndarray, edmd: np.ndarray, **attrs: Any) -> xr.Dataset:
        """Supplementary Algorithm 2: the grid points whose residual is below the tolerance."""
        axis = self._axis
        found = (axis + 1j * axis[:, None])[residual < tolerance]
        return xr.Dataset(
            {"edmd": ("mode", edmd), "found": ("point", found), "residual": (("im", "re"), residual)},
            {"im": axis, "re": axis},
            attrs | {"tolerance": tolerance},
        )

    def _from_features(self, tolerance: float, psi_x: np.ndarray, psi_y: np.ndarray, **attrs: Any) -> xr.Dataset:
        # These matrices are triangular. The model's change of basis would scatter their zero eigenvalues by rounding.
        edmd = np.linalg.eigvals(np.linalg.solve(psi_x.T @ psi_x, psi_x.T @ psi_y)).astype(complex)
        residual = Model.from_features(psi_x, psi_y).pseudospectrum(self._axis, self._axis).values
        return self._below(tolerance, residual, edmd, **attrs)


class Trap(Family):
    """A system that agrees with a simpler one, its `decoy`, everywhere but in one hidden place."""

    depth = param.Integer(2, bounds=(1, EFFORTS[-1]), allow_None=True, doc="Only a greater effort reaches the trap.")

    @property
    def decoy(self) -> Self:
        return self.replace(depth=None)
