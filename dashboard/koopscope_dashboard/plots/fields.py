"""Charts for the modes of a gridded record."""

import calendar

import numpy as np
import xarray as xr

from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.backend import hv
from koopscope_dashboard.plots.geography import short_sea_name
from koopscope_dashboard.plots.names import period_name
from koopscope_dashboard.plots.overlays import chart, dashed, line

SMALLEST_SHARE = 0.02  # a sea with less than this of every mode is left out


def hidden_envelopes(hidden: xr.Dataset) -> hv.Overlay:
    """|φ| of each slowly decaying mode, with the decay that its eigenvalue predicts dashed."""
    times, label = style.time_axis(hidden["time"].values, hidden.attrs["time_unit"])
    curves = []
    for index in range(hidden.sizes["mode"]):
        mode, colour = hidden.isel(mode=index), style.CYCLE[index % len(style.CYCLE)]
        curves.append(line(times, np.abs(mode["eigenfunction"]), _period(mode), colour, line_width=1.5))
        curves.append(dashed(times, mode["envelope"], "", colour, line_width=1))
    return chart(curves, label, "|φ|")


def hidden_waves(hidden: xr.Dataset, shown: int = 4) -> hv.Overlay:
    """Re φ of the first few, one above the other."""
    times, label = style.time_axis(hidden["time"].values, hidden.attrs["time_unit"])
    curves, ticks = [], []
    for index in range(min(hidden.sizes["mode"], shown)):
        mode = hidden.isel(mode=index)
        values = mode["eigenfunction"].values.real
        scaled = (values - values.mean()) / np.ptp(values) - 1.15 * index
        curves.append(line(times, scaled, "", style.CYCLE[index], line_width=1))
        ticks.append((-1.15 * index, _period(mode)))
    return chart(curves, label, "Re φ", hooks=[style.ticking(yaxis=ticks)])


def extent(table: xr.Dataset) -> hv.Overlay:
    times, label = style.time_axis(table["time"].values, "month")
    monthly = line(times, table["extent"], "monthly", line_width=1)
    mean = line(times, table["running_mean"], "12-month mean", style.RED, line_width=2.5)
    return chart([monthly, mean], label, f"extent ({table.attrs['units']})")


def shares(table: xr.DataArray, names: list[str]) -> hv.Overlay:
    table = table.isel(sea=table.max("mode").values >= SMALLEST_SHARE)
    seas = [short_sea_name(name) for name in table["sea"].values]
    cells = [
        (sea, name, 100 * share)
        for name, row in zip(names, table.values, strict=True)
        for sea, share in zip(seas, row, strict=True)
    ]
    top = max(30.0, *(share for *_, share in cells))
    heat = hv.HeatMap(cells, ["sea", "mode"], "share").opts(
        cmap=style.AMPLITUDE[:150], clim=(0, top), colorbar=True, clabel="share (%)", colorbar_opts={"width": 10}
    )
    numbers = hv.Labels([(sea, name, f"{share:.0f}") for sea, name, share in cells], ["sea", "mode"], "text").opts(
        text_font_size="11px", text_color=style.ink(False)
    )
    return chart([heat, numbers], "", "", xrotation=35, invert_yaxis=True, show_grid=False)


def lagged_correlations(table: xr.DataArray) -> hv.Image:
    months = [(number, calendar.month_abbr[number]) for number in range(1, 13)]
    image = hv.Image((table["lag"].values, table["month"].values, table.values), ["lag", "month"], "correlation")
    return image.opts(
        cmap=style.DIVERGING,
        clim=(-1, 1),
        colorbar=True,
        colorbar_position="bottom",
        clabel="pattern correlation",
        colorbar_opts={"height": 10},
        xlabel="lag (months)",
        ylabel="starting month",
        yticks=months,
        xticks=[0, 6, 12, 18, 24],
        title=table["part"].item().capitalize(),
        **style.CHART | {"show_grid": False, "tools": ["hover"]},
    )


def _period(mode: xr.Dataset) -> str:
    return period_name(mode["period"].item(), mode.attrs["time_unit"])
