"""An approximate eigenfunction on the state space, as a HoloViews chart."""

import xarray as xr

from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.backend import hv
from koopscope_dashboard.plots.painting import LARGE_CLOUD, Painting

__all__ = ["LARGE_CLOUD", "on_states"]


def on_states(mode: xr.Dataset) -> hv.Overlay:
    pixels, cloud, low, high, limit, names = Painting.of(mode)
    colours = {"cmap": style.DIVERGING, "clim": (-limit, limit), "framewise": True}
    image = hv.Image(pixels[::-1], bounds=(*low, *high), vdims="φ")
    return (
        image.opts(colorbar=True, clabel="Re φ", colorbar_opts={"width": 10}, **colours)
        * hv.Points(cloud, vdims="φ").opts(color="φ", size=3, **colours)
    ).opts(
        xlabel=names[0],
        ylabel=names[1],
        xlim=(low[0], high[0]),
        ylim=(low[1], high[1]),
        **style.CHART | {"show_grid": False},
    )
