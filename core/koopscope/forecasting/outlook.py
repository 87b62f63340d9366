"""A forecast, with the backtest that chose its method and sized its spread."""

from typing import Any

import numpy as np
import xarray as xr

from koopscope.data import Snapshots
from koopscope.forecasting import choice, ice
from koopscope.forecasting.bounds import Bounds
from koopscope.forecasting.coding import decode
from koopscope.forecasting.known import refitted
from koopscope.forecasting.methods import METHODS, checked_method
from koopscope.forecasting.past import Past, checked_start
from koopscope.forecasting.rehearsal import Rehearsal
from koopscope.forecasting.spread import BAND, calibrated_std
from koopscope.forecasting.task import Prediction, Task
from koopscope.forecasting.timing import Start, label, times_after
from koopscope.progress import report

FIELD_STARTS, FIELD_REFITS = 120, 4
SERIES_STARTS, SERIES_REFITS = 1_000, 2
EVERY_LEAD_UP_TO, LATER_LEADS = 12, 12  # are tested


def forecast(data: Snapshots, steps: int, **choices: Any) -> xr.Dataset:
    """The `mean` and `std` of the next `steps` snapshots, and the `lower` and `upper` ends of their 90% band.

    The method is the one that does best in a backtest on the data, unless the keyword `method` names one of `METHODS`;
    `attrs["summary"]` says which, and how it scored. `start` is the last row or date seen, by default the
    record's end, and nothing after it is used. `bounds` is (lowest, highest), where the data does not show them.
    `tolerance` is the largest residual that "koopman-modes" keeps, in place of the elbow.
    """
    return Outlook(data, steps, **choices).dataset()


def predict(
    data: Snapshots,
    steps: int,
    method: str,
    *,
    start: Start = None,
    bounds: Bounds = None,
    tolerance: float | None = None,
) -> xr.DataArray:
    """One method's `mean`, as `forecast` gives it. There is no backtest, and so no spread and no word on its skill."""
    row, entry = checked_start(data, start), METHODS[checked_method(method)]
    mean = entry(Task.ahead_of(Past(data, row, bounds=bounds), steps, tolerance)).mean[0]
    leads = np.arange(1, steps + 1)
    values = data.layout.restore(decode(data, mean, np.zeros_like(mean))[0], "lead")
    return values.assign_coords(lead=leads, time=("lead", times_after(data, row, leads)))


