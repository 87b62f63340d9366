"""Figures for print and for notebooks, drawn by Matplotlib. Save one with its `savefig`."""

import io
from typing import Any

import numpy as np
import xarray as xr
from cmap import Colormap
from matplotlib.figure import Figure

import koopscope as ks
from koopscope.results.summary import duration
from koopscope_dashboard.plots.contours import USUAL_LEVELS
from koopscope_dashboard.plots.names import with_units

LEVELS = [0, *USUAL_LEVELS]
MARKS: dict[str, dict[str, Any]] = {
    "unverified": {"marker": "x", "s": 9, "c": "#1b2530", "linewidths": 0.6},
    "undecided": {"marker": "o", "s": 16, "facecolors": "none", "edgecolors": "#1b2530", "linewidths": 0.6},
    "trivial": {"marker": "s", "s": 16, "c": "#8a94a0", "edgecolors": "#1b2530", "linewidths": 0.6},
    "verified": {"marker": "o", "s": 30, "c": "#e69f00", "edgecolors": "#1b2530", "linewidths": 0.6},
}
PLAIN: dict[str, Any] = {"parse_math": False}  # users' names stay text


class Picture(Figure):
    """Shows itself in a notebook, with no set-up."""

    def _repr_svg_(self) -> str:
        self.savefig(text := io.StringIO(), format="svg")
        return text.getvalue()


def spectrum(model: ks.Model, tolerance: float = 0.1, field: xr.DataArray | None = None) -> Picture:
    """The pseudospectrum, with EDMD's eigenvalues marked by their verdicts."""
    axis = np.linspace(-model.radius, model.radius, 192)
    field = model.pseudospectrum(axis, axis) if field is None else field
    im, re = (field[name].values for name in field.dims)
    figure = Picture((5.6, 5), dpi=300, layout="constrained")
    axes = figure.subplots()
    shades = Colormap("cmocean:dense")(np.linspace(0.6, 0, len(LEVELS)))
    bands = axes.contourf(re, im, field.values, LEVELS, colors=shades, extend="max")
    figure.colorbar(bands, label="residual h(z)", ticks=LEVELS, format="%g", shrink=0.8, aspect=30)
    axes.contour(re, im, field.values, [tolerance], colors="#d55e00", linewidths=1.2)
    axes.plot([], [], c="#d55e00", lw=1.2, label=f"h = {tolerance:g}")
    turn = np.linspace(0, 2 * np.pi, 721)
    axes.plot(np.cos(turn), np.sin(turn), "--", c="#1b2530", lw=0.6)
    pairs = model.eigenpairs(tolerance)
    for verdict, look in MARKS.items():
        if len(values := pairs["eigenvalue"].values[pairs["verdict"].values == verdict]):
            axes.scatter(values.real, values.imag, label=verdict, zorder=3, **look)
    axes.set(xlabel="Re z", ylabel="Im z", aspect="equal", xlim=re[[0, -1]], ylim=im[[0, -1]])
    axes.set_title(model.data.about.title, fontsize=11, **PLAIN)
    figure.legend(loc="outside lower center", ncols=5, frameon=False, fontsize=9, columnspacing=1, handletextpad=0.3)
    return figure


def mode(model: ks.Model, label: int | None = None) -> Picture:
    """The amplitude of one mode over the data's own grid or variables; by default, of the first in `eigenpairs()`."""
    pairs = model.eigenpairs()
    chosen = pairs.isel(mode=0) if label is None else pairs.sel(mode=label)
    amplitude = ks.fields.wave(model, [int(chosen["mode"])])["amplitude"]
    quantity = with_units("amplitude", model.data.layout.units)
    figure = Picture((5.6, 4.6), dpi=300, layout="constrained")
    axes = figure.subplots()
    if amplitude.ndim == 2:
        colours: dict[str, Any] = {
            "cmap": Colormap("cmocean:dense").to_mpl().with_extremes(bad="#d9d9d9"),
            "rasterized": True,
        }
        mesh = amplitude.reset_coords(drop=True).plot.pcolormesh(ax=axes, add_colorbar=False, vmin=0, **colours)
        figure.colorbar(mesh, aspect=30).set_label(quantity, **PLAIN)
    elif amplitude.ndim < 2:
        axes.plot(amplitude[amplitude.dims[0]] if amplitude.ndim else [0], amplitude.values.ravel(), "o-", ms=3)
        axes.set_ylabel(quantity, **PLAIN)
        for tick in axes.get_xticklabels():
            tick.set(**PLAIN)
    else:
        raise ks.DataError("A figure shows at most two dimensions. Take a slice of model.modes() instead.")
    period = duration(float(chosen["period"]), model.data.time_unit) if chosen["oscillating"] else "none"
    title = f"{model.data.about.title}\n{chosen['verdict'].item().capitalize()} mode; period: {period}"
    axes.set_title(title, fontsize=11, **PLAIN)
    return figure
