"""What the HoloViews charts are made of."""

from typing import Any

import numpy as np

from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.backend import hv
from koopscope_dashboard.plots.legend import LEGEND

ABOVE = {"legend_position": "top", "legend_opts": LEGEND | {"margin": 2, "location": "center"}}


def line(x: Any, y: Any, label: str = "", colour: str = style.BLUE, **look: Any) -> hv.Curve:
    return hv.Curve((np.asarray(x), np.asarray(y)), label=label).opts(color=colour, framewise=True, **look)


def dashed(x: Any, y: Any, label: str = "", colour: str = style.GREY, **look: Any) -> hv.Curve:
    return line(x, y, label, colour, line_dash="dashed", **look)


def dots(x: Any, y: Any, label: str = "", colour: str = style.BLUE, size: int = 7, **look: Any) -> hv.Scatter:
    return hv.Scatter((np.asarray(x), np.asarray(y)), label=label).opts(color=colour, size=size, framewise=True, **look)


def chart(layers: list[hv.Element], across: str, up: str, **look: Any) -> hv.Overlay:
    """Its legend is above it, unless `look` places it."""
    legend = {} if "legend_position" in look else ABOVE
    return hv.Overlay(layers).opts(xlabel=across, ylabel=up, **style.CHART | legend | look)


def logarithmic(most_ticks: int = 6, **limits: tuple[float, float]) -> dict[str, Any]:
    """The look of a logarithmic `x` or `y` axis, or both, with round ticks between these limits."""
    ticks = {f"{axis}axis": style.log_ticks(*ends, most_ticks) for axis, ends in limits.items()}
    look: dict[str, Any] = {"hooks": [style.ticking(**ticks)]}
    for axis, ends in limits.items():
        look |= {f"log{axis}": True, f"{axis}lim": ends}
    return look


def around(values: Any) -> tuple[float, float]:
    """Limits for a logarithmic axis, with room to spare."""
    return np.min(values) / 1.3, np.max(values) * 1.3
