"""The complex plane: pseudospectrum contours, with eigenvalues and spectral points on top."""

from typing import NamedTuple

import numpy as np
import xarray as xr
from bokeh import models
from bokeh.core.properties import value
from bokeh.plotting import figure

from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.contours import Contours, label_positions, levels_for
from koopscope_dashboard.plots.legend import LEGEND

SIDE = 560  # pixels, until the browser has said how large its screen is
FIT_TO_SCREEN = """
const side = Math.round(Math.max(Math.min(innerHeight - 295, 0.39 * innerWidth), Math.min(380, innerWidth - 150)))
cb_obj.setv({ frame_width: side, frame_height: side })
"""
HOME = 1.3
MARKS = {
    "verified": {"marker": "circle", "size": 10, "fill_color": style.ORANGE, "line_width": 1.2},
    "unverified": {"marker": "x", "size": 5.5, "line_alpha": 0.75, "line_width": 1.1},
    "undecided": {"marker": "circle", "size": 7, "fill_color": None, "line_width": 1.1},
    "trivial": {"marker": "square", "size": 7, "fill_color": style.GREY},
}


class Window(NamedTuple):
    left: float = -HOME
    right: float = HOME
    bottom: float = -HOME
    top: float = HOME

    def is_like(self, other: "Window") -> bool:
        """To within a pixel."""
        return np.allclose(self, other, rtol=0, atol=1e-3 * (self.right - self.left))

    def axes(self, points: int) -> tuple[np.ndarray, np.ndarray]:
        return np.linspace(self.left, self.right, points), np.linspace(self.bottom, self.top, points)


