"""What can be shown beside the resonances: two charts each, and their meaning in words."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
import xarray as xr

from koopscope.limits import ResonanceStudy
from koopscope.limits.resonance.rates import SAMPLED_WAVENUMBER
from koopscope_dashboard.plots import limits as charts
from koopscope_dashboard.plots.backend import hv
from koopscope_dashboard.wording import complex_text


class Topic(NamedTuple):
    stages: tuple[Callable[..., xr.Dataset], ...]  # one for both charts, or one for each
    charts: tuple[Callable[[xr.Dataset], hv.Overlay], ...]
    headline: Callable[[xr.Dataset], str]
    method: str
    takes_wavenumber: bool = False


def _small(number: xr.DataArray) -> str:
    mantissa, exponent = f"{max(number.item(), charts.ROUNDING):.1e}".split("e")
    return f"{number.item():.2g}" if number >= 1e-3 else f"{mantissa} × {charts.power_of_ten(int(exponent))}"


def _convergence(result: xr.Dataset) -> str:
    slope = f", with slope {result['slope']:.2f}".replace("-", "−") if "slope" in result else ""
    if slope and result["slope"] > -0.4:
        slope += ": this eigenvalue is so sensitive that the slope −1/2 needs still more of them"
    return (
        f"With K = {result.attrs['highest_wavenumber']}, EDMD is within {_small(result['error'][0])} of the leading "
        f"resonance, {complex_text(result['followed'][0].item())}. Each further digit costs only "
        f"{np.log(10) / result['rate'].item():.0f} more wavenumbers, but the error of random snapshots falls slowly"
        f"{slope}."
    )


def _map(result: xr.Dataset) -> str:
    sampled = result["sampled"]
    return (
        f"It stretches the circle everywhere, so it is chaotic. Snapshots are {sampled.max() / sampled.min():.1f} "
        f"times as dense in one place as in another, and EDMD is within {_small(result['error'][0])} of the leading "
        "resonance. The density changes that error, but never the resonances."
    )


def _modes(result: xr.Dataset) -> str:
    _, half, whole = result["wavenumber"].values
    return (
        f"From K = {half} to {whole}, the leading resonance's left mode changes by {_small(result['left_change'])}, "
        f"and its right mode by {_small(result['right_change'])}. As K grows, the left one settles on a smooth "
        "function, and the right one grows ever rougher."
    )


def _projection(result: xr.Dataset) -> str:
    return (
        f"Least squares on these snapshots errs by at most {result['ratio']:.2f} times as much as a Fourier series, "
        "at every K shown. The polynomials that are orthonormal for the density become plain waves times one fixed "
        "envelope, so the fit keeps the series' exponential accuracy."
    )


def _meaning(result: xr.Dataset) -> str:
    resonance = result["followed"][0].item()
    residual = result["residual"][np.abs(result["eigenvalue"].values - resonance).argmin()]
    return (
        f"EDMD's estimate of the leading resonance is within {_small(result['error'][0])} of it, yet has a residual of "
        f"{residual:.2f}, and would never be verified. It is real all the same: correlations of smooth observables "
        f"shrink in the long run by its modulus, {abs(resonance):.2f}, at each step."
    )


TOPICS = {
    "convergence": Topic(
        (ResonanceStudy.against_size, ResonanceStudy.against_count),
        (charts.against_wavenumber, charts.against_count),
        _convergence,
        "The resonances are the transfer operator's eigenvalues on analytic functions. Infinite data is a quadrature "
        f"against the sampled density. Sampling errors are the leading eigenvalue's, with K = {SAMPLED_WAVENUMBER}.",
    ),
    "map": Topic(
        (ResonanceStudy.densities,),
        (charts.graph, charts.densities),
        _map,
        "A long orbit samples the invariant density. Wormell's theorem allows any density that is analytic and "
        "positive, and any analytic map whose slope stays above 1.",
    ),
    "modes": Topic(
        (ResonanceStudy.modes,),
        (partial(charts.mode, side="left"), partial(charts.mode, side="right")),
        _modes,
        "Each mode has unit norm, and a change is the sine of the angle between two. The right mode is EDMD's Koopman "
        "eigenfunction. Its limit is a distribution, which only its averages against smooth functions reveal.",
        takes_wavenumber=True,
    ),
    "projection": Topic(
        (ResonanceStudy.projection,),
        (charts.polynomial, charts.projection_errors),
        _projection,
        "EDMD is the Koopman operator followed by a least-squares fit, here of the image of cos x; errors are root "
        "mean squares round the circle. Wormell proves that the ratio stays bounded for a smooth, positive density.",
        takes_wavenumber=True,
    ),
    "meaning": Topic(
        (ResonanceStudy.correlations,),
        (charts.correlations, charts.residuals),
        _meaning,
        "Under the invariant density, a step keeps every function's L² norm, so each of EDMD's residuals is exactly "
        "√(1 − |λ|²). A resonance's eigenfunction is a distribution, outside L²: no observable decays, only its "
        "correlations. So a residual cannot tell a resonance from an artefact; convergence in K can.",
    ),
}
