"""The compactified generator (Das, Giannakis and Slawinska, as reviewed by Berry, Giannakis and Harlim).

In a diffusion basis with Laplacian eigenvalues η, the generator V is a skew-symmetric matrix of finite differences.
With G = exp(−τη), the operator G^½ V G^½ is compact, so it has eigenfunctions even where V has none. Those of
least Dirichlet energy Σ η|c|² are the most coherent.
"""

import numpy as np
import xarray as xr

import koopscope as ks
from koopscope.data import Snapshots
from koopscope.errors import DataError, require_number
from koopscope.estimation.basis import times
from koopscope.parallel import single_threaded_blas
from koopscope.spectral.attractor import on_attractor
from koopscope.spectral.channels import FEW_CHANNELS
from koopscope.spectral.embedding import channels_of, embed
from koopscope.spectral.sources import Signal, series_of

MOST_POINTS = 20_000
SIZES = (2, 4, 6, 8, 12, 16, 20, 25, 32, 40, 50, 64, 80, 100, 150, 200, 300)
POINTS_PER_FUNCTION = 10
NEIGHBOURS = 40
DELAYS = 24  # unless a few variables seem to be the whole state
RESOLVED = 0.5  # the basis's mean correlation over one step, below which differences are no derivatives
MODES = 30


@single_threaded_blas()
def generator(data: Snapshots | Signal, size: int | None = None, regularisation: float = 1e-3) -> xr.Dataset:
    """Up to 30 oscillating eigenfunctions along a series, smoothest first, from `size` basis functions.

    Too large a basis mixes rough functions into smooth ones of the same frequency, so by default the size is the
    one at which the smoothest have the least residual. τ = `regularisation` and the `energy` are in units of η₁.
    `frequency` is the rate at which a function is seen to turn; the operator's own `eigenfrequency` is lower, by
    about τ × energy and the error of the differences. `residual` is ‖Kz − λz‖ / ‖z‖ on the same data.
    """
    series = series_of(data)
    require_number("The size", SIZES[0] if size is None else size, SIZES[0], SIZES[-1], whole=True)
    require_number("The regularisation", regularisation, 0, 1)
    is_state = 3 <= channels_of(series).shape[1] < FEW_CHANNELS
    points, steps = embed(series, 1 if is_state else min(DELAYS, series.length // (4 * series.stride)), 1, MOST_POINTS)
    most = int(np.clip(len(points) // POINTS_PER_FUNCTION, 2, SIZES[-1]))
    basis = ks.diffusion.fit(points, most + 1, neighbours=int(np.clip(len(points) // 20, 4, NEIGHBOURS)))
    functions, roughness = basis.eigenvectors[:, 1:], basis.laplacian_eigenvalues[1:]
    roughness = roughness / roughness[np.argmax(roughness > 1e-9)].clip(min=1e-9)  # a cloud in pieces has zeros
    one, two = (functions[:-lag].T @ functions[lag:] / (len(points) - lag) for lag in (1, 2))
    damping = np.exp(-regularisation * roughness / 2)
    compact = (8 * (one - one.T) - (two - two.T)) / 12 * np.outer(damping, damping)  # central, of fourth order

    def smoothest(size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        angles, vectors = np.linalg.eigh(-1j * compact[:size, :size])
        energy, turning = roughness[:size] @ np.abs(vectors) ** 2, np.flatnonzero(angles > 2 * np.pi / len(points))
        kept = turning[np.argsort(energy[turning])][:MODES]
        return angles[kept], energy[kept].clip(min=1e-9), vectors[:, kept]

    def incoherence(size: int) -> float:
        _, energy, vectors = smoothest(size)
        lost = 1 - np.abs((vectors.conj() * times(one[:size, :size], vectors)).sum(axis=0))
        return float(np.average(lost, weights=energy**-4.0)) if len(energy) else np.inf

    if size is None:
        resolved = [n for n in SIZES if n <= len(one) and one.diagonal()[:n].mean() > RESOLVED]
        # A handful of functions turn steadily enough, but at a frequency that they cannot yet resolve.
        size = min([n for n in resolved if n >= 12] or resolved[-1:] or [min(12, len(one))], key=incoherence)
    angles, energy, vectors = smoothest(size)
    if angles.size == 0:
        raise DataError("No basis function completes a turn. Use more functions, or a series that oscillates.")
    values = times(functions[:, : len(vectors)], vectors)
    eigenvalues = np.vecdot(values[:-1].T, values[1:].T) / np.vecdot(values[:-1].T, values[:-1].T)
    eigenvalues /= np.abs(eigenvalues)
    residual = np.linalg.norm(values[1:] - eigenvalues * values[:-1], axis=0) / np.linalg.norm(values[:-1], axis=0)
    return (
        on_attractor(series, steps)
        .assign(
            function=(("mode", "sample"), values.T.astype(np.complex64)),
            frequency=("mode", series.measure.frequency(np.angle(eigenvalues))),
            eigenfrequency=("mode", series.measure.frequency(angles)),
            energy=("mode", energy),
            residual=("mode", residual),
        )
        .assign_coords(mode=np.arange(len(angles)))
        .assign_attrs(size=len(vectors), regularisation=regularisation, spacing=1)
    )
