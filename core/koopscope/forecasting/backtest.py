"""Scores of any methods over any stretch of a record."""

from collections.abc import Sequence

import xarray as xr

from koopscope.data import Snapshots
from koopscope.errors import DataError
from koopscope.forecasting.bounds import Bounds
from koopscope.forecasting.methods import METHODS, checked_method
from koopscope.forecasting.past import Past, checked_leads, checked_start
from koopscope.forecasting.rehearsal import Rehearsal
from koopscope.forecasting.timing import Start


def backtest(
    data: Snapshots,
    steps: int,
    first: Start,
    *,
    methods: Sequence[str] | None = None,
    refits: int | None = 12,
    starts: int | None = 2_000,
    every_cell: bool = True,
    bounds: Bounds = None,
) -> xr.Dataset:
    """Forecast from each row from `first` on, using no later row, and score the results.

    `squared_error` is over (forecaster, start, lead), and so is `accuracy` for sea ice. `error` is the mean over the
    starts, relative to climatology's. At most `starts` rows are tried, and the methods that are costly to fit
    are fitted `refits` times along them; None means all. Without `every_cell`, 2,000 cells are scored.
    By default every method that suits the data is tried.
    """
    if not all(count is None or (isinstance(count, int) and count >= 1) for count in (refits, starts)):
        raise DataError("refits and starts must each be a whole number of at least 1, or None.")
    first = checked_start(data, first)
    past = Past(data, len(data.states) - 1, first, bounds)
    keys = list(dict.fromkeys(["climatology", *map(checked_method, methods or METHODS)]))
    rehearsal = Rehearsal(past, checked_leads(past, steps), starts, refits, every_cell)
    scores = rehearsal.run(keys, rehearsal.score)
    if methods and rehearsal.refusals:
        raise next(iter(rehearsal.refusals.values()))
    return rehearsal.table(scores)
