"""An approximate eigenfunction, made ready to draw on the state space or in time."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import xarray as xr
from bokeh import models
from bokeh.core.properties import field
from scipy.ndimage import gaussian_filter

from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.drawing import Drawing

LARGE_CLOUD, HUGE_CLOUD = 4_000, 50_000
PIXELS = 200
CYCLES_SHOWN = 25
MOST_POINTS = 4_000


class Painting(NamedTuple):
    """Re φ at each state. A large cloud is rasterised, so that its size never reaches the browser."""

    pixels: np.ndarray
    cloud: np.ndarray  # rows of x, y and φ; none where the pixels hold the picture
    low: np.ndarray
    high: np.ndarray
    limit: float
    names: list[str]

    @classmethod
    def of(cls, mode: xr.Dataset) -> "Painting":
        states, values = mode["state"].values, mode["eigenfunction"].values.real
        names = [style.literal(str(name)) for name in mode["axis"].values]
        shown = 0 if len(values) > LARGE_CLOUD and len(names) == 2 else LARGE_CLOUD
        if len(names) == 1:
            states, names = np.c_[states, values], [names[0], "Re φ"]
        low, high = states.min(axis=0), states.max(axis=0)
        low, high = low - 0.04 * (high - low) - 1e-12, high + 0.04 * (high - low) + 1e-12
        pixels = np.full((2, 2), np.nan) if shown else _rasterised(states, values, low, high)
        limit = float(np.quantile(np.abs(values), 0.99)) or 1.0
        return cls(pixels.astype(np.float32), np.c_[states, values][:shown], low, high, limit, names)


class PaintedStates(Drawing):
    def __init__(self, name: str, height: int) -> None:
        super().__init__(name, f"{height}px")
        self._colours = models.LinearColorMapper(palette=style.DIVERGING, nan_color=(0, 0, 0, 0))
        self.image_layer("pixels", self._colours)
        self.layer("cloud", models.Scatter, size=4, line_color=None, fill_color=field("value", self._colours))
        self.figure.add_layout(models.ColorBar(color_mapper=self._colours, title="Re φ", width=10), "right")

    def show(self, painting: Painting) -> None:
        (left, bottom), (right, top) = painting.low, painting.high
        x, y, values = painting.cloud.T.copy()
        self._colours.update(low=-painting.limit, high=painting.limit)
        self.put_image("pixels", painting.pixels, (left, right, bottom, top))
        self.put("cloud", x, y, value=values)
        self.across((left, right), painting.names[0])
        self.up((bottom, top), painting.names[1])


def in_time(mode: xr.Dataset) -> tuple[np.ndarray, list[np.ndarray], str, str]:
    """Re φ and |φ| over enough cycles to see whether the amplitude holds, as `Curves.show` takes them."""
    turn = abs(np.angle(mode["z"].item()))
    steps = int(np.clip(CYCLES_SHOWN * 2 * np.pi / turn, 500, None)) if turn else mode.sizes["sample"]
    shown = mode.isel(sample=slice(0, steps, -(-min(steps, mode.sizes["sample"]) // MOST_POINTS)))
    times, label = style.time_axis(shown["time"].values, mode.attrs["time_unit"])
    values = shown["eigenfunction"].values
    return times, [values.real.copy(), np.abs(values)], label, "φ"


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
