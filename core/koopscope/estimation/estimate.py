"""One fit and its check: the procedure that the data and each of its surrogates go through alike."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from koopscope import memory
from koopscope.data import Snapshots
from koopscope.estimation import residuals
from koopscope.estimation.basis import Basis
from koopscope.estimation.holdout import split
from koopscope.estimation.operator import Operator
from koopscope.estimation.pairs import Pairs
from koopscope.parallel import single_threaded_blas, worker_count

PAIRS_PER_DIRECTION = 4
MATRICES = 36  # N × N arrays alive at once, the pseudospectrum's included, beside each core's own sums


class Bindable(Protocol):
    @property
    def window(self) -> int: ...

    def functions(self, data: Snapshots) -> int: ...

    def bind(self, data: Snapshots, fitted: Pairs) -> Basis: ...


@dataclass(frozen=True, eq=False)
class Estimate:
    data: Snapshots
    fitted: Pairs
    held_out: Pairs | None
    operator: Operator
    residuals: residuals.Residuals

    @classmethod
    @single_threaded_blas()
    def of(cls, data: Snapshots, dictionary: Bindable, holdout: float, measure_preserving: bool = False) -> "Estimate":
        fitted, held_out = split(data, dictionary.window, holdout)
        per_entry = data.geometry.dtype.itemsize * (MATRICES + 8 * worker_count())
        memory.require(lambda size: float(per_entry) * size**2, dictionary.functions(data), "functions")
        basis = dictionary.bind(data, fitted)
        rank = min(basis.rank or basis.size, basis.size)
        if holdout:
            # As the rank nears the number of pairs, h vanishes at every eigenvalue, true or not.
            rank = min(rank, max(fitted.count // PAIRS_PER_DIRECTION, 2))
        operator = Operator.fit(basis, data.geometry, fitted, rank, measure_preserving)
        return cls(data, fitted, held_out, operator, residuals.of_eigenpairs(operator, held_out or fitted))

    @property
    def worse_residuals(self) -> np.ndarray:
        """What a verdict is passed on: the larger of the held-out and the fitted residual.

        The fitted one is at least h(λ), so a verified eigenvalue lies inside the tolerance's contour. It also
        guards against held-out stretches that happen to be unusually regular.
        """
        return np.maximum(self.residuals.value, self.operator.fitted_residuals)

    @property
    def oscillating(self) -> np.ndarray:
        """Whether each eigenvalue turns. In a series, a period longer than the record is a trend."""
        slowest = 2 * np.pi / self.data.longest if self.data.is_series else 1e-9
        return np.abs(np.angle(self.operator.eigenvalues)) > slowest
