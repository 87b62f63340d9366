"""What a method is asked for, and the pieces that methods share."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from koopscope import memory
from koopscope.errors import DataError
from koopscope.forecasting.lines import Lines, fit_lines
from koopscope.forecasting.past import Past, checked_leads
from koopscope.lazy import lazy
from koopscope.results.eigenpairs import require_tolerance


class Prediction(NamedTuple):
    """Arrays over (start, lead, cell). Only a method that knows how its error varies gives a `spread`."""

    mean: np.ndarray
    spread: np.ndarray | None = None


@dataclass(frozen=True, eq=False)
class Task:
    """Forecasts from ascending `starts`. A method is fitted on the rows up to the first, and reads none past each."""

    past: Past
    starts: np.ndarray
    leads: np.ndarray
    every_cell: bool  # otherwise only the past's sample of them
    tolerance: float | None = None  # for Koopman modes; by default, the elbow

    @classmethod
    def ahead_of(cls, past: Past, steps: int, tolerance: float | None = None) -> "Task":
        """Every cell at the `steps` after the past's start, from the last row that was known there."""
        if tolerance is not None:
            require_tolerance(tolerance)
        leads = checked_leads(past, steps)
        memory.require(lambda count: 96.0 * count * past.data.layout.grid.size, steps, "steps")
        return cls(past, np.array([len(past.values) - 1]), past.wait + leads, True, tolerance)

    @property
    def known(self) -> int:
        return int(self.starts[0]) + 1

    @property
    def cells(self) -> np.ndarray | slice:
        return slice(None) if self.every_cell else self.past.sample

    @property
    def values(self) -> np.ndarray:
        return self.past.values if self.every_cell else self.past.sample_values

    @property
    def target_ticks(self) -> np.ndarray:
        return self.past.ticks[self.starts, None] + self.leads

    @lazy
    def lines(self) -> Lines:
        return fit_lines(self.past, self.values, self.starts)

    def examples(self, lead: int, delays: int = 1, fewest: int = 2) -> np.ndarray:
        """The known rows that have `delays` rows behind them and `lead` ahead, in one trajectory."""
        count = max(self.known - lead, 0)
        rows = np.flatnonzero((self.past.rooms[:count] >= lead) & (self.past.ages[:count] >= delays - 1))
        if len(rows) < fewest:
            raise DataError(f"It needs {fewest} examples of so long a forecast. Give more data, or fewer steps.")
        return rows

    @lazy
    def anomalies(self) -> np.ndarray:
        """Each row's scaled departure from the known climatology; for a field, in principal components."""
        past, stop = self.past, self.starts[-1] + 1
        means = self._climatology @ past.coordinates[: self.known]
        anomalies = past.coordinates[:stop] - (self._waves @ means)[past.phases[:stop]]
        return anomalies @ principal_axes(anomalies[: self.known])[1] if past.is_field else anomalies

    @lazy
    def _waves(self) -> np.ndarray:
        """(phase, wave): the season's harmonics. With all of them, their sum is the mean of each phase."""
        turns = np.outer(np.arange(self.past.period), np.arange(self.past.harmonics + 1)) * 2 * np.pi / self.past.period
        return np.c_[np.cos(turns), np.sin(turns[:, 1:])]

    @lazy
    def _climatology(self) -> np.ndarray:
        """(wave, known row): the weights that give each wave's least-squares coefficient."""
        design = self._waves[self.past.phases[: self.known]]
        return np.linalg.pinv(design.T @ design, 1e-10, hermitian=True) @ design.T

    def restore(self, anomalies: np.ndarray) -> np.ndarray:
        """Forecasts of the leading `anomalies`, over (start, lead, component), as forecasts of the cells."""
        past, values, phases = self.past, self.values[: self.known], self.target_ticks % self.past.period
        if not past.is_field:
            return (self._waves @ (self._climatology @ values))[phases] + anomalies * past.units
        known = self.anomalies[: self.known, : anomalies.shape[-1]]
        weights = anomalies.reshape(-1, known.shape[1]) @ (known / (known**2).sum(axis=0).clip(min=1e-300)).T
        # A runaway model must still score as a number.
        weights = weights.clip(-1e6, 1e6) + self._waves[phases.ravel()] @ self._climatology
        return (weights.astype(values.dtype) @ values).reshape(*phases.shape, -1)


def principal_axes(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Singular values above rounding, largest first, and their right singular vectors, from the smaller Gram matrix."""
    is_tall = len(rows) >= rows.shape[1]
    variances, vectors = np.linalg.eigh(rows.T @ rows if is_tall else rows @ rows.T)
    kept = np.flatnonzero(variances > max(1e-11 * variances[-1], 1e-150))[::-1]
    if len(kept) == 0:
        raise DataError("It needs data that varies about its climatology.")
    singular = np.sqrt(variances[kept])
    return singular, vectors[:, kept] if is_tall else rows.T @ (vectors[:, kept] / singular)
