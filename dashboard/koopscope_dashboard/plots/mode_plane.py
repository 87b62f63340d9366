"""Eigenvalues by frequency and decay rate, and their sorted residuals."""

import numpy as np
import xarray as xr
from bokeh import models
from bokeh.core.properties import value
from bokeh.plotting import figure
from bokeh.transform import transform

import koopscope as ks
from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.backend import hv
from koopscope_dashboard.text import group_name

MARKERS = dict(zip(ks.fields.GROUPS, ("square", "circle", "triangle", "diamond", "x", "hex"), strict=True))
RESIDUALS = (0.01, 1.0)  # the ends of the colour and size scales
LINEAR_BELOW = 1e-3  # decay per step; the axis is logarithmic beyond it
FASTEST = 3.0
SNAP = 9  # pixels
COLUMNS = ("x", "y", "size", "residual", "period", "decay")


def judged_by(pairs: xr.Dataset) -> str:
    """With nothing held out the ordinary residual is in-sample, and the paper ranks by the dual one."""
    return "dual_residual" if "dual_residual" in pairs and not pairs.attrs["held_out_pairs"] else "residual"


class ModePlane:
    def __init__(self) -> None:
        self.figure = plot = figure(
            name="mode plane",
            frame_height=215,
            sizing_mode="stretch_width",
            x_range=(0, 1),
            y_range=(0, 1),
            tools="pan,wheel_zoom,reset,save",
            toolbar_location="above",
            toolbar_inner=True,
            min_border_left=66,
        )
        plot.toolbar.update(**style.TOOLBAR)
        colours = models.LogColorMapper(style.RESIDUAL, low=RESIDUALS[0], high=RESIDUALS[1], nan_color=style.GREY)
        colour = transform("residual", colours)
        self._marks = {
            group: plot.scatter(
                "x",
                "y",
                size="size",
                marker=marker,
                color=colour,
                fill_alpha=0.75,
                line_width=1.3,
                source=style.empty_source(group, *COLUMNS),
            )
            for group, marker in reversed(MARKERS.items())
        }
        self._cursor = plot.scatter(
            "x",
            "y",
            size=24,
            fill_color=None,
            line_color=style.RED,
            line_width=2,
            source=style.empty_source("chosen", "x", "y"),
        )
        self._bar = models.ColorBar(
            color_mapper=colours,
            width=10,
            padding=2,
            ticker=models.FixedTicker(ticks=[0.01, 0.03, 0.1, 0.3, 1]),
            formatter=models.PrintfTickFormatter(format="%g"),
        )
        # A legend that reads a colour from a layer throws when the layer is emptied, so it gets samples of its own.
        self._entries = {
            group: models.LegendItem(
                label=value(group),
                renderers=[plot.scatter([np.nan], [np.nan], marker=marker, color=style.GREY)],
                visible=False,
            )
            for group, marker in MARKERS.items()
        }
        plot.add_layout(self._bar, "right")
        plot.add_layout(
            models.Legend(
                items=list(self._entries.values()), orientation="horizontal", location="left", padding=0, margin=2
            ),
            "above",
        )
        plot.add_tools(
            style.number_tips(list(self._marks.values()), period="period", decay_time="decay", residual="residual")
        )
        self._places: dict[int, tuple[float, float]] = {}
        self._framed: object = None

    def show(self, pairs: xr.Dataset) -> None:
        dt, unit, measure = pairs.attrs["dt"], pairs.attrs["time_unit"], judged_by(pairs)
        per, across = (12, "cycles per year") if unit == "month" else (1, f"cycles per {unit}")
        with np.errstate(divide="ignore"):
            x, y = per * pairs["frequency"].values, _height(dt / pairs["decay_time"].values)
        residual = pairs[measure].values
        trust = np.interp(np.log(np.nan_to_num(residual).clip(*RESIDUALS)), np.log(RESIDUALS), (1, 0))
        columns = (
            x,
            y,
            4 + 13 * trust**1.5,
            residual.clip(min=1e-16),
            pairs["period"].values,
            pairs["decay_time"].values,
        )
        for group, marks in self._marks.items():
            kept = pairs["group"].values == group
            marks.data_source.data = {name: column[kept] for name, column in zip(COLUMNS, columns, strict=True)}
            self._entries[group].update(visible=bool(kept.any()), label=value(group_name(group, pairs)))
        self._places = dict(zip(pairs["mode"].values.tolist(), zip(x, y, strict=True), strict=True))
        self._bar.title = measure.replace("_", " ")
        if self._framed != (frame := (pairs.attrs["dictionary"], dt, unit)):
            self._framed, plot = frame, self.figure
            fastest = per / (2 * dt)
            for span, start, end in (
                (plot.x_range, min(x.min(), 0) - 0.04 * fastest, 1.04 * fastest),
                (plot.y_range, min(y.min(), 0) - 0.6, max(y.max(), 3) + 0.4),
            ):
                span.update(start=start, end=end, reset_start=start, reset_end=end)
            rates = [-0.1, -0.01, -0.001, 0, 0.001, 0.01, 0.1, 1]
            ticks = {float(_height(np.array(rate))): f"{rate / dt:.3g}" for rate in rates}
            plot.yaxis.ticker = plot.ygrid.ticker = list(ticks)
            plot.yaxis.major_label_overrides = ticks
            plot.xaxis.axis_label, plot.yaxis.axis_label = f"frequency ({across})", f"decay rate (per {unit})"

    def show_cursor(self, label: int) -> None:
        x, y = self._places[label]
        self._cursor.data_source.data = {"x": [x], "y": [y]}

    def labels_near(self, x: float, y: float) -> list[int]:
        """The modes under a click, nearest first; or else the nearest one."""
        plot = self.figure
        across, up = (
            420 / (plot.x_range.end - plot.x_range.start),
            plot.frame_height / (plot.y_range.end - plot.y_range.start),
        )
        pixels = {label: np.hypot((a - x) * across, (b - y) * up) for label, (a, b) in self._places.items()}
        ranked = sorted(pixels, key=pixels.__getitem__)
        return [label for label in ranked if pixels[label] <= SNAP] or ranked[:1]


