"""Charts of an attempt's error, and of EDMD's convergence to resonances."""

import numpy as np
import xarray as xr

from koopscope.limits import EFFORTS
from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.backend import hv
from koopscope_dashboard.plots.overlays import around, chart, dashed, dots, line, logarithmic

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
ROUNDING = 1e-16
ROUND_THE_CIRCLE = {
    "xlim": (0, 2 * np.pi),
    "xticks": list(zip(np.pi * np.arange(5) / 2, ["0", "π/2", "π", "3π/2", "2π"], strict=True)),
}


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(SUPERSCRIPTS) if exponent else "1"


def against_effort(errors: xr.Dataset, effort: int) -> hv.Overlay:
    efforts = errors["effort"].values
    layers = [
        dashed(efforts, errors["edmd_error"], "EDMD"),
        line(efforts, errors["error"], "verified answer", style.ORANGE),
        dots([effort], [errors["error"].sel(effort=effort).item()], "this attempt", style.ORANGE, size=11),
    ]
    top = 1.1 * max(errors["error"].max().item(), errors["edmd_error"].max().item())
    return chart(layers, "effort", "distance from truth", xlim=(0.7, EFFORTS[-1] + 0.3), ylim=(0, top))


def against_wavenumber(result: xr.Dataset) -> hv.Overlay:
    """Always three curves, so that a live chart keeps its layers when a map has fewer resonances."""
    error = result["size_error"].pad(target=(0, 3 - result.sizes["target"])).clip(min=ROUNDING)
    layers = [
        line(result["wavenumber"], error.isel(target=rank), label, style.CYCLE[rank])
        for rank, label in enumerate(["leading resonance", "second", "third"])
    ]
    return _falling(layers, "largest wavenumber K", "error, with infinite data", error)


def against_count(result: xr.Dataset) -> hv.Overlay:
    counts, error = result["count"].values, result["count_error"].values
    rate = np.exp(np.mean(np.log(error * counts**0.5))) / counts**0.5
    layers = [dashed(counts, rate, "slope −1/2"), dots(counts, error, "measured")]
    return chart(layers, "random snapshots M", "sampling error", **logarithmic(5, x=around(counts), y=around(error)))


def graph(result: xr.Dataset) -> hv.Overlay:
    image = result["image"].values % (2 * np.pi)
    image[np.diff(image, prepend=0) < 0] = np.nan
    layers = [
        dashed([0, 2 * np.pi], [0, 2 * np.pi], "x"),
        line(result["x"], image, "f(x)"),
    ]
    ticks = ROUND_THE_CIRCLE["xticks"]
    return chart(layers, "x", "next x", ylim=(0, 2 * np.pi), yticks=ticks, **ROUND_THE_CIRCLE)


def densities(result: xr.Dataset) -> hv.Overlay:
    return _compared(result, {"invariant": "invariant", "sampled": "sampled"}, "density")


def polynomial(result: xr.Dataset) -> hv.Overlay:
    labels = {"polynomial": "orthonormal polynomial of degree K", "envelope": "1/√density"}
    return _compared(result, labels, "modulus")


def mode(result: xr.Dataset, side: str) -> hv.Overlay:
    sizes = np.abs(result[side].values)
    looks = [("K", style.BLUE, 1.2), ("K/2", style.ORANGE, 1.5), ("K/4", style.GREEN, 2)]
    layers = [
        line(result["x"], size, label, colour, line_width=width)
        for size, (label, colour, width) in zip(sizes[::-1], looks, strict=True)
    ]
    return chart(layers, "x", f"|{side} mode|", ylim=(0, 1.05 * sizes.max()), **ROUND_THE_CIRCLE)


def projection_errors(result: xr.Dataset) -> hv.Overlay:
    errors = result[["truncation", "least_squares"]].clip(min=ROUNDING)
    layers = [
        line(result["wavenumber"], errors["truncation"], "Fourier series, cut off", style.ORANGE),
        dots(result["wavenumber"], errors["least_squares"], "least squares on the samples"),
    ]
    return _falling(layers, "largest wavenumber K", "error in cos f(x)", errors.to_dataarray())


def correlations(result: xr.Dataset) -> hv.Overlay:
    sizes = abs(result["correlation"]).clip(min=ROUNDING)
    layers = [
        line(result["lag"], result["decay"], "|λ|ⁿ of the leading resonance", style.ORANGE),
        dots(result["lag"], sizes, "a smooth observable"),
    ]
    return _falling(layers, "lag n (steps)", "|autocorrelation|", sizes)


def residuals(result: xr.Dataset) -> hv.Overlay:
    arc = np.linspace(0, np.pi / 2, 91)
    layers = [
        line(np.cos(arc), np.sin(arc), "√(1 − |λ|²)", style.ORANGE),
        dots(np.abs(result["eigenvalue"]), result["residual"], "EDMD's eigenvalues"),
    ]
    top = 1.1 * max(result["residual"].max().item(), 1)
    return chart(layers, "|λ|", "L² residual", xlim=(-0.02, 1.03), ylim=(-0.05, top))


def _compared(result: xr.Dataset, labels: dict[str, str], up: str) -> hv.Overlay:
    """Two functions round the circle, the second dashed over the first."""
    first, second = labels
    layers = [
        line(result["x"], result[first], labels[first]),
        dashed(result["x"], result[second], labels[second], style.ORANGE),
    ]
    top = 1.1 * result[[first, second]].to_dataarray().max().item()
    return chart(layers, "x", up, ylim=(0, top), **ROUND_THE_CIRCLE)


def _falling(layers: list[hv.Element], across: str, up: str, values: xr.DataArray) -> hv.Overlay:
    """A logarithmic axis from 1 down to the least of the values."""
    lowest = min(int(np.floor(np.log10(values.min().item()))), -1)
    ticks = [(10.0**exponent, power_of_ten(exponent)) for exponent in range(0, lowest - 1, lowest // 4)]
    return chart(layers, across, up, logy=True, ylim=(10.0**lowest / 2, 2), hooks=[style.ticking(yaxis=ticks)])
