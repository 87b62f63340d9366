"""Distances and inner products between delay windows, which are all that a kernel needs."""

import numpy as np

from koopscope import memory
from koopscope.data.geometry import Geometry
from koopscope.dictionaries.windows import windows
from koopscope.estimation.features import Bound


class WindowProducts:
    """Windows are centred on the mean of those at `reference`.

    For a field no window is ever formed: their Gram matrix is a sum of shifted blocks of the snapshots' own.
    """

    def __init__(self, geometry: Geometry, delays: int, reference: np.ndarray) -> None:
        self.delays, self.gram = delays, None
        count = len(geometry.states)
        if geometry.is_wide or 8 * geometry.dimension >= count:
            plain, size = geometry.gram, count - delays + 1
            gram = plain[:size, :size].copy()
            for lag in range(1, delays):
                gram += plain[lag : lag + size, lag : lag + size]
            means = gram[reference - delays + 1].mean(axis=0)
            self.gram = gram - means - means.conj()[:, None] + means[reference - delays + 1].mean()
            self.reference, squares = reference, self.gram.diagonal().real[reference - delays + 1]
        else:
            memory.require(lambda lags: 64.0 * len(reference) * geometry.dimension * lags, delays, "delays")
            found = self._windows(geometry, reference)
            self.mean = found.mean(axis=0)
            self.reference = found - self.mean
            squares = _squares(self.reference)
        self.mean_norm = float(np.sqrt(squares.clip(min=0)).mean())

    def at(self, geometry: Geometry, rows: np.ndarray) -> np.ndarray:
        """What stands for the windows that end at `rows`: their rows in the Gram matrix, or else their values."""
        return rows if self.gram is not None else self._windows(geometry, rows) - self.mean

    def __call__(self, first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Squared distances and inner products between two sets of windows, as `at` gives them."""
        if self.gram is not None:
            rows, others = first - self.delays + 1, second - self.delays + 1
            inner = self.gram[rows].take(others, axis=1)
            left, right = self.gram.diagonal().real[rows], self.gram.diagonal().real[others]
        else:
            inner, left, right = first @ second.conj().T, _squares(first), _squares(second)
        squares = inner.real * -2
        squares += left[:, None]
        squares += right
        return squares.clip(min=0, out=squares), inner

    def _windows(self, geometry: Geometry, rows: np.ndarray) -> np.ndarray:
        delays = self.delays
        return Bound(lambda data, rows: windows(data.coordinates, rows, delays), geometry, delays)(rows)


def _squares(rows: np.ndarray) -> np.ndarray:
    return np.vecdot(rows, rows).real
