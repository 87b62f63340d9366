"""Scores of forecasting methods. Baselines are dashed, and the method on show is bold."""

from itertools import cycle

import numpy as np
import xarray as xr
from bokeh import models

from koopscope.forecasting import METHODS
from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.forecast import chart, span
from koopscope_dashboard.plots.legend import LEGEND

COLOURS = {
    key: colour
    for is_baseline, colours in (
        (True, [style.GREY, style.SKY, style.GREEN, style.ORANGE, style.PURPLE, style.RED]),
        (False, [style.PURPLE, style.GREEN, style.BLUE, style.RED, style.ORANGE, style.SKY]),
    )
    for key, colour in zip([key for key in METHODS if METHODS[key].is_baseline == is_baseline], cycle(colours))
}
NEGLIGIBLE, DIVERGED = 1e-9, 4  # times climatology's error


class SkillChart:
    def __init__(self, name: str, height: int, up: str, **look: str) -> None:
        self.figure = plot = chart(name, height, title="", y_axis_label=up, **look)
        # One line that is never drawn keeps the legend from being empty.
        nothing = {"x": [[0]], "y": [[np.nan]], "name": [""], "colour": [style.GREY], "dash": ["solid"], "width": [1]}
        self._lines = models.ColumnDataSource(nothing, name=f"{name} lines")
        self._renderer = plot.multi_line(
            "x", "y", source=self._lines, color="colour", line_dash="dash", line_width="width"
        )
        plot.add_tools(models.HoverTool(tooltips=[("", "@name"), (up, "$snap_y")], visible=False, limit=1))

    def show(self, scores: xr.DataArray, shown: str, across: str, title: str, limits: tuple[float, float]) -> None:
        """`scores` is over (forecaster, something). A single score is drawn as a short dash."""
        keys, x, y = scores["forecaster"].values.tolist(), scores[scores.dims[1]].values, scores.values
        if len(x) == 1:
            x, y = x * np.array([0.9, 1.1]), y.repeat(2, axis=1)
        self._lines.data = {
            "x": [x.astype(float)] * len(keys),
            "y": list(y.clip(limits[0], 10 * limits[1])),
            "name": [METHODS[key].title for key in keys],
            "colour": [COLOURS[key] for key in keys],
            "dash": ["dashed" if METHODS[key].is_baseline else "solid" for key in keys],
            "width": [3.5 if key == shown else 1.3 for key in keys],
        }
        span(self.figure.x_range, x, 0.02)
        span(self.figure.y_range, limits)
        self.figure.xaxis.axis_label, self.figure.title.text = across, title


class ErrorChart(SkillChart):
    """On a logarithmic axis, since a good method can be orders of magnitude below climatology."""

    def __init__(self, name: str, height: int) -> None:
        super().__init__(name, height, "squared error ÷ climatology's", y_axis_type="log")
        plot, item = self.figure, models.LegendItem(label={"field": "name"}, renderers=[self._renderer])
        plot.y_range.update(start=0.1, end=1)
        plot.yaxis.ticker = plot.ygrid.ticker = models.FixedTicker()
        rows = {"glyph_height": 14, "label_height": 14, "spacing": 2, "margin": 4, "location": "top"}
        plot.add_layout(models.Legend(items=[item], **rows, **LEGEND), "right")

    def show_errors(self, errors: xr.DataArray, shown: str, across: str, title: str) -> None:
        """The baselines and the method on show always fit; only another method that diverges leaves the chart."""
        kept = errors.sel(forecaster=[key == shown or METHODS[key].is_baseline for key in errors["forecaster"].values])
        highest = max(kept.max().item(), min(errors.max().item(), DIVERGED))
        limits = max(errors.min().item(), NEGLIGIBLE) / 1.15, 1.15 * max(highest, 1)
        self.show(errors, shown, across, title, limits)
        axis = self.figure.yaxis[0]
        axis.major_label_overrides = ticks = dict(style.log_ticks(*limits))
        axis.ticker.ticks = list(ticks)
