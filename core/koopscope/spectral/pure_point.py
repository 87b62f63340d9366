"""The eigenvalue share by the RAGE theorem: Supplementary Algorithm 6 of Colbrook, Mezić and Stepanenko.

    ‖P_pp g‖² = lim(n → ∞) lim(L → ∞) mean over ℓ ≤ L of ‖Pₙ Kˡ g‖²

This is their Equation 14; the printed algorithm omits Pₙ. Here Pₙ projects onto n delays of g, and ℓ runs forward
only, which has the same limit. One correlation gives every ℓ, and one Cholesky factor every n.
"""

from collections.abc import Sequence

import numpy as np
import xarray as xr

from koopscope.data import Snapshots
from koopscope.errors import DataError, require_number
from koopscope.parallel import single_threaded_blas
from koopscope.spectral.sources import Signal, observe

RANKS = (1, 2, 5, 10, 20, 50)
MOST_DELAYS = 200
CELLS_PER_DELAY = 40  # a continuous spectrum passes for eigenvalues as the delays fill what the data resolves
RIDGE = 1e-11  # weaker directions among the delays are rounding
LAGS_SHOWN = 120


@single_threaded_blas()
def rage(
    data: Snapshots | Signal,
    delays: Sequence[int] | None = None,
    *,
    stride: int | None = None,
    band: tuple[float, float] | None = None,
) -> xr.DataArray:
    """The share of the variance, over ("delays", "lag"): follow the lag L to its end first, and then the delays n.

    Delays lie `stride` steps apart. With a `band` of frequencies, only the eigenvalues inside it count.
    """
    signal = observe(data)
    stride = signal.stride if stride is None else stride
    require_number("The stride", stride, 1, whole=True)
    if band is not None and (np.shape(band) != (2,) or np.asarray(band).dtype.kind not in "iuf"):
        raise DataError(f"A band is its lowest and its highest frequency, such as (0.1, 0.2), not {band!r}.")
    most = min(signal.longest_lag // stride + 1, MOST_DELAYS)
    if delays is None:
        delays = [n for n in RANKS if n <= min(max(signal.cells // (CELLS_PER_DELAY * stride), 2), most)]
    ranks = np.unique(delays)
    if ranks.dtype.kind not in "iu" or not ranks.size or ranks[0] < 1 or ranks[-1] > most:
        raise DataError(f"With a stride of {stride}, choose whole numbers of delays from 1 to {most}.")
    overlaps = signal.overlaps(ranks[-1], stride, band)
    gram = overlaps[:, ::stride][:, : ranks[-1]]
    factor = np.linalg.cholesky(gram + (RIDGE * gram.diagonal().real.max() + 1e-300) * np.eye(len(gram)))
    projected = (np.arange(len(gram)) < ranks[:, None]) @ np.abs(np.linalg.inv(factor) @ overlaps) ** 2
    lags, averages = running_means(projected)
    return xr.DataArray(
        averages.clip(max=1),
        {"delays": ranks, "lag": lags},
        name="share",
        attrs={"stride": stride, "dt": signal.data.dt, "time_unit": signal.data.time_unit},
    )


def running_means(terms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Lags L, evenly spread on a logarithmic axis, and the mean of each row's terms from 0 to L."""
    lags = np.unique(np.geomspace(1, terms.shape[-1] - 1, LAGS_SHOWN).round().astype(int))
    return lags, np.cumsum(terms, axis=-1)[..., lags] / (lags + 1)
