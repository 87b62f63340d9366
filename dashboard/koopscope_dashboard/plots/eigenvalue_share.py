"""The two limits of the RAGE average, and the test that rests on it."""

from typing import Any

import numpy as np
import xarray as xr

from koopscope.results.summary import plural
from koopscope.spectral.decision import NO, YES
from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.backend import hv
from koopscope_dashboard.plots.overlays import around, chart, dashed, line, logarithmic

SHARES = (0, 1.04)


def against_lag(averages: xr.DataArray, ticks: int = 5) -> hv.Overlay:
    """The inner limit: one curve for each number of delays."""
    times, delays = _times(averages), averages["delays"].values
    layers = [
        line(times, averages.sel(delays=count), f"n = {count}", colour)
        for count, colour in zip(delays, _colours(len(delays)), strict=True)
    ]
    compact = {"spacing": 0, "label_height": 16, "glyph_height": 16}
    return _by_lag(layers, averages, "RAGE average", ticks, legend_position="bottom_left", legend_opts=compact)


def against_delays(averages: xr.DataArray, in_lines: float) -> hv.Overlay:
    """The outer limit, at the longest lag, beside the share that the extracted lines hold."""
    delays, last = averages["delays"].values, averages.values[:, -1]
    layers = [
        line(delays, last, "at the longest lag", style.GREY),
        dashed(around(delays), [in_lines] * 2, "extracted lines", style.ORANGE),
        hv.Scatter((delays, last, _colours(len(delays))), vdims=["y", "colour"]).opts(color="colour", size=10),
    ]
    ticks = [(int(count), str(count)) for count in delays]
    return chart(layers, "delays n", "RAGE average", logx=True, xlim=around(delays), ylim=SHARES, xticks=ticks)


def decision(test: xr.Dataset) -> hv.Overlay:
    times = _times(test)
    zones = [
        hv.Area((times[[0, -1]], [low] * 2, [high] * 2), vdims=["y", "top"], label=label).opts(
            color=colour, fill_alpha=0.16, line_alpha=0
        )
        for low, high, label, colour in ((YES, SHARES[1], "yes", style.ORANGE), (0, NO, "no", style.SKY))
    ]
    return _by_lag([*zones, line(times, test["level"])], test, "steadiest band", legend_position="right")


def _times(result: xr.DataArray | xr.Dataset) -> np.ndarray:
    return result["lag"].values * result.attrs["dt"]


def _by_lag(layers: list[hv.Element], result: Any, up: str, ticks: int = 5, **look: Any) -> hv.Overlay:
    across, ends = f"lag L ({plural(result.attrs['time_unit'])})", tuple(_times(result)[[0, -1]])
    return chart(layers, across, up, ylim=SHARES, **logarithmic(ticks, x=ends), **look)


def _colours(count: int) -> list[str]:
    return style.ramp("bids:viridis", 0.85, 0.3, count)
