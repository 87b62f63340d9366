"""Colours and axis helpers. Line colours are Okabe and Ito's, which read on both themes and to colour-blind eyes."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from bokeh.core.properties import value
from bokeh.models import ColumnDataSource, CustomJSHover, Grid, HoverTool, LegendItem, Scatter
from cmap import Colormap

from koopscope.results.summary import plural

BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY = (
    "#2484c6",
    "#e69f00",
    "#009e73",
    "#d55e00",
    "#cc79a7",
    "#56b4e9",
    "#8a94a0",
)
CYCLE = [BLUE, ORANGE, GREEN, PURPLE, RED, SKY, GREY]


def ramp(name: str, start: float = 0, stop: float = 1, count: int = 256) -> list[str]:
    """Part of a perceptually uniform colour map, by Thyng and others (cmocean) or Crameri."""
    return ["#{:02x}{:02x}{:02x}".format(*rgba) for rgba in Colormap(name)(np.linspace(start, stop, count), bytes=True)]


DIVERGING = ramp("cmocean:balance", 0.04, 0.96)
PHASE = ramp("crameri:romaO", 0.56, 1, 112) + ramp("crameri:romaO", 0, 0.56, 144)  # turned so that March is blue
AMPLITUDE = ramp("cmocean:dense", 0, 0.92)
ICE = ramp("cmocean:ice", 0.12)
THERMAL = ramp("cmocean:thermal")
RESIDUAL = ramp("bids:viridis", 0.26, 0.95)

CLOCK_STEPS = {name: pd.Timedelta(1, name) for name in ("days", "hours", "minutes")}

TOOLBAR = {"logo": None, "autohide": True, "stylesheets": [":host(.bk-inner) { background-color: transparent }"]}
CHART: dict[str, Any] = {
    "responsive": True,
    "show_grid": True,
    "toolbar": None,
    "active_tools": [],
    "default_tools": [],
    "framewise": True,
    "shared_axes": False,
    "fontsize": {"legend": "12px", "title": "13px", "labels": "13px"},
}


def ink(dark: bool) -> str:
    return "#eef2f6" if dark else "#1b2530"


def paper(dark: bool) -> str:
    return "#10151c" if dark else "#ffffff"


def time_axis(times: np.ndarray, unit: str) -> tuple[np.ndarray, str]:
    """Dates become years, or the time since the first, so that one live chart can serve dated and undated sources."""
    if times.dtype.kind != "M":
        return times.astype(float), literal(f"time ({plural(unit)})")
    dates = pd.DatetimeIndex(times)
    span = dates.max() - dates.min()
    if span > pd.Timedelta(days=700) or unit in ("month", "year"):
        days = dates.day_of_year - 1 + (dates - dates.normalize()) / pd.Timedelta(days=1)
        return (dates.year + days / (365 + dates.is_leap_year)).to_numpy(), "year"
    name, step = next((one for one in CLOCK_STEPS.items() if span > 3 * one[1]), ("seconds", pd.Timedelta(seconds=1)))
    origin = dates.min().floor(step)
    return ((dates - origin) / step).to_numpy(), f"{name} since {str(origin).removesuffix(' 00:00:00')}"


def literal(name: str) -> str:
    """Bokeh reads what stands between $$, or after a backslash and a bracket, as a formula. A joiner keeps it text."""
    return name.replace("$", "$\u2060").replace("\\", "\\\u2060")


def empty_source(name: str, *columns: str) -> ColumnDataSource:
    return ColumnDataSource({column: [] for column in columns}, name=name)


def log_ticks(low: float, high: float, most: int = 7) -> list[tuple[float, str]]:
    """About five round ticks: Bokeh's own turn linear when an axis spans less than two decades."""
    decades = np.arange(np.floor(np.log10(low)), np.ceil(np.log10(high)) + 1)
    for mantissas in ((1, 2, 3, 5), (1, 2, 5), (1, 3), (1,)):
        ticks = [tick for tick in np.outer(10**decades, mantissas).ravel() if low <= tick <= high]
        if len(ticks) <= most:
            break
    return [
        (float(tick), f"{tick:,.0f}" if tick >= 1 else f"{tick:g}") for tick in ticks[:: len(ticks) // (most + 1) + 1]
    ]


def ticking(**axes: list[tuple[float, str]]) -> Callable[[Any, Any], None]:
    """A HoloViews hook that sets the ticks of `xaxis` or `yaxis` on every frame."""

    def hook(plot: Any, _: Any) -> None:
        for name, ticks in axes.items():
            axis = plot.handles[name]
            axis.update(ticker=[tick for tick, _ in ticks], major_label_overrides=dict(ticks))
            plot.state.select_one({"type": Grid, "dimension": int(name == "yaxis")}).ticker = axis.ticker

    return hook


def legend_item(plot: Any, label: str, renderers: list[Any]) -> LegendItem:
    """An entry that keeps its symbol while its layer is empty, by way of one point that is never drawn."""
    glyph = renderers[-1].glyph
    if not isinstance(glyph, Scatter):
        return LegendItem(label=value(label), renderers=renderers)
    sample = ColumnDataSource({name: [np.nan] for name in renderers[-1].data_source.data})
    return LegendItem(label=value(label), renderers=[*renderers, plot.add_glyph(sample, glyph)])


def number_tips(renderers: list[Any], **columns: str) -> HoverTool:
    """A hover tip of `label=column` numbers, with a dash for the infinite and undefined."""
    digits = CustomJSHover(code='return isFinite(value) ? String(+value.toPrecision(4)) : "–"')
    tips = [(label.replace("_", " "), f"@{column}{{custom}}") for label, column in columns.items()]
    formats = {f"@{column}": digits for column in columns.values()}
    return HoverTool(renderers=renderers, tooltips=tips, formatters=formats, visible=False, limit=1)
