"""Functions along a series, with the points of its attractor to paint them on."""

import numpy as np
import xarray as xr

from koopscope.results.pseudomodes import state_plane
from koopscope.results.summary import duration
from koopscope.spectral.series import Series


def on_attractor(series: Series, steps: np.ndarray) -> xr.Dataset:
    """Two coordinates of the first trajectory at these steps. A lone variable is set against its own past."""
    data, rows = series.data, series.rows[steps, 0]
    plane, names = state_plane(data, rows)
    if data.variables == 1:
        plane = np.c_[plane, data.states[series.rows[(steps - series.lag).clip(min=0), 0], 0].real]
        names = [names[0], f"{duration(series.lag * data.dt, data.time_unit)} earlier"]
    return xr.Dataset(
        {"state": (("sample", "axis"), plane)},
        {"time": ("sample", data.times_at(rows)), "axis": names},
        {"dt": data.dt, "time_unit": data.time_unit},
    )
