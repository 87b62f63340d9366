"""A fan chart, a moving density and the ice edge. They follow a slider, so they are updated in place."""

from typing import Any

import numpy as np
import xarray as xr
from bokeh import models
from bokeh.plotting import figure
from scipy import ndimage

from koopscope.fields.sea_ice import ICE_EDGE
from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.contours import Contours
from koopscope_dashboard.plots.field_map import FieldMap
from koopscope_dashboard.plots.legend import LEGEND

DENSITY = style.ramp("bids:viridis", 0.15, 0.95)
PIXELS, BLUR = 160, 1.3
FAINTEST = 0.02  # of the peak density
CLOUD_POINTS = 4_000


def chart(name: str, height: int, **options: object) -> figure:
    """Its ranges are set with `span`: automatic ones remember old data when a figure moves on the page."""
    fixed = {"x_range": (0, 1), "y_range": (0, 1), "tools": "", "toolbar_location": None}
    return figure(name=name, height=height, sizing_mode="stretch_width", **fixed, **options)


def span(axis: models.Range1d, values: Any, margin: float = 0) -> None:
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    room = margin * (high - low) if high > low else abs(high) / 10 or 1
    axis.update(start=low - room, end=high + room)


class FanChart:
    def __init__(self, name: str, height: int) -> None:
        self.figure = plot = chart(name, height)
        columns = ("time", "observed", "mean", "lower", "upper")
        self._track, self._band = (style.empty_source(f"{name} {part}", *columns) for part in ("track", "band"))
        band = plot.varea("time", "lower", "upper", source=self._band, color=style.BLUE, alpha=0.32)
        self._data = plot.line("time", "observed", source=self._track, line_width=1.3)
        mean = plot.line("time", "mean", source=self._band, color=style.BLUE, line_width=2.2)
        self._start = models.Span(dimension="height", line_color=style.GREY, line_dash="dashed")
        self._lead = models.Span(dimension="height", line_color=style.ORANGE, line_width=1.5)
        entries = [("data", [self._data]), ("forecast", [mean]), ("90% band", [band])]
        plot.add_layout(models.Legend(items=entries, orientation="horizontal", margin=2, **LEGEND), "above")
        plot.add_layout(self._start)
        plot.add_layout(self._lead)
        plot.add_tools(style.number_tips([mean], forecast="mean", lower="lower", upper="upper", data="observed"))

    def set_theme(self, dark: bool) -> None:
        self._data.glyph.line_color = style.ink(dark)

    def show(self, track: xr.Dataset, time_unit: str, label: str, lead: int) -> None:
        """`track` is `Outlook.track`'s."""
        times, axis = style.time_axis(track["time"].values, time_unit)
        columns = {"time": times} | {str(name): part.values for name, part in track.items()}
        leads = track["lead"].values
        self._track.data = columns
        # The fan opens from the last value seen.
        self._band.data = {
            name: np.where(leads == 0, columns["time" if name == "time" else "observed"], part)[leads >= 0]
            for name, part in columns.items()
        }
        span(self.figure.x_range, times)
        span(self.figure.y_range, track.to_dataarray(), 0.05)
        self._start.location, self._lead.location = times[leads == 0][0], times[leads == lead][0]
        self.figure.xaxis.axis_label, self.figure.yaxis.axis_label = axis, style.literal(label)
        self.figure.xaxis[0].ticker.min_interval = float(axis == "year" and np.ptp(times) > 2)  # no 2015.5


class DensityChart:
    """A density on earlier snapshots, seen in a plane, over the cloud of all of them."""

    def __init__(self, name: str, height: int) -> None:
        self.figure = plot = chart(name, height, title="")
        plot.grid.visible = False
        self._cloud, self._path, self._truth = (
            style.empty_source(f"{name} {part}", "x", "y") for part in ("cloud", "path", "truth")
        )
        self._pixels = style.empty_source(f"{name} pixels", "image", "x", "y", "dw", "dh")
        colours = models.LogColorMapper(palette=DENSITY, low=FAINTEST, high=1, low_color="#00000000")
        plot.scatter("x", "y", source=self._cloud, size=1.6, color=style.GREY, alpha=0.4, line_color=None)
        plot.image("image", "x", "y", "dw", "dh", color_mapper=colours, source=self._pixels, global_alpha=0.92)
        plot.line("x", "y", source=self._path, color=style.RED, line_width=1.3)
        plot.scatter("x", "y", source=self._truth, size=10, color=style.RED, line_color="white", line_width=1.5)
        bar = models.ColorBar(color_mapper=colours, title="density, relative to its peak", width=10, padding=4)
        bar.update(ticker=models.FixedTicker(ticks=[0.03, 0.1, 0.3, 1]), formatter=models.BasicTickFormatter())
        plot.add_layout(bar, "right")

    def place(self, points: np.ndarray, names: tuple[str, str]) -> None:
        axes = self.figure.x_range, self.figure.y_range
        for axis, values in zip(axes, points.T, strict=True):
            span(axis, values, 0.06)
        self._points, self._box = points, [(axis.start, axis.end) for axis in axes]
        self.figure.xaxis.axis_label, self.figure.yaxis.axis_label = map(style.literal, names)
        self._cloud.data = _columns(points[:: len(points) // CLOUD_POINTS + 1])

    def show(self, density: np.ndarray, path: np.ndarray, has_arrived: bool, title: str) -> None:
        """`path` is what the data did; unless it `has_arrived` at this lead, its end is not marked."""
        mass = np.histogram2d(self._points[:, 0], self._points[:, 1], PIXELS, self._box, weights=density)[0].T
        image = ndimage.gaussian_filter(mass, BLUR)
        (left, right), (bottom, top) = self._box
        frame = {"x": [left], "y": [bottom], "dw": [right - left], "dh": [top - bottom]}
        self._pixels.data = {"image": [(image / image.max()).astype(np.float32)]} | frame
        self._path.data, self._truth.data = _columns(path), _columns(path[len(path) - has_arrived :])
        self.figure.title.text = title


class IceEdges:
    """The 15% contours of the forecast and of the data, over a map."""

    def __init__(self, field_map: FieldMap, **colours: str) -> None:
        self._map, plot = field_map, field_map.figure
        self._lines = {name: style.empty_source(f"{plot.name} {name} edge", "x", "y") for name in colours}
        for name, colour in colours.items():
            plot.line("x", "y", source=self._lines[name], color=colour, line_width=1.3)

    def show(self, **fields: xr.DataArray | None) -> None:
        geography = self._map.geography
        assert geography is not None
        for name, source in self._lines.items():
            path = np.empty((0, 2))
            if (field := fields.get(name)) is not None:
                pixels = np.where(geography.grid.values, geography.pixels(field), np.nan)
                path = np.column_stack(Contours(geography.x, geography.y, pixels).line(ICE_EDGE))
            source.data = _columns(path)


def _columns(points: np.ndarray) -> dict[str, np.ndarray]:
    return {"x": points[:, 0].astype(np.float32), "y": points[:, 1].astype(np.float32)}
