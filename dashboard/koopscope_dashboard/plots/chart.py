"""A small Bokeh chart that is updated in place, at a tenth of the server time that HoloViews takes."""

from typing import Any

import numpy as np
import panel as pn
from bokeh import models
from bokeh.plotting import figure

from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.legend import LEGEND

Limits = tuple[float, float]


class Chart:
    def __init__(self, height: int, logarithmic: bool = False) -> None:
        scale = "log" if logarithmic else "linear"
        self.figure = figure(
            height=height,
            sizing_mode="stretch_width",
            x_range=(1, 10),
            y_range=(1, 10),
            x_axis_type=scale,
            y_axis_type=scale,
            tools="",
            toolbar_location=None,
        )
        self.view = pn.pane.Bokeh(self.figure, sizing_mode="stretch_width", height=height, margin=0)
        self._is_logarithmic = logarithmic
        if logarithmic:
            for axis, grid in ((self.figure.xaxis, self.figure.xgrid), (self.figure.yaxis, self.figure.ygrid)):
                axis.ticker = grid.ticker = models.FixedTicker()

    def frame(self, across: Limits, up: Limits, x_label: str, y_label: str) -> None:
        plot = self.figure
        for span, axis, limits, label in (
            (plot.x_range, plot.xaxis[0], across, x_label),
            (plot.y_range, plot.yaxis[0], up, y_label),
        ):
            span.update(start=limits[0], end=limits[1])
            axis.axis_label = label
            if self._is_logarithmic:
                axis.major_label_overrides = ticks = dict(style.log_ticks(*limits))
                axis.ticker.ticks = list(ticks)


class Curves(Chart):
    """Named lines over a common x. A look with a `marker` also marks its points."""

    def __init__(self, height: int, looks: dict[str, dict[str, Any]], logarithmic: bool = False) -> None:
        super().__init__(height, logarithmic)
        self._columns = [f"y{index}" for index in range(len(looks))]
        self._source = models.ColumnDataSource({name: [np.nan] for name in ("x", *self._columns)})
        items = []
        for column, (label, look) in zip(self._columns, looks.items(), strict=True):
            line = {"line_width": 2} | {name: value for name, value in look.items() if name != "marker"}
            renderers = [self.figure.line("x", column, source=self._source, **line)]
            if "marker" in look:
                renderers.append(self.figure.scatter("x", column, source=self._source, size=8, **look))
            items.append(models.LegendItem(label={"value": label}, renderers=renderers))
        legend = models.Legend(items=items, orientation="horizontal", margin=2, **LEGEND)
        self.figure.add_layout(legend, "above")

    def show(self, x: np.ndarray, ys: list[np.ndarray], x_label: str, y_label: str) -> None:
        self._source.data = {"x": x} | dict(zip(self._columns, ys, strict=True))
        known = np.concatenate([y[np.isfinite(y)] for y in ys])
        low, high = (known.min(), known.max()) if known.size else (1, 1)
        if self._is_logarithmic:
            self.frame((x.min() / 1.3, x.max() * 1.3), (low / 1.5, high * 1.5), x_label, y_label)
        else:
            margin = 0.06 * (high - low) or 1
            self.frame((x.min(), x.max()), (low - margin, high + margin), x_label, y_label)
