"""Scores of forecasting methods. Baselines are dashed, and the method on show is bold."""

from itertools import cycle
from typing import Any

import numpy as np
import xarray as xr
from bokeh import models
from bokeh.core.properties import field

from koopscope.forecasting import METHODS
from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.drawing import Drawing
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


class SkillChart(Drawing):
    def __init__(self, name: str, height: str, up: str, **look: Any) -> None:
        super().__init__(name, height, grid=True, title="", y_axis_label=up, **look)
        looks = {"line_color": field("colour"), "line_dash": field("dash"), "line_width": field("width")}
        self._lines = self.layer("lines", models.MultiLine, xs="x", ys="y", **looks)
        # One line that is never drawn keeps the legend from being empty.
        self.put("lines", [[0]], [[np.nan]], name=[""], colour=[style.GREY], dash=["solid"], width=[1])
        self.figure.add_tools(models.HoverTool(tooltips=[("", "@name"), (up, "$snap_y")], visible=False, limit=1))

    def show(self, scores: xr.DataArray, shown: str, across: str, title: str, limits: tuple[float, float]) -> None:
        """`scores` is over (forecaster, something). A single score is drawn as a short dash."""
        keys, x, y = scores["forecaster"].values.tolist(), scores[scores.dims[1]].values, scores.values
        if len(x) == 1:
            x, y = x * np.array([0.9, 1.1]), y.repeat(2, axis=1)
        self.put(
            "lines",
            [x.astype(float)] * len(keys),
            list(y.clip(limits[0], 10 * limits[1])),
            name=[METHODS[key].title for key in keys],
            colour=[COLOURS[key] for key in keys],
            dash=["dashed" if METHODS[key].is_baseline else "solid" for key in keys],
            width=[3.5 if key == shown else 1.3 for key in keys],
        )
        self.across(x, across, 0.02)
        self.up(limits)
        self.figure.title.text = title


class ErrorChart(SkillChart):
    """On a logarithmic axis, since a good method can be orders of magnitude below climatology."""

    def __init__(self, height: str) -> None:
        super().__init__("error", height, "squared error ÷ climatology's", y_axis_type="log")
        entries = [models.LegendItem(label=field("name"), renderers=[self._lines])]
        rows = LEGEND | {"label_height": 14, "spacing": 0, "margin": 4, "location": "top"}
        self.figure.add_layout(models.Legend(items=entries, **rows), "right")

    def show_errors(self, errors: xr.DataArray, shown: str, across: str, title: str) -> None:
        """The baselines and the method on show always fit; only another method that diverges leaves the chart."""
        kept = errors.sel(forecaster=[key == shown or METHODS[key].is_baseline for key in errors["forecaster"].values])
        highest = max(kept.max().item(), min(errors.max().item(), DIVERGED))
        limits = max(errors.min().item(), NEGLIGIBLE) / 1.15, 1.15 * max(highest, 1)
        self.show(errors, shown, across, title, limits)
        self.ticks(1, dict(style.log_ticks(*limits)))
