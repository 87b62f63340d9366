"""The complex plane: pseudospectrum contours, with eigenvalues and spectral points on top."""

import numpy as np
import xarray as xr
from bokeh import models
from bokeh.core.properties import field, value

from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.contours import Contours, label_positions, levels_for
from koopscope_dashboard.plots.drawing import INK, LABEL, PAPER, Drawing
from koopscope_dashboard.plots.window import HOME, Window

SIDE = "max(min(100vh - 290px, 39vw), 380px)"
MARKS = {
    "verified": {"marker": "circle", "size": 10, "fill_color": style.ORANGE, "line_width": 1.2},
    "unverified": {"marker": "x", "size": 5.5, "line_alpha": 0.75, "line_width": 1.1},
    "undecided": {"marker": "circle", "size": 7, "fill_color": None, "line_width": 1.1},
    "trivial": {"marker": "square", "size": 7, "fill_color": style.GREY},
}
DIAMOND = {"marker": "diamond", "size": 9, "fill_color": "white", "line_width": 0.6}
CURSOR = {"marker": "circle_cross", "size": 20, "fill_color": None, "line_width": 1.6}
BADGE = {"text_font_size": "12px", "padding": 4, "border_radius": 4, "background_fill_alpha": 0.9}
CROWD, CROWDED_SIZE = 400, 3.5  # more diamonds than this fill a region, and must leave its contours in sight
BOUNDED = "spectrum, with bounds"


class Plane(Drawing):
    def __init__(self) -> None:
        super().__init__("plane", zooms=True, x_axis_label="Re z", y_axis_label="Im z")
        self.shape(1, SIDE, left=66, right=76, top=5, bottom=70)
        plot = self.figure
        for extent in (plot.x_range, plot.y_range):
            extent.update(start=-HOME, end=HOME, reset_start=-HOME, reset_end=HOME, min_interval=1e-4, max_interval=20)
        plot.toolbar.active_scroll = plot.select_one(models.WheelZoomTool)
        self._field: xr.DataArray | None = None
        self._contours: Contours | None = None
        self._tolerance, self._dark = 0.1, False

        regions = {"xs": field("x"), "ys": field("y"), "fill_color": field("colour")}
        self.layer("bands", models.Patches, line_color=INK, line_alpha=0.22, line_width=0.7, **regions)
        self.layer("circle", models.Line, line_color=INK, line_dash="dashed", line_alpha=0.8)
        turn = np.linspace(0, 2 * np.pi, 1441)
        self.put("circle", np.cos(turn), np.sin(turn))
        dotted = {"fill_color": None, "line_color": INK, "line_alpha": 0.45, "line_dash": "dotted"}
        discs = self.layer("spectrum", models.Circle, radius=field("bound"), **dotted)
        edge = self.layer("tolerance", models.Line, line_color=style.RED, line_width=2)
        points = self.layer("spectrum", models.Scatter, line_color=INK, **DIAMOND)
        self._diamond = points.glyph
        marks = {name: self.layer(name, models.Scatter, line_color=INK, **MARKS[name]) for name in reversed(MARKS)}
        on_paper = {"text_color": INK, "background_fill_color": PAPER, "background_fill_alpha": 0.8}
        self.layer("labels", models.Text, **LABEL, **on_paper)
        self.layer("cursor", models.Scatter, line_color=INK, **CURSOR)

        self._badge = models.Label(name="badge", x=8, y=8, x_units="screen", y_units="screen", text="", **BADGE)
        colours = models.LinearColorMapper(low=0, high=1, palette=["white"])
        self._bar = models.ColorBar(
            color_mapper=colours, ticker=models.FixedTicker(), width=12, title="residual h(z)", padding=4
        )
        plot.add_layout(self._badge)
        plot.add_layout(self._bar, "right")
        entries = {name: marks[name] for name in ("verified", "unverified", "undecided")} | {"h = ε": edge}
        *_, self._key = self.legend("below", entries | {BOUNDED: points}, click_policy="hide", inactive_fill_alpha=0.6)
        self._key.renderers.insert(0, discs)
        plot.add_tools(
            models.BoxZoomTool(match_aspect=True),
            style.number_tips(list(marks.values()), Re_λ="x", Im_λ="y", residual="residual", period="period"),
            style.number_tips([points], error_bound="bound", residual="residual"),
        )

    def show_field(self, heights: xr.DataArray, badge: str = "") -> None:
        self._field, self._contours = heights, Contours.of(heights)
        self._badge.text = badge
        levels = levels_for(heights.values)
        shades = self._shades(len(levels) + 1)
        # Painted from the highest level down, each region covering the one before.
        regions = [self._contours.below(level) for level in (np.inf, *levels[::-1])]
        self.put("bands", [region.x for region in regions], [region.y for region in regions], colour=shades[::-1])
        places = label_positions([self._contours.line(level) for level in levels], heights)
        texts = [f"{levels[line]:g}" for line, _, _ in places]
        self.put("labels", [x for _, x, _ in places], [y for _, _, y in places], text=texts)
        self._bar.color_mapper.update(palette=shades, high=len(shades))
        self._bar.ticker.ticks = list(range(1, len(shades)))
        self._bar.major_label_overrides = {tick: f"{level:g}" for tick, level in enumerate(levels, 1)}
        self.show_tolerance(self._tolerance)

    def show_badge(self, badge: str) -> None:
        self._badge.text = badge

    def show_tolerance(self, tolerance: float) -> None:
        self._tolerance = tolerance
        if self._contours is not None:
            self.put("tolerance", *self._contours.line(tolerance))

    def show_eigenvalues(self, pairs: xr.Dataset) -> None:
        values, residual, period = (pairs[name].values for name in ("eigenvalue", "residual", "period"))
        for verdict in MARKS:
            kept = pairs["verdict"].values == verdict
            self.put(verdict, values.real[kept], values.imag[kept], residual=residual[kept], period=period[kept])

    def show_spectrum(self, points: xr.Dataset | None) -> None:
        if points is None:
            self.clear("spectrum")
            return
        values, bound, residual = (points[name].values for name in ("value", "error_bound", "residual"))
        self.put("spectrum", values.real, values.imag, bound=bound, residual=residual)
        self._diamond.size = CROWDED_SIZE if len(values) > CROWD else DIAMOND["size"]
        self._key.label = value(BOUNDED if points.attrs["bounded"] else "Algorithm 1 (no bounds)")

    def show_cursor(self, z: complex) -> None:
        self.put("cursor", [z.real], [z.imag])

    def set_window(self, window: Window) -> None:
        """A window that came from the plot is not sent back, which would undo a zoom still under way."""
        across, up = self.figure.x_range, self.figure.y_range
        if window.is_like(Window(across.start, across.end, up.start, up.end)):
            return
        self.figure.x_range.update(start=window.left, end=window.right)
        self.figure.y_range.update(start=window.bottom, end=window.top)

    def set_theme(self, dark: bool) -> None:
        super().set_theme(dark)
        self._dark = dark
        self._badge.update(text_color=INK(dark), background_fill_color=PAPER(dark))
        if self._field is not None:
            self.show_field(self._field, self._badge.text)

    def _shades(self, count: int) -> list[str]:
        """From the lowest residual to the highest, which fades into the page."""
        return (
            style.ramp("cmocean:ice", 0.66, 0.06, count) if self._dark else style.ramp("cmocean:dense", 0.6, 0, count)
        )
