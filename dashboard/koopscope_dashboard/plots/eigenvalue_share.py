"""The two limits of the RAGE average, and the test that rests on it."""

from typing import Any

import numpy as np
import xarray as xr

from koopscope.results.summary import plural
from koopscope.spectral.decision import NO, YES
from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.backend import hv

SHARES = {"ylim": (0, 1.04), "logx": True}


def against_lag(averages: xr.DataArray, ticks: int = 5) -> hv.Overlay:
    """The inner limit: one curve for each number of delays."""
    times, delays = _times(averages), averages["delays"].values
    curves = [
        hv.Curve((times, averages.sel(delays=count).values), label=f"n = {count}").opts(color=colour, framewise=True)
        for count, colour in zip(delays, _colours(len(delays)), strict=True)
    ]
    return hv.Overlay(curves).opts(
        ylabel="RAGE average",
        legend_position="bottom_left",
        legend_opts={"spacing": 0, "label_height": 16, "glyph_height": 16},
        **_lag_axis(averages, ticks),
    )


def against_delays(averages: xr.DataArray, in_lines: float) -> hv.Overlay:
    """The outer limit, at the longest lag, beside the share that the extracted lines hold."""
    delays, last = averages["delays"].values, averages.values[:, -1]
    span = delays[0] / 1.3, delays[-1] * 1.3
    found = hv.Curve((span, [in_lines] * 2), label="extracted lines").opts(color=style.ORANGE, line_dash="dashed")
    curve = hv.Curve((delays, last), label="at the longest lag").opts(color=style.GREY)
    marks = hv.Scatter((delays, last, _colours(len(delays))), vdims=["y", "colour"]).opts(color="colour", size=10)
    return (curve * found * marks).opts(
        xlim=span,
        xlabel="delays n",
        ylabel="RAGE average",
        xticks=[(int(count), str(count)) for count in delays],
        legend_position="top_left" if in_lines < 0.7 else "bottom_right",
        **SHARES | style.CHART,
    )


def decision(test: xr.Dataset) -> hv.Overlay:
    times = _times(test)
    zones = [
        hv.Area((times[[0, -1]], [low] * 2, [high] * 2), vdims=["y", "top"], label=label).opts(
            color=colour, fill_alpha=0.16, line_alpha=0
        )
        for low, high, label, colour in ((YES, 1.04, "yes", style.ORANGE), (0, NO, "no", style.SKY))
    ]
    level = hv.Curve((times, test["level"].values)).opts(color=style.BLUE)
    return hv.Overlay([*zones, level]).opts(ylabel="steadiest band", legend_position="right", **_lag_axis(test))


def _times(result: xr.DataArray | xr.Dataset) -> np.ndarray:
    return result["lag"].values * result.attrs["dt"]


def _lag_axis(result: xr.DataArray | xr.Dataset, ticks: int = 5) -> dict[str, Any]:
    first, last = _times(result)[[0, -1]]
    return {
        "xlim": (first, last),
        "xlabel": f"lag L ({plural(result.attrs['time_unit'])})",
        "hooks": [style.ticking(xaxis=style.log_ticks(first, last, ticks))],
        **SHARES | style.CHART,
    }


def _colours(count: int) -> list[str]:
    return style.ramp("bids:viridis", 0.85, 0.3, count)
