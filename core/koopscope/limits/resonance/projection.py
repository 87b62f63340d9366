"""Why an uneven density h does no harm: Wormell's Theorem 1.1.

EDMD projects onto waves by least squares in L²(h). Factor G = VV*; the columns of V^−* are polynomials orthonormal
for h, and as their degree grows each becomes a plain wave times one fixed function of modulus h^−1/2. So the
projection errs by at most a constant factor more than cutting off a Fourier series does.
"""

import numpy as np
import xarray as xr

from koopscope.limits.resonance.rates import WAVENUMBERS
from koopscope.limits.resonance.sampled import Sampled
from koopscope.limits.resonance.waves import moments, nodes, waves

ROUNDING = 1e-13


def projection(sampled: Sampled, wavenumber: int) -> xr.Dataset:
    """The root-mean-square errors in cos f(x) of both approximations, and the largest `ratio` of the two.

    `polynomial` is the modulus of the orthonormal polynomial that ends in exp(i·wavenumber·x), and `envelope` h^−1/2.
    """
    density, psi_x, psi_y = sampled.quadrature(int(WAVENUMBERS[-1]))
    target = psi_y[:, 1:2] / 2**0.5
    errors = {}
    for name, weight in {"least_squares": density, "truncation": np.ones(len(density))}.items():
        g, b = moments(psi_x, target, weight)
        rests = [target - psi_x[:, :n] @ np.linalg.solve(g[:n, :n], b[:n]) for n in 2 * WAVENUMBERS + 1]
        errors[name] = np.sqrt(np.mean(np.square(rests), axis=(1, 2)))
    resolved = errors["truncation"] > ROUNDING
    ratio = (errors["least_squares"][resolved] / errors["truncation"][resolved]).max(initial=1)

    # The polynomial orthogonal to every other wave is the one whose inner products pick out the last.
    x, (gram, _) = nodes(1024), sampled.moments(wavenumber)
    last = np.r_[np.zeros(len(gram) - 2), 1, 1j]
    coefficients = np.linalg.solve(gram, last)
    polynomial = np.abs(waves(x, wavenumber) @ coefficients) / np.sqrt(np.vdot(last, coefficients).real)
    curves = {"polynomial": ("x", polynomial), "envelope": ("x", sampled.density(x) ** -0.5), "ratio": ratio}
    return xr.Dataset(
        {name: ("wavenumber", error) for name, error in errors.items()} | curves,
        {"wavenumber": WAVENUMBERS, "x": x},
    )
