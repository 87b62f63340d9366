"""Coherent patterns from delay-coordinate kernels (reviewed by Berry, Giannakis and Harlim).

As the window grows, a kernel on delay vectors comes to commute with the Koopman operator, so its leading
eigenfunctions pair up into oscillations of one frequency each. SSA uses the inner product, and so finds only
frequencies that the signal carries. NLSA uses a diffusion kernel, and finds their combinations too.
"""

import numpy as np
import scipy.fft
import xarray as xr

import koopscope as ks
from koopscope.data import Snapshots
from koopscope.errors import DataError, require_number
from koopscope.parallel import single_threaded_blas
from koopscope.spectral.attractor import on_attractor
from koopscope.spectral.embedding import channels_of, embed
from koopscope.spectral.sources import Signal, series_of

METHODS = ("ssa", "nlsa")
MOST_VECTORS = 6_000
MOST_PATTERNS = 100
USUAL_DELAYS = 50
PEAK_BINS = 3
SPARE = 8  # so that the last pattern's eigenspace is whole


@single_threaded_blas()
def patterns(data: Snapshots | Signal, method: str = "ssa", delays: int | None = None, count: int = 12) -> xr.Dataset:
    """The leading patterns along a series, each with unit variance and its kernel's `eigenvalue`.

    `frequency` is a pattern's strongest, and `purity` the share of its variance within three bins of that.
    For SSA the eigenvalue is the share of the windows' variance.
    """
    series = series_of(data)
    if method not in METHODS:
        raise DataError(f"Choose a method from {', '.join(METHODS)}, not {method!r}.")
    require_number("The number of patterns", count, 1, MOST_PATTERNS, whole=True)
    if delays is None:
        delays = int(np.clip(series.length // (10 * series.stride), 2, USUAL_DELAYS))
    spacing = min(-(-series.length // MOST_VECTORS), series.stride)
    vectors, steps = embed(series, delays, spacing, MOST_VECTORS)
    if np.all(channels_of(series) == channels_of(series)[0]):
        raise DataError("The first trajectory never moves. Put one that does first.")
    eigenvalues, values = (_linear if method == "ssa" else _diffusive)(vectors, count + SPARE)
    eigenvalues, values = eigenvalues[:count], values[:, :count]
    padding, taper = 8, np.hanning(len(values))[:, None]
    power = np.abs(scipy.fft.rfft(values * taper, padding * len(values), axis=0)) ** 2
    peaks = power.argmax(axis=0)
    near = np.abs(np.arange(len(power))[:, None] - peaks) <= PEAK_BINS * padding
    return (
        on_attractor(series, steps)
        .assign(
            function=(("pattern", "sample"), values.T),
            eigenvalue=("pattern", eigenvalues),
            frequency=("pattern", peaks / (padding * len(values) * spacing * series.data.dt)),
            purity=("pattern", (power * near).sum(axis=0) / power.sum(axis=0)),
        )
        .assign_coords(pattern=np.arange(len(eigenvalues)))
        .assign_attrs(method=method, delays=delays, stride=series.stride, spacing=spacing)
    )


def _linear(vectors: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    vectors = vectors - vectors.mean(axis=0)
    variances, directions = np.linalg.eigh(vectors.T @ vectors / len(vectors))
    kept = np.flatnonzero(variances > 1e-12 * variances[-1])[::-1][:count]
    values = vectors @ directions[:, kept] / np.sqrt(variances[kept])
    return _unmixed(variances[kept] / variances.sum(), values, -np.diff(np.log(variances[kept])) > 0.03)


def _diffusive(vectors: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    basis = ks.diffusion.fit(vectors, count + 1)
    roughness = basis.laplacian_eigenvalues[1:]
    return _unmixed(basis.eigenvalues[1:], basis.eigenvectors[:, 1:], roughness[1:] > 1.1 * roughness[:-1])


def _unmixed(eigenvalues: np.ndarray, values: np.ndarray, gaps: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Between `gaps` the eigenvalues are as good as equal, and the kernel returns any mixture of frequencies.

    Each such eigenspace is turned to diagonalise the symmetric part of the shift, which parts them.
    """
    turn = np.eye(len(eigenvalues))
    for group in np.split(np.arange(len(turn)), 1 + np.flatnonzero(gaps)):
        steps = np.diff(values[:, group], axis=0)
        turn[np.ix_(group, group)] = np.linalg.eigh(steps.T @ steps)[1]
    return eigenvalues @ turn**2, values @ turn
