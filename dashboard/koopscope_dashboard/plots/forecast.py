"""A fan chart, a moving density and the ice edge. They follow a slider, so they are updated in place."""

import numpy as np
import xarray as xr
from bokeh import models
from bokeh.core.properties import field
from scipy import ndimage

from koopscope.fields.sea_ice import ICE_EDGE
from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.contours import Contours
from koopscope_dashboard.plots.drawing import INK, Drawing
from koopscope_dashboard.plots.field_map import FieldMap

DENSITY = style.ramp("bids:viridis", 0.15, 0.95)
PIXELS, BLUR = 160, 1.3
FAINTEST = 0.02  # of the peak density
CLOUD_POINTS = 4_000
EDGES = {"observed": style.PURPLE, "forecast": style.ORANGE}


class FanChart(Drawing):
    def __init__(self, height: str) -> None:
        super().__init__("fan", height, grid=True)
        band = self.layer("band", models.VArea, y1=field("lower"), y2=field("upper"), fill_color=style.BLUE)
        band.glyph.fill_alpha = 0.32
        data = self.layer("data", models.Line, line_color=INK, line_width=1.3)
        mean = self.layer("band", models.Line, line_color=style.BLUE, line_width=2.2)
        self.legend("above", {"data": data, "forecast": mean, "90% band": band})
        self._start = models.Span(dimension="height", line_color=style.GREY, line_dash="dashed")
        self._lead = models.Span(dimension="height", line_color=style.ORANGE, line_width=1.5)
        self.figure.center += [self._start, self._lead]
        self.figure.add_tools(style.number_tips([mean], forecast="y", lower="lower", upper="upper", data="observed"))

    def show(self, track: xr.Dataset, time_unit: str, label: str, lead: int) -> None:
        """`track` is `Outlook.track`'s."""
        times, axis = style.time_axis(track["time"].values, time_unit)
        leads, observed = track["lead"].values, track["observed"].values
        # The fan opens from the last value seen.
        fan = {str(name): np.where(leads == 0, observed, part.values)[leads >= 0] for name, part in track.items()}
        self.put("data", times, observed)
        self.put("band", times[leads >= 0], fan.pop("mean"), **fan)
        self.across(times, axis)
        self.up(track.to_dataarray(), label, 0.05)
        self._start.location, self._lead.location = times[leads == 0][0], times[leads == lead][0]
        self.figure.xaxis[0].ticker.min_interval = float(axis == "year" and np.ptp(times) > 2)  # no 2015.5


class DensityChart(Drawing):
    """A density on earlier snapshots, seen in a plane, over the cloud of all of them."""

    def __init__(self, height: str) -> None:
        super().__init__("density", height, title="")
        colours = models.LogColorMapper(palette=DENSITY, low=FAINTEST, high=1, low_color="#00000000")
        self.layer("cloud", models.Scatter, size=1.6, fill_color=style.GREY, fill_alpha=0.4, line_color=None)
        self.image_layer("pixels", colours, global_alpha=0.92)
        self.layer("path", models.Line, line_color=style.RED, line_width=1.3)
        self.layer("truth", models.Scatter, size=10, fill_color=style.RED, line_color="white", line_width=1.5)
        bar = models.ColorBar(color_mapper=colours, title="density, relative to its peak", width=10, padding=4)
        bar.update(ticker=models.FixedTicker(ticks=[0.03, 0.1, 0.3, 1]), formatter=models.BasicTickFormatter())
        self.figure.add_layout(bar, "right")

    def place(self, points: np.ndarray, across: str, up: str) -> None:
        self.across(points[:, 0], across, 0.06)
        self.up(points[:, 1], up, 0.06)
        self._points = points
        self._box = [(span.start, span.end) for span in (self.figure.x_range, self.figure.y_range)]
        self.put("cloud", *points[:: len(points) // CLOUD_POINTS + 1].T)

    def show(self, density: np.ndarray, path: np.ndarray, has_arrived: bool, title: str) -> None:
        """`path` is what the data did; unless it `has_arrived` at this lead, its end is not marked."""
        mass = np.histogram2d(self._points[:, 0], self._points[:, 1], PIXELS, self._box, weights=density)[0].T
        image = ndimage.gaussian_filter(mass, BLUR)
        self.put_image("pixels", (image / image.max()).astype(np.float32), (*self._box[0], *self._box[1]))
        self.put("path", *path.T)
        self.put("truth", *path[len(path) - has_arrived :].T)
        self.figure.title.text = style.literal(title)


class EdgedMap(FieldMap):
    """A map under the 15% contours of the forecast and of the data."""

    def __init__(self, name: str, height: str, width: str) -> None:
        super().__init__(name, height, width)
        for edge, colour in EDGES.items():
            self.layer(f"{edge} edge", models.Line, line_color=colour, line_width=1.3)

    def show_edges(self, **fields: xr.DataArray) -> None:
        geography = self.geography
        assert geography is not None
        self.clear(*(f"{name} edge" for name in EDGES.keys() - fields))
        for name, ice in fields.items():
            pixels = np.where(geography.grid.values, geography.pixels(ice), np.nan)
            self.put(f"{name} edge", *np.array(Contours(geography.x, geography.y, pixels).line(ICE_EDGE), np.float32))
