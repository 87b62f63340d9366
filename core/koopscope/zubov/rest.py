"""Whether a state is a stable equilibrium, judged by the linear part of one step about it."""

from typing import NamedTuple

import numpy as np

from koopscope.errors import DataError
from koopscope.zubov.frame import Frame


class NotAttracting(DataError):
    """An equilibrium without a basin. `decay` is how nearly it has one."""

    def __init__(self, message: str, decay: float) -> None:
        super().__init__(message)
        self.decay = decay


class Linearisation(NamedTuple):
    """One step takes the scaled point u to about drift + matrix·u."""

    drift: np.ndarray
    matrix: np.ndarray
    slack: float  # how far from the fixed point still counts as on it
    doubt: float  # in the moduli of the eigenvalues

    @property
    def fixed_point(self) -> np.ndarray:
        return np.linalg.lstsq(np.eye(len(self.drift)) - self.matrix, self.drift)[0]

    @property
    def exponents(self) -> np.ndarray:
        """Logarithms of the eigenvalues, with the slowest to decay first."""
        logarithms = np.log(np.linalg.eigvals(self.matrix).astype(complex) + 1e-12)
        return logarithms[np.argsort(-logarithms.real)]

    @property
    def decay(self) -> float:
        """E-foldings in one step, of the slowest motion."""
        return float(-self.exponents[0].real)

    def require_stable(self, frame: Frame) -> None:
        name = frame.words(frame.equilibrium)
        if max(np.abs(self.fixed_point).max(), np.abs(self.drift).max() / 2) > self.slack:
            raise DataError(
                f"{name} is not an equilibrium: a state there moves on. "
                "Pass one as `equilibrium`; `ks.zubov.equilibria` finds the stable ones."
            )
        doubt = max(self.doubt, 0.002 * abs(self.exponents[0]))
        if self.decay < -doubt:
            raise NotAttracting(
                f"The equilibrium {name} is unstable: states near it move away, so it has no basin.", self.decay
            )
        if self.decay <= doubt:
            raise NotAttracting(
                f"States near the equilibrium {name} neither approach nor leave it measurably, as when there is no "
                "damping, so no basin can be learned.",
                self.decay,
            )


def distinct(points: np.ndarray, apart: float) -> list[np.ndarray]:
    """The rows, without those within `apart` of an earlier one."""
    found = []
    while len(points):
        found.append(points[0])
        points = points[np.abs(points - points[0]).max(axis=1) > apart]
    return found
