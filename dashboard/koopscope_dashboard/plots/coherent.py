"""Coherent functions of a series: on its attractor, in time, and by frequency."""

import numpy as np
import xarray as xr

from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.backend import hv
from koopscope_dashboard.plots.names import frequency_label
from koopscope_dashboard.plots.overlays import around, chart, dots, logarithmic
from koopscope_dashboard.plots.painting import LARGE_CLOUD, Painting

CYCLES_SHOWN = 20
MOST_POINTS = 1_500


def painted(states: xr.Dataset, values: xr.DataArray | None, key: bool = True) -> hv.Points:
    """Re φ at each state, or the bare attractor in grey. `key` adds the colour bar."""
    mode = states[["state"]].assign(eigenfunction=xr.ones_like(states["state"][:, 0]) if values is None else values)
    # An even stride could lock on to a period, and show a few points of a whole loop.
    spread = np.random.default_rng(0).permutation(mode.sizes["sample"])[:LARGE_CLOUD]
    _, cloud, low, high, limit, names = Painting.of(mode.isel(sample=np.sort(spread)))
    return hv.Points(cloud, vdims="φ").opts(
        color="φ",
        size=3,
        cmap=[style.GREY] * 2 if values is None else style.DIVERGING,
        clim=(-limit, limit),
        colorbar=key,
        clabel="Re φ",
        colorbar_opts={"width": 10},
        xlabel=names[0],
        ylabel=names[1],
        xlim=(low[0], high[0]),
        ylim=(low[1], high[1]),
        xticks=3,
        yticks=3,
        **style.CHART | {"show_grid": False},
    )


def course(result: xr.Dataset) -> hv.Curve:
    """One function of `patterns` or `generator`, over enough cycles to see whether it holds its rhythm."""
    turns = abs(result["frequency"].item()) * result.attrs["dt"] * result.attrs["spacing"]
    count = min(int(CYCLES_SHOWN / max(turns, 1e-9)), result.sizes["sample"])
    shown = result.isel(sample=slice(0, count, -(-count // MOST_POINTS)))
    times, label = style.time_axis(shown["time"].values, result.attrs["time_unit"])
    return hv.Curve((times, shown["function"].values.real)).opts(
        color=style.BLUE, line_width=1.2, xlabel=label, ylabel="Re φ", yticks=3, padding=(0, 0.08), **style.CHART
    )


def ranking(result: xr.Dataset, measure: str, label: str, chosen: int) -> hv.Overlay:
    """Each function's frequency against a `measure` of it; the `chosen` one is ringed."""
    frequency, height = result["frequency"].values, result[measure].values
    ring = dots(frequency[[chosen]], height[[chosen]], "", style.ORANGE, 16, fill_alpha=0, line_width=2)
    across = frequency_label(result.attrs["time_unit"])
    look = logarithmic(y=around(height)) if measure == "energy" else {"ylim": (0, 1.12)}
    look["xlim"] = -0.02 * frequency.max(), 1.08 * frequency.max() + 1e-12
    return chart([dots(frequency, height, size=8, alpha=0.8), ring], across, label, **look)
