"""Named lines over a common x."""

from typing import Any

import numpy as np
from bokeh import models

from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.drawing import Drawing


class Curves(Drawing):
    """A look with a `marker` also marks its points."""

    def __init__(self, name: str, height: int, looks: dict[str, dict[str, Any]], logarithmic: bool = False) -> None:
        scale = "log" if logarithmic else "linear"
        super().__init__(name, f"{height}px", grid=True, x_axis_type=scale, y_axis_type=scale)
        self._is_logarithmic, items = logarithmic, []
        for label, look in looks.items():
            line = {"line_width": 2} | {key: value for key, value in look.items() if key != "marker"}
            layers = [self.layer(label, models.Line, **line)]
            if "marker" in look:
                layers.append(self.layer(label, models.Scatter, size=8, fill_color=look["line_color"], **look))
            items.append(models.LegendItem(label={"value": label}, renderers=layers))
        self.legend("above", {}, location="right")
        self.figure.legend.items = items
        self.figure.axis.visible = self.figure.grid.visible = False  # until there is something to measure

    def show(self, x: np.ndarray, ys: list[np.ndarray], x_label: str, y_label: str) -> None:
        for label, y in zip(self.sources, ys, strict=True):
            self.put(label, x, y)
        known = np.concatenate([y[np.isfinite(y)] for y in ys])
        known = known if known.size else np.ones(1)
        if self._is_logarithmic:
            across, up = (x.min() / 1.3, x.max() * 1.3), (known.min() / 1.5, known.max() * 1.5)
            self.across(across, x_label)
            self.up(up, y_label)
            for dimension, limits in enumerate((across, up)):
                self.ticks(dimension, dict(style.log_ticks(*limits)))
        else:
            self.across(x, x_label)
            self.up(known, y_label, 0.06)
        self.figure.axis.visible = self.figure.grid.visible = True
