"""The one engine that scores every method: forecasts from many starts, each from the rows before it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple, TypeVar

import numpy as np
import xarray as xr

from koopscope.errors import DataError
from koopscope.estimation.pairs import stratified
from koopscope.fields.sea_ice import ICE_EDGE
from koopscope.forecasting.known import can_refit, removals, waits
from koopscope.forecasting.methods import METHODS
from koopscope.forecasting.past import Past
from koopscope.forecasting.task import Prediction, Task
from koopscope.lazy import lazy
from koopscope.parallel import parallel_map
from koopscope.progress import report

Kept = TypeVar("Kept")

PROMPT_SHARE = 0.1  # of the rows, which have to be known within the lag
REMOVAL_REFITS = 16  # for the quick methods: a stale trend would handicap climatology, and so flatter the rest
VALUES_AT_ONCE = 2**25


class Job(NamedTuple):
    """Methods that are fitted once for these starts."""

    keys: Sequence[str]
    starts: np.ndarray


class Rehearsal:
    """Starts run from the past's `first` row. Methods that do not keep up are fitted `refits` times along them.

    A resampled row is known only `lag` steps after its time, so a forecast from it is scored as if issued then.
    """

    def __init__(
        self,
        past: Past,
        leads: np.ndarray,
        most_starts: int | None,
        refits: int | None,
        every_cell: bool = False,
        tolerance: float | None = None,
    ) -> None:
        wait = waits(past.data, slice(past.offset, past.offset + len(past.values)))
        self.lag = int(np.quantile(wait[: past.first + 1], PROMPT_SHARE, method="higher"))
        usable = past.is_real & (wait <= self.lag) & (past.rooms > self.lag) & (past.ages >= past.window - 1)
        rows = past.first + np.flatnonzero(usable[past.first :])
        rows = rows[can_refit(past.data, past.offset + rows)] if len(rows) else rows
        if len(rows) < 2:
            raise DataError("Too few unbroken snapshots are left to test a forecast on. Give a longer series.")
        rows = rows[stratified(most_starts, len(rows))] if most_starts else rows
        leads = np.r_[1 : self.lag + 1, self.lag + leads]
        self.past, self.refits = past, min(refits or len(rows), len(rows))
        self.task = Task(past, rows, leads[leads <= past.rooms[rows[1:]].max()], every_cell, tolerance)
        self.reached = self.task.leads <= past.rooms[rows, None]  # (start, lead)
        self.refusals: dict[str, DataError] = {}

    def run(self, keys: Sequence[str], keep: Callable[[Task, Prediction], Kept]) -> dict[str, list[Kept]]:
        """What `keep` makes of each method's forecasts, for consecutive groups of starts."""
        jobs, done = self._jobs(keys), count(1)

        def work(job: Job) -> dict[str, Kept]:
            part, kept = replace(self.task, starts=job.starts), {}
            own, shift = part, 0
            if removals(self.past.data):  # fitted again, which moves the forecasts and their outcomes alike
                own = replace(part, past=self.past.settled_at(job.starts[0]))
                shift = self.outcomes(part) - self.outcomes(own)
            for key in job.keys:
                try:
                    mean, spread = METHODS[key](own)
                    kept[key] = keep(part, Prediction(mean if own is part else mean + shift, spread))
                except DataError as error:
                    self.refusals[key] = error
                report("Testing forecasts on the past", next(done), sum(len(each.keys) for each in jobs))
            return kept

        results = parallel_map(work, jobs)
        return {key: [kept[key] for kept in results if key in kept] for key in keys if key not in self.refusals}

    def _jobs(self, keys: Sequence[str]) -> list[Job]:
        starts, width = self.task.starts, max(len(self.task.leads), self.past.period) * self.task.values.shape[1]
        pieces = min(len(starts) * width // VALUES_AT_ONCE + 1, len(starts))
        quick = [key for key in reversed(keys) if METHODS[key].keeps_up]
        groups = [([key], pieces) for key in quick]
        if trials := [trace.rows[0] - self.past.offset for trace in removals(self.past.data)]:
            groups = [(quick, max(self.refits, pieces, 1 if self.past.is_field else REMOVAL_REFITS))]
        groups.append(([key for key in keys if key not in quick], max(self.refits, pieces)))
        jobs = (Job(some, part) for some, parts in groups if some for part in np.array_split(starts, parts))
        cut = (Job(some, part) for some, rows in jobs for part in np.split(rows, np.searchsorted(rows, trials)))
        return [job for job in cut if len(job.starts)]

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
        values, leads = values[..., self.lag :], task.leads[self.lag :] - self.lag
        starts = past.offset + task.starts + self.lag
        targets = (starts[:, None] + leads).clip(max=len(past.data.states) - 1)
        labels = {
            "forecaster": list(scores),
            "baseline": ("forecaster", [METHODS[key].is_baseline for key in scores]),
            "start": past.data.times_at(starts),
            "lead": leads,
            "time": (("start", "lead"), past.data.times_at(targets)),
        }
        dimensions = ("forecaster", "start", "lead")
        parts: dict[str, tuple] = {"squared_error": (dimensions, values[:, 0])}
        if past.is_ice:
            parts["accuracy"] = (dimensions, 100 * values[:, 1], {"units": "%"})
        # Errors below rounding count as equal, so that an exactly periodic record divides no zero by zero.
        rounding = 1e-12 * float((past.settled.var(axis=0) * past.scale[past.sample] ** 2).mean()) + 1e-300
        means = np.nanmean(values[:, 0], axis=1) + rounding
        parts["error"] = (("forecaster", "lead"), means / means[list(scores).index("climatology")])
        return xr.Dataset(parts, labels, {"refits": self.refits, "time_unit": past.data.time_unit, "dt": past.data.dt})
