"""Charts of a basin's diagnostics."""

import numpy as np
import xarray as xr

from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.backend import hv
from koopscope_dashboard.plots.overlays import around, chart, dashed, dots, line, logarithmic

SMALLEST_SHOWN = 1e-7


def against_distance(table: xr.Dataset) -> hv.Overlay:
    distance, largest, typical = (table[name].values for name in ("distance", "largest_error", "rms_error"))
    slope = dashed(distance, distance * (largest / distance).max(), "∝ distance")
    layers = [
        slope,
        *_marked(distance, largest, "largest", style.PURPLE),
        *_marked(distance, typical, "root mean square"),
    ]
    return _errors(layers, "distance from rest (half-widths of the box)", table.attrs["measure"])


def against_count(table: xr.Dataset) -> hv.Overlay:
    counts = table["samples"].values
    layers = _marked(counts, table["rms_error"].values, f"{table.attrs['measure']}, rms")
    if "misclassified" in table:
        layers += _marked(counts, table["misclassified"].values, "share misclassified", style.PURPLE)
    return _errors(layers, "samples", "error")


def spectral_radius(table: xr.Dataset) -> hv.Overlay:
    counts, radii = table["samples"].values, table["spectral_radius"].values
    layers = [*_marked(counts, radii, ""), dashed(around(counts), [1, 1], line_width=1.5)]
    return chart(
        layers, "samples", "spectral radius", ylim=(0, 1.1 * max(radii.max(), 1)), **logarithmic(x=around(counts))
    )


def partial_sums(table: xr.Dataset) -> hv.Overlay:
    colours = style.ramp("bids:viridis", 0.85, 0.25, table.sizes["samples"])
    layers = [
        line(table["power"], sums, f"{count:,}", colour)
        for count, sums, colour in zip(table["samples"].values, table["partial_sum"].values, colours, strict=True)
    ]
    legend = {"legend_position": "right", "legend_opts": {"title": "samples", "spacing": 0}}
    return chart(layers, "power m", "sum of ‖Zᵐ‖", ylim=(0, None), **legend)


def _marked(x: np.ndarray, y: np.ndarray, label: str, colour: str = style.BLUE) -> list[hv.Element]:
    return [draw(x, y.clip(min=SMALLEST_SHOWN), label, colour) for draw in (line, dots)]


def _errors(layers: list[hv.Element], across: str, up: str) -> hv.Overlay:
    x, y = (around(np.clip(hv.Overlay(layers).range(axis), SMALLEST_SHOWN, None)) for axis in "xy")
    return chart(layers, across, up, **logarithmic(x=x, y=y))
