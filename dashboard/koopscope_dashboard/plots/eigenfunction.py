"""An approximate eigenfunction, on the state space or in time."""

import numpy as np
import pandas as pd
import xarray as xr
from scipy.ndimage import gaussian_filter

from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.backend import hv

LARGE_CLOUD, HUGE_CLOUD = 4_000, 50_000
PIXELS = 200
CYCLES_SHOWN = 25
MOST_POINTS = 4_000


def on_states(mode: xr.Dataset) -> hv.Overlay:
    """Re φ at each state. A large cloud is rasterised, so that its size never reaches the browser."""
    states, values, names = (
        mode["state"].values,
        mode["eigenfunction"].values.real,
        [style.literal(str(name)) for name in mode["axis"].values],
    )
    limit = float(np.quantile(np.abs(values), 0.99)) or 1.0
    if len(names) == 1:
        states, names = np.c_[states, values], [names[0], "Re φ"]
    shown = 0 if len(values) > LARGE_CLOUD and len(mode["axis"]) == 2 else LARGE_CLOUD
    low, high = states.min(axis=0), states.max(axis=0)
    low, high = low - 0.04 * (high - low) - 1e-12, high + 0.04 * (high - low) + 1e-12
    pixels = np.zeros((2, 2)) if shown else _rasterised(states, values, low, high)
    colours = {"cmap": style.DIVERGING, "clim": (-limit, limit), "framewise": True}
    image = hv.Image(pixels[::-1].astype(np.float32), bounds=(*low, *high), vdims="φ")
    cloud = hv.Points(np.c_[states, values][:shown], vdims="φ")
    return (
        image.opts(alpha=0 if shown else 1, colorbar=True, clabel="Re φ", colorbar_opts={"width": 10}, **colours)
        * cloud.opts(color="φ", size=3, **colours)
    ).opts(
        xlabel=names[0],
        ylabel=names[1],
        xlim=(low[0], high[0]),
        ylim=(low[1], high[1]),
        **style.CHART | {"show_grid": False},
    )


def in_time(mode: xr.Dataset) -> hv.Overlay:
    """Re φ and |φ| over enough cycles to see whether the amplitude holds."""
    turn = abs(np.angle(mode["z"].item()))
    steps = int(np.clip(CYCLES_SHOWN * 2 * np.pi / turn, 500, None)) if turn else mode.sizes["sample"]
    shown = mode.isel(sample=slice(0, steps, -(-min(steps, mode.sizes["sample"]) // MOST_POINTS)))
    times, label = style.time_axis(shown["time"].values, mode.attrs["time_unit"])
    values = shown["eigenfunction"].values
    return (
        hv.Curve((times, values.real), label="Re φ").opts(color=style.BLUE, line_width=1.2, framewise=True)
        * hv.Curve((times, np.abs(values)), label="|φ|").opts(color=style.ORANGE, framewise=True)
    ).opts(xlabel=label, ylabel="φ", legend_position="top", **style.CHART)


def _rasterised(states: np.ndarray, values: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    # Blur by the typical gap between points, so that the cloud reads as a surface.
    blur = max(0.9 * PIXELS / np.sqrt(len(values)), 0.6)
    total, count = (gaussian_filter(sums, blur) for sums in _binned(states, values, low, high))
    return np.where(count > 0.2 / (2 * np.pi * blur**2), total / count.clip(min=1e-12), np.nan)


def _binned(states: np.ndarray, values: np.ndarray, low: np.ndarray, high: np.ndarray) -> list[np.ndarray]:
    """The sum and the count of the values in each pixel."""
    across, up = zip(low, high, strict=True)
    if len(values) <= HUGE_CLOUD:
        return [
            np.histogram2d(states[:, 1], states[:, 0], PIXELS, (up, across), weights=one)[0] for one in (values, None)
        ]
    import datashader  # two seconds to load, which the opening picture must not wait for

    cloud = pd.DataFrame({"x": states[:, 0], "y": states[:, 1], "value": values})
    wanted = datashader.summary(total=datashader.sum("value"), count=datashader.count())
    sums = datashader.Canvas(PIXELS, PIXELS, across, up).points(cloud, "x", "y", wanted)
    return [np.nan_to_num(sums[name].values.astype(float)) for name in ("total", "count")]
