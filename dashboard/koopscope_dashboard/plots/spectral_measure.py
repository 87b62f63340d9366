"""The smoothed spectral measure, and the lines in it."""

import numpy as np
import xarray as xr

from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.backend import hv
from koopscope_dashboard.plots.names import frequency_label
from koopscope_dashboard.plots.thinning import extremes

DEEPEST = 1e-8  # of the highest peak
LIGHTEST = 5e-6
ALIGNED = style.CHART | {"backend_opts": {"plot.min_border_left": 82, "plot.min_border_right": 12}}


def density(smoothed: xr.DataArray, highest: float = np.inf) -> hv.Curve:
    """Up to the frequency `highest`. The axis is logarithmic, so a kernel's negative lobes run along its foot."""
    shown = smoothed.sel(frequency=slice(-highest, highest))
    frequency, values = shown["frequency"].values, shown.values
    top = values.max()
    foot = min(max(values[values > 0].min() / 2, DEEPEST * top), top / 100)
    kept = extremes(values)
    return hv.Curve((frequency[kept], values[kept].clip(min=foot)), "frequency", "density").opts(
        color=style.BLUE,
        line_width=1.4,
        logy=True,
        xlim=_span(frequency[0], frequency[-1]),
        ylim=(foot, 2 * top),
        xlabel=frequency_label(smoothed.attrs["time_unit"]),
        ylabel="spectral density",
        **ALIGNED,
    )


def stems(lines: xr.Dataset, span: tuple[float, float], chosen: int) -> hv.Overlay:
    """Each line's share of the variance, over the same `span` of frequencies; the `chosen` one is ringed."""
    table = lines[["frequency", "weight", "period"]].to_dataframe().assign(foot=LIGHTEST)
    marks = {"color": style.ORANGE, "framewise": True}
    tips = [("period", "@period"), ("share", "@weight{0.00%}")]
    ticks = style.ticking(yaxis=[(1e-4, "0.01%"), (1e-2, "1%"), (1, "100%")])
    return (
        hv.Segments(table.assign(end=table["frequency"]), ["frequency", "foot", "end", "weight"], []).opts(**marks)
        * hv.Scatter(table, "frequency", ["weight", "period"]).opts(size=6, hover_tooltips=tips, **marks)
        * hv.Scatter(table[chosen : chosen + 1], "frequency", "weight").opts(size=14, fill_alpha=0, **marks)
    ).opts(
        logy=True,
        xlim=span,
        ylim=(LIGHTEST, 4),
        xlabel=frequency_label(lines.attrs["time_unit"]),
        ylabel="share in line",
        hooks=[ticks],
        **ALIGNED,
    )


def _span(low: float, high: float) -> tuple[float, float]:
    return low - 0.005 * (high - low), high + 0.005 * (high - low)