class Outlook:
    """`forecast`, kept compactly, with the backtest's scores in `skill`. A forced method meets only the baselines."""

    def __init__(
        self,
        data: Snapshots,
        steps: int,
        *,
        start: Start = None,
        method: str | None = None,
        bounds: Bounds = None,
        tolerance: float | None = None,
    ) -> None:
        self.data, self.row = data, checked_start(data, start)
        forced = None if method is None else checked_method(method)
        past = Past(data, self.row, bounds=bounds)
        task, self._known = Task.ahead_of(past, steps, tolerance), self.row - past.wait
        self.leads = task.leads - past.wait
        sizes = (FIELD_STARTS, FIELD_REFITS) if past.is_field else (SERIES_STARTS, SERIES_REFITS)
        rehearsal = Rehearsal(past, _tested_leads(min(steps, past.opening // 2)), *sizes, tolerance=tolerance)
        keys = [key for key, entry in METHODS.items() if forced in (None, key) or entry.is_baseline]
        results = rehearsal.run(keys, lambda task, prediction: (rehearsal.score(task, prediction), prediction))
        if forced in rehearsal.refusals:
            raise rehearsal.refusals[forced]
        self.skill = rehearsal.table({key: [score for score, _ in parts] for key, parts in results.items()})
        self.method = forced or choice.winner(self.skill)
        self.summary = choice.summary(self.skill, self.method, forced is not None, steps)

        report("Forecasting", 0, 0)
        means, spreads = zip(*(prediction for _, prediction in results[self.method]), strict=True)
        tried = Prediction(np.concatenate(means), None if spreads[0] is None else np.concatenate(spreads))
        prediction = METHODS[self.method](task)
        self.mean, self.std = decode(data, prediction.mean[0], calibrated_std(rehearsal, tried, task, prediction))
        is_plain = past.values.shape[1] == data.variables
        self._bounds = (past.low, past.high) if is_plain else (-np.inf, np.inf)
        self._extent = ice.extent_forecast(rehearsal, tried.mean, self.mean, task.leads) if past.is_ice else None

    def dataset(self, leads: Any = None) -> xr.Dataset:
        """On the data's own grid, at some `leads` or all. Sea ice adds `probability`, `extent` and `extent_std`."""
        leads = self.leads if leads is None else np.atleast_1d(leads)
        mean, std = self.mean[leads - 1], self.std[leads - 1]
        parts = {"mean": mean, "std": std}
        if not np.iscomplexobj(mean):
            parts |= dict(zip(("lower", "upper"), self._band(mean, std), strict=True))
        result = xr.Dataset({name: self.data.layout.restore(values, "lead") for name, values in parts.items()})
        if self._extent is not None:
            chance = self.data.layout.restore(ice.probability_of_ice(mean, std), "lead")
            result["probability"] = chance.assign_attrs(long_name="Probability of at least 15% ice")
            for name, values in zip(("extent", "extent_std"), self._extent, strict=True):
                result[name] = ("lead", values[leads - 1], {"units": "million km²"})
        return result.assign_coords(lead=leads, time=("lead", times_after(self.data, self.row, leads))).assign_attrs(
            method=self.method, summary=self.summary, start=label(self.data, self.row)
        )

    def observed(self, leads: Any = None) -> xr.DataArray:
        """What the record holds at those leads, and NaN where it has ended. `remove` is as fitted at the start."""
        leads = self.leads if leads is None else np.atleast_1d(leads)
        return self.data.layout.restore(self._observed(leads, slice(None)), "lead").assign_coords(lead=leads)

    def track(self, variable: int | None, history: int) -> xr.Dataset:
        """One variable (None: sea-ice extent) as `observed`, `mean`, `lower` and `upper`, from lead −`history`."""
        first = self.data.breaks[np.searchsorted(self.data.breaks, self.row, "right") - 1]
        leads = np.arange(max(-history, first - self.row), len(self.leads) + 1)
        if variable is None and self._extent is not None:
            maps, (mean, std) = self._observed(leads, slice(None)), self._extent
            observed = np.where(np.isnan(maps[:, 0]), np.nan, ice.extent_of(self.data, maps))
            lower, upper = (mean - BAND * std).clip(min=0), mean + BAND * std
        else:
            column = variable or 0
            observed, mean = self._observed(leads, slice(column, column + 1))[:, 0].real, self.mean[:, column].real
            lower, upper = (end[:, column] for end in self._band(self.mean.real, self.std))
        before = np.full(len(leads) - len(mean), np.nan)
        columns = {"mean": mean, "lower": lower, "upper": upper}
        return xr.Dataset(
            {"observed": ("lead", observed)} | {name: ("lead", np.r_[before, part]) for name, part in columns.items()},
            {"lead": leads, "time": ("lead", times_after(self.data, self.row, leads))},
        )

    def _band(self, mean: np.ndarray, std: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return (mean - BAND * std).clip(*self._bounds), (mean + BAND * std).clip(*self._bounds)

    def _observed(self, leads: np.ndarray, cells: slice) -> np.ndarray:
        end = self.data.breaks[np.searchsorted(self.data.breaks, self.row, "right")]
        rows = (self.row + leads).clip(max=end - 1)
        values = refitted(self.data, slice(rows.min(), rows.max() + 1), self._known, cells)[rows - rows.min()]
        return np.where((self.row + leads < end)[:, None], values, np.nan)


def _tested_leads(steps: int) -> np.ndarray:
    later = np.linspace(min(EVERY_LEAD_UP_TO, steps), steps, LATER_LEADS + 1)
    spaced = np.geomspace(1, steps, LATER_LEADS) if steps > 4 * EVERY_LEAD_UP_TO else later
    return np.unique(np.r_[1 : min(steps, EVERY_LEAD_UP_TO) + 1, later, spaced].round().astype(int))
