"""The Forecast page's options, and what they come to for a given source."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import param

import koopscope as ks
from koopscope.dictionaries.automatic import main_period
from koopscope.forecasting import METHODS
from koopscope.forecasting.past import FEWEST_ROWS, most_steps
from koopscope.forecasting.timing import row_of
from koopscope_dashboard.options import Options
from koopscope_dashboard.work import cache

AUTOMATIC = "automatic"
LONGEST_HORIZON, LONGEST_FIELD_HORIZON = 400, 36
MOST_NAMES = 200


class ForecastOptions(Options):
    """A value that does not fit the source on show gives way to that source's default."""

    start = param.String("", label="Start", doc="The last date or row number seen, or 'end' to go beyond the record.")
    horizon = param.Integer(None, bounds=(1, LONGEST_HORIZON), label="Horizon", doc="How many steps to forecast.")
    lead = param.Integer(None, bounds=(1, LONGEST_HORIZON), label="Lead", doc="The step on show.")
    method: Any = param.Selector(
        objects={"Best in a backtest": AUTOMATIC} | {method.title: key for key, method in METHODS.items()},
        label="Method",
        doc="By default, whichever did best on the data before the start.",
    )
    cut = param.Number(
        0,
        bounds=(0, 1),
        step=0.01,
        label="Largest residual",
        doc="The tolerance for Koopman modes; 0 cuts at the elbow of the residuals.",
    )
    variable = param.String("", label="Variable", doc="The variable in the fan chart.")
    partial = param.Boolean(False, label="Observe it alone", doc="Hide the other variables from the forecast.")
    third_map: Any = param.Selector(
        objects={"Error": "error", "Spread": "spread", "Probability of ice": "probability"},
        label="Third map",
        doc="What to show beside the forecast and the data.",
    )
    cell = param.Integer(None, bounds=(0, None), label="Cell", doc="The cell in a field's fan chart.")


class Request(NamedTuple):
    row: int
    horizon: int
    alone: str  # the only variable observed, if the others are hidden


def is_map(data: ks.Snapshots) -> bool:
    return data.layout.grid.ndim == 2 and min(data.layout.grid.shape) > 1


def earliest_row(data: ks.Snapshots) -> int:
    count = len(data.states)
    return min(max(count // 4, 2 * FEWEST_ROWS), count - 1)


def longest_horizon(data: ks.Snapshots, row: int) -> int:
    return max(min(most_steps(data, row), LONGEST_FIELD_HORIZON if is_map(data) else LONGEST_HORIZON), 1)


def is_profile(data: ks.Snapshots) -> bool:
    """Whether the variables are places along one axis."""
    grid = data.layout.grid
    return grid.ndim == 1 and grid.dims[0] in grid.coords and grid[grid.dims[0]].dtype.kind in "fi"


def title_of(data: ks.Snapshots, column: int) -> str:
    name = data.layout.names[column]
    return f"{data.layout.grid.dims[0]} = {float(name):.6g}".replace("-", "−") if is_profile(data) else name


def column_of(options: ForecastOptions, data: ks.Snapshots) -> int:
    """By default the first; in a profile or a crowd, whose first may never move, the one that moves most."""
    if options.variable in (names := data.layout.names):
        return names.index(options.variable)
    is_crowd = is_profile(data) or data.variables > MOST_NAMES
    return int(data.states[:: len(data.states) // 64 + 1].std(axis=0).argmax()) if is_crowd else 0


def listed(data: ks.Snapshots, column: int) -> dict[str, str]:
    """The menu of variables, by title: this one, and others spread over them all."""
    names = data.layout.names
    return {
        title_of(data, at): names[at] for at in sorted({column, *range(0, len(names), len(names) // MOST_NAMES + 1)})
    }


def start_text(data: ks.Snapshots, row: int) -> str:
    if row == len(data.states) - 1:
        return "end"
    is_monthly = data.time_unit == "month" and data.timeline.dtype.kind == "M" and data.trajectories == 1
    return str(np.datetime_as_string(data.timeline[row], "M")) if is_monthly else str(row)


def request_of(options: ForecastOptions, data: ks.Snapshots) -> Request:
    """By default the forecast ends with the record, so that it can be seen to be right or wrong."""
    last = len(data.states) - 1
    is_slow = is_map(data) or data.time_unit == "month"
    usual = 12 if is_slow else min(max(3 * cache.shared(main_period, data) // 2, 80), LONGEST_HORIZON)
    horizon = options.horizon or min(usual, last // 8 + 1)
    row = last - min(horizon, longest_horizon(data, last))
    if text := options.start.strip():
        with suppress(ks.DataError):
            row = last if text == "end" else row_of(data, int(text) if re.fullmatch(r"-?[0-9]{1,9}", text) else text)
    row = max(row, earliest_row(data))
    hides = options.partial and data.variables > 1 and not data.layout.is_gridded
    alone = data.layout.names[column_of(options, data)] if hides else ""
    return Request(row, min(horizon, longest_horizon(data, row)), alone)


def lead_of(options: ForecastOptions, horizon: int) -> int:
    return min(options.lead or max(horizon // 4, 1), horizon)
