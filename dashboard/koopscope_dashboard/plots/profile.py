"""A mode of data that has one dimension besides time: positions along a line, or the columns of a table."""

import xarray as xr

from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.backend import hv
from koopscope_dashboard.plots.names import with_units


def profile(values: xr.DataArray, label: str) -> hv.Element:
    along = values[values.dims[0]]
    look = style.CHART | {"color": style.BLUE, "ylabel": style.literal(label)}
    if along.dtype.kind in "iuf":
        across = style.literal(with_units(along.name, along.attrs.get("units")))
        return hv.Curve((along.values, values.values)).opts(xlabel=across, **look)
    names = [style.literal(str(name)) for name in along.values]
    return hv.Bars((names, values.values)).opts(invert_axes=True, invert_yaxis=True, xlabel="", line_alpha=0, **look)
