"""A record cut at a forecast's start, and prepared from that part alone."""

from typing import Any

import numpy as np

from koopscope.data import Snapshots
from koopscope.data.geometry import spreads
from koopscope.data.snapshots import require_snapshots
from koopscope.errors import DataError
from koopscope.fields.sea_ice import is_sea_ice
from koopscope.forecasting.bounds import Bounds, bounds_of
from koopscope.forecasting.coding import encode
from koopscope.forecasting.known import as_known, last_known
from koopscope.forecasting.season import season_of
from koopscope.forecasting.timing import row_of, ticks_of
from koopscope.lazy import lazy

FEW_COLUMNS = 32  # up to here the data is a series, and beyond it a field
MOST_ROWS = {"series": 40_000, "field": 1_200}  # older rows are left out
FEWEST_ROWS = 16
MOST_STEPS = 1_000
SAMPLED_CELLS = 2_000
LONGEST_WINDOW = 400


class Past:
    """The rows that were known at the row `start`, as real columns. Row numbers here count from `offset` in the data.

    A backtest begins at `first`. Where that is given, the scales, bounds and season come from the rows up to it;
    otherwise it lies half-way through a series, and two thirds through a field.
    """

    def __init__(self, data: Snapshots, start: int, first: int | None = None, bounds: Bounds = None) -> None:
        rows = _kept_rows(data, last_known(data, start))
        self.data, self.start, self._bounds = data, start, bounds
        self.is_field, self.offset = _is_field(data), rows.start
        self.wait = start + 1 - rows.stop  # the steps from the last row known to the start
        count = rows.stop - rows.start
        edges = np.unique(data.breaks.clip(rows.start, rows.stop)) - self.offset
        self.ages = np.arange(count) - np.repeat(edges[:-1], np.diff(edges))  # steps since the trajectory began
        self.rooms = np.repeat(edges[1:], np.diff(edges)) - 1 - np.arange(count)  # and until it ends
        self.ticks = ticks_of(data, rows, self.ages)

        self.first = (2 * count // 3 if self.is_field else count // 2) - 1 if first is None else first - self.offset
        self.opening = int(self.ages[: max(self.first + 1, 0)].max(initial=-1)) + 1  # the longest stretch before it
        if self.opening < FEWEST_ROWS // 2:
            raise DataError(
                f"A forecast needs an unbroken run of at least {FEWEST_ROWS} snapshots before its start, from "
                f"among the last {count:,}. Give a longer series, or start later."
            )
        self.window = min(self.opening // 3, int(self.ages[-1]) + 1, LONGEST_WINDOW)  # the most delays to use

        settled = count if first is None else min(self.first + 1, count)
        states, self.is_real = as_known(data, rows, self.offset + settled - 1, self.first)
        self.values = encode(data, states)
        width = self.values.shape[1]
        self.sample = np.sort(np.random.default_rng(0).permutation(width)[:SAMPLED_CELLS])
        self.sample_values = self.values.take(self.sample, axis=1)
        self.settled = self.sample_values[:settled]
        self.is_table = not self.is_field or "variable" in data.layout.grid.coords
        self.units = spreads(self.values[:settled]) if self.is_table else np.ones(width)
        self.units[self.units == 0] = 1
        self.scale = self._area_weights() / self.units
        self.low, self.high = bounds_of(
            data, self.values[:settled] if self.is_table else self.settled, bounds, self.is_table
        )
        some = slice(None, None, len(self.sample) // 200 + 1)
        scaled = self.settled[:, some] * self.scale[self.sample][some]
        self.period, self.harmonics = season_of(data, scaled, self.ticks[:settled], self.is_field)
        self.phases = self.ticks % self.period
        self.is_ice = is_sea_ice(data)
        self.memo: dict[Any, Any] = {}  # what a method works out once for every start

    def settled_at(self, row: int) -> "Past":
        """The same rows, prepared from those up to `row` alone."""
        past = Past(self.data, self.start, self.offset + row, self._bounds)
        past.window = self.window
        return past

    def _area_weights(self) -> np.ndarray:
        areas = self.data.layout.areas()
        if self.is_table or areas is None or np.all(self.data.geometry.scale == 1):
            return np.ones(self.values.shape[1])
        return np.resize(np.sqrt(areas / areas.mean()), self.values.shape[1])

    def clip(self, values: np.ndarray, cells: np.ndarray | slice) -> np.ndarray:
        low, high = (bound[cells] if len(bound) > 1 else bound for bound in (self.low, self.high))
        return values.clip(low, high)

    @lazy
    def coordinates(self) -> np.ndarray:
        """Scaled states. A wide field's are the Cholesky factor of their Gram matrix, which keeps every distance
        and gives each row from the rows up to it, so that one factorisation serves every start."""
        count, width = self.values.shape
        if width <= count:
            return (self.values - self.values[0]) * self.scale
        gram = np.zeros((count, count))
        for first in range(0, width, 2_048):
            cells = slice(first, first + 2_048)
            block = (self.values[:, cells] - self.values[0, cells]) * self.scale[cells]
            gram += block @ block.T
        return np.linalg.cholesky(gram + np.diag(1e-11 * np.maximum.accumulate(gram.diagonal()) + 1e-200))


def checked_start(data: Snapshots, start: Any) -> int:
    require_snapshots(data, "A forecast")
    if not data.is_series:
        raise DataError(
            f"{data.about.title} is many short trajectories, so it has no future. Give one long series instead."
        )
    return row_of(data, start)


def most_steps(data: Snapshots, last: int) -> int:
    """Half the longest unbroken stretch that a forecast from the row `last` learns from."""
    return min(int(np.diff(data.breaks.clip(_kept_rows(data, last).start, last + 1)).max()) // 2, MOST_STEPS)


def _is_field(data: Snapshots) -> bool:
    return encode(data, np.zeros((1, data.variables), data.states.dtype)).shape[1] > FEW_COLUMNS


def _kept_rows(data: Snapshots, last: int) -> slice:
    return slice(max(last + 1 - MOST_ROWS["field" if _is_field(data) else "series"], 0), last + 1)


def checked_leads(past: Past, steps: int) -> np.ndarray:
    most = most_steps(past.data, past.start)
    if not isinstance(steps, int | np.integer) or not 1 <= steps <= most:
        raise DataError(
            f"Choose a whole number of steps from 1 to {most:,}, not {steps!r}. A forecast reaches half as far as "
            f"the unbroken record before its start, and at most {MOST_STEPS:,} steps."
        )
    return np.arange(1, steps + 1)
