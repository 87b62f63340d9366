"""The two eigenvectors of a resonance, of which only one tends to a function (Wormell's Theorem 1.2).

The left one, times the sampling density, tends to an analytic eigenfunction of the transfer operator. The right one,
EDMD's Koopman eigenfunction, tends to a distribution, and has no limit pointwise or in L².
"""

import numpy as np
import xarray as xr

from koopscope.errors import require_number
from koopscope.limits.resonance.sampled import Sampled
from koopscope.limits.resonance.waves import nodes, waves


def modes(sampled: Sampled, resonance: complex, multiplicity: int, wavenumber: int) -> xr.Dataset:
    """Both modes, of unit norm, with a quarter, a half and all of the waves.

    `left_change` and `right_change` are the sines of the angles between the last two.
    """
    require_number("To be compared with a quarter of itself, the wavenumber", wavenumber, 4, whole=True)
    wavenumbers, x = np.array([wavenumber // 4, wavenumber // 2, wavenumber]), nodes(1024)
    (g, a), psi, density = sampled.moments(wavenumber), waves(x, wavenumber), sampled.density(x)
    result = xr.Dataset(coords={"wavenumber": wavenumbers, "x": x})
    for side, matrix in {"left": a.T, "right": a}.items():
        vectors = [_nearest(g[:n, :n], matrix[:n, :n], resonance, multiplicity) for n in 2 * wavenumbers + 1]
        values = np.array([psi[:, : len(vector)] @ vector for vector in vectors])
        values /= np.sqrt(np.mean(density * np.abs(values) ** 2, axis=1, keepdims=True))
        overlap = np.mean(density * values[-1].conj() * values[-2])
        result[side] = ("wavenumber", "x"), values
        result[f"{side}_change"] = np.sqrt(np.mean(density * np.abs(values[-2] - overlap * values[-1]) ** 2))
    return result


def _nearest(g: np.ndarray, a: np.ndarray, resonance: complex, multiplicity: int) -> np.ndarray:
    """A symmetric map has double resonances, so take the member of the eigenspace closest to one fixed function."""
    values, vectors = np.linalg.eig(np.linalg.solve(g, a))
    space = vectors[:, np.argsort(np.abs(values - resonance))[:multiplicity]].astype(complex)
    return space @ np.linalg.lstsq(space, 0.7 ** np.arange(len(space)))[0]