def sorted_residuals(pairs: xr.Dataset) -> hv.Overlay:
    measure = judged_by(pairs)
    pairs = pairs.isel(mode=pairs["verdict"].values != "trivial")
    values = np.sort(pairs[measure].values).clip(1e-16, 10)
    ranks, bend = np.arange(1, len(values) + 1), ks.fields.elbow(values)
    ends = [0, len(values) + 1]
    floors = pairs["noise_floor"].values[pairs["oscillating"].values]
    floor, tolerance = floors.min() if len(floors) else np.nan, pairs.attrs["tolerance"]
    low, high = np.nanmin([values[0], floor, tolerance]) / 1.5, max(values[-1], tolerance) * 1.5
    line = {"line_width": 1.5, "framewise": True}
    return (
        hv.Scatter((ranks, values)).opts(color=style.BLUE, size=4, framewise=True)
        * hv.Curve((ends, [tolerance] * 2), label="tolerance").opts(color=style.RED, **line)
        * hv.Curve((ends, [floor] * 2), label="noise floor").opts(color=style.GREY, line_dash="dashed", **line)
        * hv.Scatter(([1 + np.searchsorted(values, bend)], [bend]), label="elbow").opts(
            color=style.ORANGE, marker="x", size=12, line_width=2.5, framewise=True
        )
    ).opts(
        logy=True,
        xlim=tuple(ends),
        ylim=(low, high),
        xlabel="modes, best first",
        ylabel=measure.replace("_", " "),
        legend_position="right",
        hooks=[style.ticking(yaxis=style.log_ticks(low, high, most=4))],
        **style.CHART,
    )


def _height(rate: np.ndarray) -> np.ndarray:
    return np.arcsinh(rate.clip(-FASTEST, FASTEST) / LINEAR_BELOW * 2)
