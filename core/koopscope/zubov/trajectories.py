"""Single trajectories, to test a prediction against. Each has `state` and `zeta` over "time", and a `fate`."""

from typing import Any

import numpy as np
import xarray as xr

from koopscope.data import Snapshots
from koopscope.data.snapshots import require_snapshots
from koopscope.errors import DataError
from koopscope.zubov.basin import Basin, require_basin

SETTLED = 0.05  # scaled distance from the equilibrium at which a recording has returned
LONGEST = 4_000  # rows


def launch(basin: Basin, state: Any) -> xr.Dataset:
    """The model's trajectory from a state. Its fate is "returns" or "lost"."""
    require_basin(basin)
    state = basin.frame.one_state(state, "The state")
    fate = "returns" if basin.returns(state) else "lost"
    assert basin.model is not None
    path, dt = basin.model.path(basin.frame.scale(state))
    return _labelled(basin, basin.frame.unscale(path), dt, fate)


def nearest_recorded(basin: Basin, data: Snapshots, state: Any) -> xr.Dataset:
    """The rest of the recorded trajectory that passes nearest to a state. If it ends too soon, its fate is "open"."""
    require_basin(basin)
    require_snapshots(data, "A recorded trajectory")
    if data.variables != (frame := basin.frame).dimension:
        raise DataError(
            f"The basin has {frame.dimension} variables, and the data {data.variables:,}. Give its own data."
        )
    data = data.load()
    distances = np.abs((data.states - frame.one_state(state, "The state")) / frame.half).sum(axis=1)
    distances[data.breaks[1:] - 1] = np.inf
    first = int(distances.argmin())
    states = data.states[first : data.breaks[np.searchsorted(data.breaks, first, side="right")]]
    end = frame.scale(states[-1])
    fate = "returns" if np.abs(end).max() < SETTLED else "open" if frame.holds(end) else "lost"
    stride = len(states) // LONGEST + 1
    return _labelled(basin, states[::stride], stride * data.dt, fate)


def _labelled(basin: Basin, states: np.ndarray, dt: float, fate: str) -> xr.Dataset:
    return xr.Dataset(
        {"state": (("time", "variable"), states), "zeta": ("time", basin(states))},
        {"time": dt * np.arange(len(states)), "variable": list(basin.frame.names)},
        {"fate": fate, "safe": int(basin.safe(states[0])), "time_unit": basin.source.time_unit},
    )
