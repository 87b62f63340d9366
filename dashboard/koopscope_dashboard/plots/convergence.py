"""Convergence curves, on logarithmic axes."""

import numpy as np
import xarray as xr

from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.backend import hv

SMALLEST_SHOWN = 1e-16


def against_size(table: xr.Dataset) -> hv.Overlay:
    sizes = table["size"].values
    curves = _marked(sizes, table["edmd_error"], "EDMD", style.BLUE, "circle")
    curves *= _marked(sizes, table["spectrum_error"], "Algorithm 1", style.PURPLE, "diamond")
    return _logarithmic(curves, table, "dictionary size N", "largest error")


def against_count(table: xr.Dataset) -> hv.Overlay:
    counts = table["count"].values
    rate = hv.Curve((counts, table["monte_carlo"].values.clip(min=SMALLEST_SHOWN)), label="slope −1/2")
    curves = rate.opts(color=style.GREY, line_dash="dashed", framewise=True)
    curves *= _marked(counts, table["error"], "EDMD matrix", style.BLUE, "circle")
    return _logarithmic(curves, table, "snapshots M", "relative error")


def _marked(x: np.ndarray, y: xr.DataArray, label: str, colour: str, marker: str) -> hv.Overlay:
    points = (x, y.values.clip(min=SMALLEST_SHOWN))
    line = hv.Curve(points, label=label).opts(color=colour, framewise=True)
    return line * hv.Scatter(points, label=label).opts(color=colour, marker=marker, size=8, framewise=True)


def _logarithmic(curves: hv.Overlay, table: xr.Dataset, across: str, up: str) -> hv.Overlay:
    x, y = next(iter(table.coords.values())).values, table.to_dataarray().values
    y = y[np.isfinite(y)].clip(min=SMALLEST_SHOWN)
    limits = {
        "xlim": (x.min() / 1.3, x.max() * 1.3),
        "ylim": (y.min(initial=1) / 1.5, y.max(initial=SMALLEST_SHOWN) * 1.5),
    }
    ticks = style.ticking(xaxis=style.log_ticks(*limits["xlim"]), yaxis=style.log_ticks(*limits["ylim"]))
    return curves.opts(
        logx=True, logy=True, xlabel=across, ylabel=up, legend_position="top", hooks=[ticks], **limits, **style.CHART
    )
