"""Scores of forecasting methods. Baselines are dashed, and the method on show is bold."""

from itertools import cycle

import numpy as np
import xarray as xr
from bokeh import models

from koopscope.forecasting import METHODS
from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.forecast import LEGEND, chart, span

COLOURS = {
    key: colour
    for is_baseline, colours in (
        (True, [style.GREY, style.SKY, style.GREEN, style.ORANGE, style.PURPLE, style.RED]),
        (False, [style.PURPLE, style.GREEN, style.BLUE, style.RED, style.ORANGE, style.SKY]),
    )
    for key, colour in zip([key for key in METHODS if METHODS[key].is_baseline == is_baseline], cycle(colours))
}


class SkillChart:
    def __init__(self, name: str, height: int, up: str, has_legend: bool = False) -> None:
        self.figure = plot = chart(name, height, title="", y_axis_label=up)
        # One line that is never drawn keeps the legend from being empty.
        nothing = {"x": [[0]], "y": [[np.nan]], "name": [""], "colour": [style.GREY], "dash": ["solid"], "width": [1]}
        self._lines = models.ColumnDataSource(nothing, name=f"{name} lines")
        lines = plot.multi_line("x", "y", source=self._lines, color="colour", line_dash="dash", line_width="width")
        plot.add_tools(models.HoverTool(tooltips=[("", "@name"), (up, "$snap_y{0.000}")], visible=False, limit=1))
        if has_legend:
            item = models.LegendItem(label={"field": "name"}, renderers=[lines])
            plot.add_layout(models.Legend(items=[item], glyph_height=12, label_height=12, margin=4, **LEGEND), "right")

    def show(self, scores: xr.DataArray, shown: str, across: str, title: str, limits: tuple[float, float]) -> None:
        """`scores` is over (forecaster, something). A single score is drawn as a short dash."""
        keys, x, y = scores["forecaster"].values.tolist(), scores[scores.dims[1]].values, scores.values
        if len(x) == 1:
            x, y = x * np.array([0.9, 1.1]), y.repeat(2, axis=1)
        self._lines.data = {
            "x": [x.astype(float)] * len(keys),
            "y": list(y.clip(max=10 * limits[1])),
            "name": [METHODS[key].title for key in keys],
            "colour": [COLOURS[key] for key in keys],
            "dash": ["dashed" if METHODS[key].is_baseline else "solid" for key in keys],
            "width": [3.5 if key == shown else 1.3 for key in keys],
        }
        span(self.figure.x_range, x, 0.02)
        span(self.figure.y_range, limits)
        self.figure.xaxis.axis_label, self.figure.title.text = across, title
