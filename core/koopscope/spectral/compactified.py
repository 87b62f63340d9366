"""The compactified generator (Das, Giannakis and Slawinska, as reviewed by Berry, Giannakis and Harlim).

In a diffusion basis with Laplacian eigenvalues η, the generator V is a skew-symmetric matrix of finite differences.
With G = exp(−τη), the operator G^½ V G^½ is compact, so it has eigenfunctions even where V has none. Those of
least Dirichlet energy Σ η|c|² are the most coherent.
"""

import numpy as np
import xarray as xr

from koopscope import diffusion
from koopscope.data import Snapshots
from koopscope.errors import DataError
from koopscope.estimation.basis import times
from koopscope.parallel import single_threaded_blas
from koopscope.spectral.attractor import on_attractor
from koopscope.spectral.embedding import channels_of, embed
from koopscope.spectral.sources import Signal, series_of

MOST_POINTS = 20_000
MOST_FUNCTIONS = 1_000
POINTS_PER_FUNCTION = 10
EMBEDDING = 6  # coordinates, where fewer than three are observed
MODES = 30


@single_threaded_blas()
def generator(data: Snapshots | Signal, size: int = 200, regularisation: float = 1e-3) -> xr.Dataset:
    """The 30 smoothest oscillating eigenfunctions along a series, from up to `size` basis functions.

    τ = `regularisation` and the `energy` are in units of the smoothest basis function's η. `frequency` is the
    rate at which a function is seen to turn. The operator's own `eigenfrequency` is lower by about τ × energy, and
    by the error of the differences. `residual` is ‖Kz − λz‖ / ‖z‖ on the same data.
    """
    series = series_of(data)
    if size not in range(3, MOST_FUNCTIONS + 1) or not 0 <= regularisation <= 1:
        raise DataError(f"Choose from 3 to {MOST_FUNCTIONS:,} functions, and a regularisation from 0 to 1.")
    width = channels_of(series).shape[1]
    points, steps = embed(series, EMBEDDING // width if width < 3 else 1, 1, MOST_POINTS)
    basis = diffusion.fit(points, min(size, max(len(points) // POINTS_PER_FUNCTION, 3)))
    functions, roughness = basis.eigenvectors[:, 1:], basis.laplacian_eigenvalues[1:]
    roughness = roughness / roughness[np.argmax(roughness > 1e-9)].clip(min=1e-9)  # a cloud in pieces has zeros
    one, two = (functions[:-lag].T @ functions[lag:] / (len(points) - lag) for lag in (1, 2))
    damping = np.exp(-regularisation * roughness / 2)
    differences = (8 * (one - one.T) - (two - two.T)) / 12  # central, of fourth order
    angles, vectors = np.linalg.eigh(-1j * differences * np.outer(damping, damping))
    energy, turning = roughness @ np.abs(vectors) ** 2, np.flatnonzero(angles > 2 * np.pi / len(points))
    if turning.size == 0:
        raise DataError("Nothing in this series completes a turn. Give a longer series, or one that oscillates.")
    kept = turning[np.argsort(energy[turning])][:MODES]
    values = times(functions, vectors[:, kept])
    eigenvalues = np.vecdot(values[:-1].T, values[1:].T) / np.vecdot(values[:-1].T, values[:-1].T)
    eigenvalues /= np.abs(eigenvalues)
    residual = np.linalg.norm(values[1:] - eigenvalues * values[:-1], axis=0) / np.linalg.norm(values[:-1], axis=0)
    return (
        on_attractor(series, steps)
        .assign(
            function=(("mode", "sample"), values.T.astype(np.complex64)),
            frequency=("mode", series.measure.frequency(np.angle(eigenvalues))),
            eigenfrequency=("mode", series.measure.frequency(angles[kept])),
            energy=("mode", energy[kept]),
            residual=("mode", residual),
        )
        .assign_coords(mode=np.arange(len(kept)))
        .assign_attrs(functions=len(roughness) + 1, regularisation=regularisation, spacing=1)
    )
