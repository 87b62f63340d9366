"""One fit and its check: the procedure that the data and each of its surrogates go through alike."""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from koopscope import memory
from koopscope.data import Snapshots
from koopscope.data.geometry import Geometry
from koopscope.errors import DataError
from koopscope.estimation import residuals, whitening
from koopscope.estimation.basis import Basis
from koopscope.estimation.features import Bound
from koopscope.estimation.holdout import divide, latest, split, usable_pairs
from koopscope.estimation.operator import Operator
from koopscope.estimation.pairs import Pairs
from koopscope.estimation.residuals import GROUPS
from koopscope.parallel import single_threaded_blas, worker_count

PAIRS_PER_DIRECTION = 4
RECHECKED = 20_000  # of the pairs held out before an update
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
    def of(
        cls, data: Snapshots, dictionary: Bindable, holdout: float, measure_preserving: bool, groups: int = GROUPS
    ) -> "Estimate":
        fitted, held_out = split(data, dictionary.window, holdout)
        per_entry = data.geometry.dtype.itemsize * (MATRICES + 8 * worker_count())
        memory.require(lambda size: float(per_entry) * size**2, dictionary.functions(data), "functions")
        basis = dictionary.bind(data, fitted)
        if data.geometry.is_streamed and not isinstance(basis.features, Bound):
            raise DataError("This dictionary needs its data in memory. Use data.head(count).load(), or another one.")
        whitened = whitening.whiten(basis, data.geometry, fitted, _rank(basis, fitted, holdout))
        operator = Operator.of(basis, whitened, measure_preserving)
        return cls(data, fitted, held_out, operator, residuals.of_eigenpairs(operator, held_out or fitted, groups))

    @single_threaded_blas()
    def extended(self, data: Snapshots, window: int, holdout: float) -> "Estimate | None":
        """The estimate for `data`, which begins with this one's, from the sums over its further pairs alone.

        It is None where the functions cannot be kept, or where the record was too short to hold any pairs out.
        """
        operator, first = self.operator, len(self.data.states) - 1
        basis, features = operator.basis, operator.basis.features
        if (added := usable_pairs(data, window).between(first, len(data.states))).count == 0:
            raise DataError(
                f"The new snapshots are too few to fill a window of {window:,}. "
                "If they carry on from the last of the model's, pass continues=True."
            )
        is_short = holdout and self.held_out is None
        if is_short or not isinstance(features, Bound) or not basis.extends or features.geometry.is_wide:
            return None
        geometry = Geometry(data.states, features.geometry.scale, features.geometry.mean)
        basis = replace(basis, features=features.on(geometry))
        new_fitted, new_held = divide(added, int(added.listed()[1].max()) + window, window, holdout)
        fitted = _united([self.fitted, new_fitted], data)
        held_out = self.held_out and _united([latest(self.held_out, RECHECKED), new_held], data)
        rank = _rank(basis, fitted, holdout)
        whitened = whitening.extend(operator.whitened, basis, geometry, new_fitted, fitted, rank)
        operator = Operator.of(basis, whitened, operator.measure_preserving)
        checked = held_out or latest(fitted, RECHECKED + new_fitted.count)
        return Estimate(data, fitted, held_out, operator, residuals.of_eigenpairs(operator, checked))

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


def _rank(basis: Basis, fitted: Pairs, holdout: float) -> int:
    rank = min(basis.rank or basis.size, basis.size)
    # As the rank nears the number of pairs, h vanishes at every eigenvalue, true or not.
    return min(rank, max(fitted.count // PAIRS_PER_DIRECTION, 2)) if holdout else rank


def _united(parts: list[Pairs | None], data: Snapshots) -> Pairs:
    """Listed outright, so that a chain of updates does not keep every earlier record alive."""
    starts, steps = map(np.concatenate, zip(*(part.listed() for part in parts if part), strict=True))
    return Pairs.of((starts, steps), data.weights)
