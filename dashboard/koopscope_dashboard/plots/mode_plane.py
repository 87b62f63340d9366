"""Eigenvalues by frequency and decay rate, and their sorted residuals."""

from typing import Any

import numpy as np
import xarray as xr
from bokeh import models
from bokeh.core.properties import field

import koopscope as ks
from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.drawing import Drawing, room
from koopscope_dashboard.plots.legend import LEGEND
from koopscope_dashboard.wording import group_name

MARKERS = dict(zip(ks.fields.GROUPS, ("square", "circle", "triangle", "diamond", "x", "hex"), strict=True))
RESIDUALS = (0.01, 1.0)  # the ends of the colour and size scales
LINEAR_BELOW = 1e-3  # decay per step; the axis is logarithmic beyond it
FASTEST = 3.0
SNAP = 9  # pixels, in a frame of about this size:
FRAME = np.array([420, 200])
RATES = np.array([-0.1, -0.01, -0.001, 0, 0.001, 0.01, 0.1, 1])
BORDERS: dict[str, Any] = {"min_border_left": 66, "min_border_right": 96}  # so that the two charts line up


def judged_by(pairs: xr.Dataset) -> str:
    """With nothing held out the ordinary residual is in-sample, and the paper ranks by the dual one."""
    return "dual_residual" if "dual_residual" in pairs and not pairs.attrs["held_out_pairs"] else "residual"


class ModePlane(Drawing):
    def __init__(self) -> None:
        super().__init__("mode plane", room(less=425, share=0.62, least=210), zooms=True, grid=True, **BORDERS)
        colours = models.LogColorMapper(style.RESIDUAL, low=RESIDUALS[0], high=RESIDUALS[1], nan_color=style.GREY)
        shade, shape = field("residual", colours), field("marker")
        look = {"fill_color": shade, "line_color": shade, "fill_alpha": 0.75, "line_width": 1.3}
        marks = self.layer("modes", models.Scatter, size=field("size"), marker=shape, **look)
        self.layer("chosen", models.Scatter, size=24, fill_color=None, line_color=style.RED, line_width=2)
        # A legend that reads a colour from a layer throws when the layer is emptied, so it gets samples of its own.
        key = self.layer("key", models.Scatter, marker=shape, fill_color=style.GREY, line_color=style.GREY)
        self.put("key", [np.nan], [np.nan], marker=["dot"], name=[""])
        entries = [models.LegendItem(label=field("name"), renderers=[key])]
        self.figure.add_layout(models.Legend(items=entries, orientation="horizontal", margin=2, **LEGEND), "above")
        self._bar = models.ColorBar(
            color_mapper=colours,
            width=10,
            padding=2,
            ticker=models.FixedTicker(ticks=[0.01, 0.03, 0.1, 0.3, 1]),
            formatter=models.PrintfTickFormatter(format="%g"),
        )
        self.figure.add_layout(self._bar, "right")
        self.figure.add_tools(style.number_tips([marks], period="period", decay_time="decay", residual="residual"))
        self.ticks(1, {})
        self._places: dict[int, tuple[float, float]] = {}
        self._framed: object = None

    def show(self, pairs: xr.Dataset) -> None:
        pairs = pairs.isel(mode=slice(None, None, -1))  # the best are drawn last
        dt, unit, measure = pairs.attrs["dt"], pairs.attrs["time_unit"], judged_by(pairs)
        residual, period, decay, groups = (pairs[name].values for name in (measure, "period", "decay_time", "group"))
        per, across = (12, "cycles per year") if unit == "month" else (1, f"cycles per {unit}")
        with np.errstate(divide="ignore"):
            x, y = per * pairs["frequency"].values, _height(dt / decay)
        trust = np.interp(np.log(np.nan_to_num(residual).clip(*RESIDUALS)), np.log(RESIDUALS), (1, 0))
        look = {"size": 4 + 13 * trust**1.5, "marker": [MARKERS[group] for group in groups]}
        self.put("modes", x, y, residual=residual.clip(min=1e-16), period=period, decay=decay, **look)
        key = {group_name(group, pairs): marker for group, marker in MARKERS.items() if group in groups}
        self.put("key", *np.full((2, len(key)), np.nan), marker=list(key.values()), name=list(key))
        self._places = dict(zip(pairs["mode"].values.tolist(), zip(x, y, strict=True), strict=True))
        self._bar.title = measure.replace("_", " ")
        if self._framed != (frame := (pairs.attrs["dictionary"], dt, unit)):
            self._framed = frame
            self.across((min(x.min(), 0), per / (2 * dt)), f"frequency ({across})", 0.04)
            self.up((min(y.min(), 0) - 0.6, max(y.max(), 3) + 0.4), f"decay rate (per {unit})")
            self.ticks(1, {float(_height(rate)): f"{rate / dt:.3g}" for rate in RATES})

    def show_cursor(self, label: int) -> None:
        x, y = self._places[label]
        self.put("chosen", [x], [y])

    def labels_near(self, x: float, y: float) -> list[int]:
        """The modes under a click, nearest first; or else the nearest one."""
        across, up = FRAME / [span.end - span.start for span in (self.figure.x_range, self.figure.y_range)]
        pixels = {label: np.hypot((a - x) * across, (b - y) * up) for label, (a, b) in self._places.items()}
        ranked = sorted(pixels, key=pixels.__getitem__)
        return [label for label in ranked if pixels[label] <= SNAP] or ranked[:1]


class SortedResiduals(Drawing):
    def __init__(self) -> None:
        super().__init__("residuals", room(less=425, share=0.38, least=135), grid=True, y_axis_type="log", **BORDERS)
        self.layer("modes", models.Scatter, fill_color=style.BLUE, line_color=style.BLUE, size=4)
        layers = {
            "tolerance": (models.Line, {"line_color": style.RED, "line_width": 1.5}),
            "noise floor": (models.Line, {"line_color": style.GREY, "line_width": 1.5, "line_dash": "dashed"}),
            "elbow": (models.Scatter, {"line_color": style.ORANGE, "line_width": 2, "marker": "x", "size": 12}),
        }
        self.legend("right", {name: self.layer(name, kind, **look) for name, (kind, look) in layers.items()})

    def show(self, pairs: xr.Dataset) -> None:
        measure, pairs = judged_by(pairs), pairs.isel(mode=pairs["verdict"].values != "trivial")
        values = np.sort(pairs[measure].values).clip(1e-16, 10)
        bend, ends = ks.fields.elbow(values), [0, len(values) + 1]
        floors = pairs["noise_floor"].values[pairs["oscillating"].values]
        floor, tolerance = floors.min() if len(floors) else np.nan, pairs.attrs["tolerance"]
        limits = np.nanmin([values[0], floor, tolerance]) / 1.5, max(values[-1], tolerance) * 1.5
        self.put("modes", np.arange(1, len(values) + 1), values)
        self.put("tolerance", ends, [tolerance] * 2)
        self.put("noise floor", ends, [floor] * 2)
        self.put("elbow", [1 + np.searchsorted(values, bend)], [bend])
        self.across(ends, "modes, best first")
        self.up(limits, measure.replace("_", " "))
        self.ticks(1, dict(style.log_ticks(*limits, most=4)))


def _height(rate: np.ndarray) -> np.ndarray:
    return np.arcsinh(rate.clip(-FASTEST, FASTEST) / LINEAR_BELOW * 2)