class Plane:
    def __init__(self, dark: bool = False) -> None:
        self.figure = plot = figure(
            name="plane",
            frame_width=SIDE,
            frame_height=SIDE,
            x_axis_label="Re z",
            y_axis_label="Im z",
            x_range=models.Range1d(-HOME, HOME, min_interval=1e-4, max_interval=20),
            y_range=models.Range1d(-HOME, HOME, min_interval=1e-4, max_interval=20),
            tools=[
                "pan",
                models.WheelZoomTool(zoom_on_axis=False),
                models.BoxZoomTool(match_aspect=True),
                "reset",
                "save",
            ],
            toolbar_location="above",
            toolbar_inner=True,
            lod_threshold=None,
            min_border_left=62,
        )
        plot.toolbar.update(active_scroll=plot.select_one(models.WheelZoomTool), **style.TOOLBAR)
        plot.grid.visible = False
        plot.js_on_change("inner_width", models.CustomJS(code=FIT_TO_SCREEN))
        self._field: xr.DataArray | None = None
        self._contours: Contours | None = None
        self._tolerance, self._dark = 0.1, dark

        turn = np.linspace(0, 2 * np.pi, 1441)
        self._bands = plot.patches(
            "xs",
            "ys",
            fill_color="colour",
            line_alpha=0.22,
            line_width=0.7,
            source=style.empty_source("bands", "xs", "ys", "colour"),
        )
        self._circle = plot.line(np.cos(turn), np.sin(turn), line_dash="dashed", line_alpha=0.8)
        self._discs = plot.circle(
            "x",
            "y",
            radius="bound",
            fill_color=None,
            line_alpha=0.45,
            line_dash="dotted",
            source=style.empty_source("spectrum", "x", "y", "bound", "residual"),
        )
        self._edge = plot.line(
            "x", "y", line_color=style.RED, line_width=2, source=style.empty_source("tolerance", "x", "y")
        )
        self._points = plot.scatter(
            "x", "y", marker="diamond", size=9, fill_color="white", line_width=0.6, source=self._discs.data_source
        )
        self._marks = {
            verdict: plot.scatter("x", "y", source=style.empty_source(verdict, "x", "y", "residual", "period"), **look)
            for verdict, look in reversed(MARKS.items())
        }
        self._labels = plot.text(
            "x",
            "y",
            "text",
            anchor="center",
            text_font_size="11px",
            padding=2,
            border_radius=3,
            background_fill_alpha=0.8,
            source=style.empty_source("labels", "x", "y", "text"),
        )
        self._cursor = plot.scatter(
            "x",
            "y",
            marker="circle_cross",
            size=20,
            fill_color=None,
            line_width=1.6,
            source=style.empty_source("cursor", "x", "y"),
        )
        self._badge = models.Label(
            name="badge",
            x=8,
            y=8,
            x_units="screen",
            y_units="screen",
            text="",
            text_font_size="12px",
            padding=4,
            border_radius=4,
            background_fill_alpha=0.9,
        )
        self._bar = models.ColorBar(
            color_mapper=models.LinearColorMapper(low=0, high=1, palette=["white"]),
            ticker=models.FixedTicker(),
            width=12,
            title="residual h(z)",
            padding=4,
        )
        named = {verdict: [self._marks[verdict]] for verdict in ("verified", "unverified", "undecided")}
        named |= {"h = ε": [self._edge], "spectrum, with bounds": [self._discs, self._points]}
        entries = [style.legend_item(plot, label, renderers) for label, renderers in named.items()]
        self._legend = models.Legend(
            items=entries,
            orientation="horizontal",
            location="center",
            click_policy="hide",
            margin=2,
            **LEGEND,
            inactive_fill_alpha=0.3,
        )
        plot.add_layout(self._badge)
        plot.add_layout(self._bar, "right")
        plot.add_layout(self._legend, "below")
        plot.add_tools(
            style.number_tips(list(self._marks.values()), Re_λ="x", Im_λ="y", residual="residual", period="period"),
            style.number_tips([self._points], error_bound="bound", residual="residual"),
        )
        self.set_theme(dark)

    def show_field(self, field: xr.DataArray, badge: str = "") -> None:
        self._field, self._contours = field, Contours.of(field)
        self._badge.text = badge
        levels = levels_for(field.values)
        shades = self._shades(len(levels) + 1)
        # Painted from the highest level down, each region covering the one before.
        regions = [self._contours.below(level) for level in (np.inf, *levels[::-1])]
        xs, ys = zip(*regions, strict=True)
        self._bands.data_source.data = {"xs": list(xs), "ys": list(ys), "colour": shades[::-1]}
        places = label_positions([self._contours.line(level) for level in levels], field)
        self._labels.data_source.data = {
            "x": [x for _, x, _ in places],
            "y": [y for _, _, y in places],
            "text": [f"{levels[line]:g}" for line, _, _ in places],
        }
        self._bar.color_mapper.update(palette=shades, high=len(shades))
        self._bar.ticker.ticks = list(range(1, len(shades)))
        self._bar.major_label_overrides = {tick: f"{level:g}" for tick, level in enumerate(levels, 1)}
        self.show_tolerance(self._tolerance)

    def show_badge(self, badge: str) -> None:
        self._badge.text = badge

    def show_tolerance(self, tolerance: float) -> None:
        self._tolerance = tolerance
        if self._contours is not None:
            self._edge.data_source.data = self._contours.line(tolerance)._asdict()

    def show_eigenvalues(self, pairs: xr.Dataset) -> None:
        values, residual, period = (pairs[name].values for name in ("eigenvalue", "residual", "period"))
        for verdict, marks in self._marks.items():
            kept = pairs["verdict"].values == verdict
            marks.data_source.data = {
                "x": values.real[kept],
                "y": values.imag[kept],
                "residual": residual[kept],
                "period": period[kept],
            }

    def show_spectrum(self, points: xr.Dataset | None) -> None:
        if points is None:
            self._points.data_source.data = {name: [] for name in self._points.data_source.data}
            return
        values = points["value"].values
        self._points.data_source.data = {
            "x": values.real,
            "y": values.imag,
            "bound": points["error_bound"].values,
            "residual": points["residual"].values,
        }
        self._legend.items[-1].label = value(
            "spectrum, with bounds" if points.attrs["bounded"] else "Algorithm 1 (no bounds)"
        )

    def show_cursor(self, z: complex) -> None:
        self._cursor.data_source.data = {"x": [z.real], "y": [z.imag]}

    def set_window(self, window: Window) -> None:
        """A window that came from the plot is not sent back, which would undo a zoom still under way."""
        across, up = self.figure.x_range, self.figure.y_range
        if window.is_like(Window(across.start, across.end, up.start, up.end)):
            return
        self.figure.x_range.update(start=window.left, end=window.right)
        self.figure.y_range.update(start=window.bottom, end=window.top)

    def set_theme(self, dark: bool) -> None:
        self._dark = dark
        for renderer in (self._bands, self._circle, self._discs, self._points, self._cursor, *self._marks.values()):
            renderer.glyph.line_color = style.ink(dark)
        for words in (self._labels.glyph, self._badge):
            words.update(text_color=style.ink(dark), background_fill_color=style.paper(dark))
        if self._field is not None:
            self.show_field(self._field, self._badge.text)

    def _shades(self, count: int) -> list[str]:
        """From the lowest residual to the highest, which fades into the page."""
        return (
            style.ramp("cmocean:ice", 0.66, 0.06, count) if self._dark else style.ramp("cmocean:dense", 0.6, 0, count)
        )
