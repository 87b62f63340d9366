"""Charts of a basin's diagnostics."""

from typing import Any

import numpy as np
import xarray as xr

from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.backend import ABOVE, hv

SMALLEST_SHOWN = 1e-7


def against_distance(table: xr.Dataset) -> hv.Overlay:
    distance, largest = table["distance"].values, table["largest_error"].values
    slope = hv.Curve((distance, distance * (largest / distance).max()), label="∝ distance")
    curves = slope.opts(color=style.GREY, line_dash="dashed") * _marked(distance, largest, "largest", style.PURPLE)
    curves *= _marked(distance, table["rms_error"].values, "root mean square", style.BLUE)
    return _logarithmic(curves, "distance from rest (half-widths of the box)", table.attrs["measure"])


def against_count(table: xr.Dataset) -> hv.Overlay:
    counts = table["samples"].values
    curves = _marked(counts, table["rms_error"].values, f"{table.attrs['measure']}, rms", style.BLUE)
    if "misclassified" in table:
        curves *= _marked(counts, table["misclassified"].values, "share misclassified", style.PURPLE)
    return _logarithmic(curves, "samples", "error")


def spectral_radius(table: xr.Dataset) -> hv.Overlay:
    radii = table["spectral_radius"].values
    curves = _marked(table["samples"].values, radii, "", style.BLUE)
    curves *= hv.HLine(1).opts(color=style.GREY, line_dash="dashed", line_width=1.5)
    limits = _padded(table["samples"].values)
    look = {"xlabel": "samples", "ylabel": "spectral radius", "xlim": limits, "ylim": (0, 1.1 * max(radii.max(), 1))}
    return curves.opts(logx=True, hooks=[style.ticking(xaxis=style.log_ticks(*limits))], **look, **style.CHART)


def partial_sums(table: xr.Dataset) -> hv.Overlay:
    colours = style.ramp("bids:viridis", 0.85, 0.25, table.sizes["samples"])
    curves = [
        hv.Curve((table["power"].values, sums), label=f"{count:,}").opts(color=colour)
        for count, sums, colour in zip(table["samples"].values, table["partial_sum"].values, colours, strict=True)
    ]
    look = {"xlabel": "power m", "ylabel": "sum of ‖Zᵐ‖", "legend_opts": {"title": "samples", "spacing": 0}}
    return hv.Overlay(curves).opts(legend_position="right", ylim=(0, None), **look, **style.CHART)


def _marked(x: np.ndarray, y: np.ndarray, label: str, colour: str) -> hv.Overlay:
    points = (x, y.clip(min=SMALLEST_SHOWN))
    return hv.Curve(points, label=label).opts(color=colour) * hv.Scatter(points, label=label).opts(color=colour, size=6)


def _logarithmic(curves: Any, across: str, up: str) -> hv.Overlay:
    xlim, ylim = (_padded(np.array(curves.range(axis), float).clip(min=SMALLEST_SHOWN)) for axis in ("x", "y"))
    ticks = style.ticking(xaxis=style.log_ticks(*xlim), yaxis=style.log_ticks(*ylim))
    look = {"xlabel": across, "ylabel": up, "xlim": xlim, "ylim": ylim}
    return curves.opts(logx=True, logy=True, hooks=[ticks], **ABOVE, **look, **style.CHART)


def _padded(values: np.ndarray) -> tuple[float, float]:
    return values.min() / 1.3, values.max() * 1.3
