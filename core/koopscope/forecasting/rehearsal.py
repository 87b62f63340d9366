"""The one engine that scores every method: forecasts from many starts, each from the rows before it."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import TypeVar

import numpy as np
import xarray as xr

from koopscope.errors import DataError
from koopscope.estimation.pairs import stratified
from koopscope.fields.sea_ice import ICE_EDGE
from koopscope.forecasting.filled import interpolated
from koopscope.forecasting.methods import METHODS
from koopscope.forecasting.past import Past
from koopscope.forecasting.task import Prediction, Task
from koopscope.lazy import lazy
from koopscope.parallel import parallel_map
from koopscope.progress import report

Kept = TypeVar("Kept")

MOST_FILLED = 0.05  # a snapshot with more of its values interpolated is no start
VALUES_AT_ONCE = 2**25


class Rehearsal:
    """Starts run from the past's `first` row. Methods that do not keep up are fitted `refits` times along them."""

    def __init__(
        self,
        past: Past,
        leads: np.ndarray,
        most_starts: int | None,
        refits: int | None,
        every_cell: bool = False,
        tolerance: float | None = None,
    ) -> None:
        rows = np.arange(past.first, len(past.values))
        rows = rows[(past.rooms[rows] > 0) & (past.ages[rows] >= past.window - 1)]
        if most_starts:
            rows = rows[stratified(most_starts, len(rows))]
        if len(rows):
            rows = rows[
                interpolated(past.data, rows + past.offset, past.sample % past.data.variables).mean(axis=1)
                <= MOST_FILLED
            ]
        if len(rows) < 2:
            raise DataError("Too few unbroken snapshots are left to test a forecast on. Give a longer series.")
        self.past, self.refits = past, min(refits or len(rows), len(rows))
        self.task = Task(past, rows, leads[leads <= past.rooms[rows[1:]].max()], every_cell, tolerance)
        self.reached = self.task.leads <= past.rooms[rows, None]  # (start, lead)
        self.refusals: dict[str, DataError] = {}

    def run(self, keys: Sequence[str], keep: Callable[[Task, Prediction], Kept]) -> dict[str, list[Kept]]:
        """What `keep` makes of each method's forecasts, for consecutive groups of starts."""
        task = self.task
        width = max(len(task.leads), self.past.period) * task.values.shape[1]
        pieces = min(len(task.starts) * width // VALUES_AT_ONCE + 1, len(task.starts))
        groups = [([key], pieces) for key in reversed(keys) if METHODS[key].keeps_up]
        groups.append(([key for key in keys if not METHODS[key].keeps_up], max(self.refits, pieces)))
        jobs = [(some, starts) for some, parts in groups if some for starts in np.array_split(task.starts, parts)]
        done = count(1)

        def work(job: tuple[list[str], np.ndarray]) -> dict[str, Kept]:
            part, kept = Task(self.past, job[1], task.leads, task.every_cell, task.tolerance), {}
            for key in job[0]:
                try:
                    kept[key] = keep(part, METHODS[key](part))
                except DataError as error:
                    self.refusals[key] = error
                report("Testing forecasts on the past", next(done), sum(len(some) for some, _ in jobs))
            return kept

        results = parallel_map(work, jobs)
        return {key: [kept[key] for kept in results if key in kept] for key in keys if key not in self.refusals}

    def outcomes(self, task: Task) -> np.ndarray:
        """What happened, over (start, lead, cell). Where the record ends first, see `reached`."""
        return task.values.take(task.starts[:, None] + task.leads, axis=0, mode="clip")

    def score(self, task: Task, prediction: Prediction) -> np.ndarray:
        """The weighted mean squared error and, for sea ice, the share of cells on the right side of its edge."""
        outcomes, weights = self.outcomes(task), self._weights[task.target_ticks % len(self._weights)]
        errors = prediction.mean - outcomes
        scores = [np.vecdot(np.square(errors, out=errors), weights)]
        if self.past.is_ice:
            scores.append(
                np.vecdot((prediction.mean >= ICE_EDGE) == (outcomes >= ICE_EDGE), weights) / weights.sum(axis=2)
            )
        return np.array(scores, float)

    @lazy
    def _weights(self) -> np.ndarray:
        """(phase, cell). Sea ice is scored, unweighted, on the cells that are ever ice in the target's month."""
        past, values = self.past, self.task.values
        if not past.is_ice:
            return (past.scale[None, self.task.cells] ** 2 / values.shape[1]).astype(values.dtype)
        icy = np.array([values[past.phases == phase].max(axis=0) > ICE_EDGE for phase in range(past.period)])
        return (icy / max(icy.sum(axis=1).mean(), 1) + 1e-20).astype(values.dtype)

    def table(self, scores: dict[str, list[np.ndarray]]) -> xr.Dataset:
        """Labelled `score`s, which must include climatology's."""
        past, task = self.past, self.task
        values = np.where(self.reached, np.array([np.concatenate(parts, axis=1) for parts in scores.values()]), np.nan)
        starts = past.offset + task.starts
        targets = (starts[:, None] + task.leads).clip(max=len(past.data.states) - 1)
        labels = {
            "forecaster": list(scores),
            "baseline": ("forecaster", [METHODS[key].is_baseline for key in scores]),
            "start": past.data.times_at(starts),
            "lead": task.leads,
            "time": (("start", "lead"), past.data.times_at(targets)),
        }
        dimensions = ("forecaster", "start", "lead")
        table = xr.Dataset({"squared_error": (dimensions, values[:, 0])}, labels)
        if past.is_ice:
            table["accuracy"] = (dimensions, 100 * values[:, 1], {"units": "%"})
        # Errors below rounding count as equal, so that an exactly periodic record divides no zero by zero.
        rounding = 1e-12 * float((past.settled.var(axis=0) * past.scale[past.sample] ** 2).mean()) + 1e-300
        means = table["squared_error"].mean("start") + rounding
        table["error"] = means / means.sel(forecaster="climatology", drop=True)
        return table.assign_attrs(refits=self.refits, time_unit=past.data.time_unit, dt=past.data.dt)
