"""Monthly maps as Snapshots, from the analysed cells alone."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import xarray as xr

from koopscope.data import About, Layout, Snapshots
from koopscope.data.hindsight import Trace


def monthly_snapshots(
    values: np.ndarray,
    months: np.ndarray,
    grid: xr.DataArray,
    about: About,
    area_weighted: bool,
    hindsight: Sequence[Trace] = (),
) -> Snapshots:
    """`values` has a row for each month, and a column for each cell where `grid` is True.

    Every column needs a value in some month. Most of a polar grid is land or warm ocean, so the cells go in
    as a strip one row high, and get their places back afterwards: the full cube would be four times larger.
    """
    layout = Layout(grid)
    strip = xr.DataArray(
        values[:, np.newaxis],
        dims=("time", "row", "cell"),
        coords={"time": months.astype("datetime64[ns]"), "cell_area": ("cell", layout.areas())},
    )
    data = Snapshots.from_series(
        strip, dt=1, time_unit="month", area_weighted=area_weighted, about=about, hindsight=hindsight
    )
    return replace(data, layout=layout)
