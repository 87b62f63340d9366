"""The record as a sum of modes: x(t) ≈ mean + Σ (φⱼ(t) − its mean) ξⱼ.

Each ξⱼ is a weighted sum of snapshots, so the cells are read only when a map is asked for.
"""

from typing import Any

import numpy as np
import xarray as xr

from koopscope import memory
from koopscope.data.blocks import CHUNK_VALUES
from koopscope.estimation.basis import times
from koopscope.estimation.estimate import Estimate
from koopscope.estimation.holdout import usable_pairs
from koopscope.parallel import parallel_map, single_threaded_blas

MOST_SNAPSHOTS = 20_000
MODES_AT_ONCE = 32
MOST_GATHERED = 2**23  # values of lazy snapshots; the maps of more are summed where they lie


class Decomposition:
    """Least squares over the whole record, held-out pairs included.

    Methods take columns of the operator's eigenvectors, with −1 for the constant.
    """

    @single_threaded_blas()
    def __init__(self, estimate: Estimate, window: int) -> None:
        self.data, self._operator, operator = estimate.data, estimate.operator, estimate.operator
        starts = usable_pairs(self.data, window).spread(MOST_SNAPSHOTS)
        self.rows = np.union1d(starts, starts + 1)
        memory.require(lambda size: 64.0 * size * len(self.rows), operator.basis.size, "functions")
        whitened = operator.whitened.functions(self.rows)
        weights = np.ones(len(self.rows)) if self.data.weights is None else self.data.weights[self.rows]
        weights = weights / weights.sum()
        mean = weights @ whitened * operator.basis.constant
        self._centred, self._weights = whitened - mean, weights
        del whitened
        adjoint = self._centred.conj().T * weights
        self._regression = np.linalg.pinv(adjoint @ self._centred, 1e-12, hermitian=True) @ adjoint

        def scale_of(first: int) -> np.ndarray:
            modes = slice(first, first + MODES_AT_ONCE)
            varying = times(self._centred, operator.eigenvectors[:, modes])
            sizes = np.sqrt(weights @ np.abs(varying) ** 2).clip(1e-300)
            return _turns(varying, operator.eigenvalues[modes], self.rows) / sizes

        scale = np.concatenate(parallel_map(scale_of, range(0, len(operator.eigenvalues), MODES_AT_ONCE)))
        self._vectors = np.pad(operator.eigenvectors * scale, ((0, 0), (0, 1)))
        self._offsets = np.r_[(mean @ operator.eigenvectors + operator.constants) * scale, 0]
        self._amplitudes = np.pad(operator.amplitudes(np.eye(len(scale))) / scale[:, None], ((0, 1), (0, 0)))

    def eigenfunctions(self, columns: np.ndarray) -> np.ndarray:
        """(row, mode), each with unit standard deviation."""
        return self.varying(columns) + self._offsets[columns]

    def varying(self, columns: np.ndarray) -> np.ndarray:
        """What multiplies each map in the sum: the eigenfunction less its mean, and 1 for the constant."""
        return times(self._centred, self._vectors[:, columns]) + (columns < 0)

    def snapshot_weights(self, columns: np.ndarray) -> np.ndarray:
        weights = times(self._regression.T, self._amplitudes[columns].T).T
        weights[columns < 0] = self._weights
        return weights

    def maps(self, columns: np.ndarray) -> np.ndarray:
        """(mode, variable), in the data's units."""
        maps = np.empty((len(columns), self.data.variables), np.result_type(self.data.states.dtype, np.complex64))
        self._fill(maps, np.arange(self.data.variables), columns)
        return maps

    def on_grid(self, columns: np.ndarray) -> xr.DataArray:
        """The same on the data's grid. They are summed in place, since the maps of a large field are large too."""
        layout = self.data.layout
        maps = layout.blank(len(columns), np.result_type(self.data.states.dtype, np.complex64))
        self._fill(maps, np.flatnonzero(layout.grid.values), columns)
        return layout.label(maps, "mode")

    @single_threaded_blas()
    def _fill(self, maps: np.ndarray, cells: np.ndarray, columns: np.ndarray) -> None:
        """Put each variable's sums in its cell, in one pass over the states. A conjugate pair is summed once."""
        states, rows, stored = self.data.states, self.rows, self.data.geometry.stored
        leads = self._operator.leads_of(columns)
        distinct, place = np.unique(leads, return_inverse=True)
        weights = np.ascontiguousarray(self.snapshot_weights(distinct).T)

        def receive(variables: Any, sums: np.ndarray) -> None:
            sums, filled = sums.astype(maps.dtype, "C"), cells[variables]
            for one, row, is_lead in zip(maps, place, leads == columns, strict=True):
                one[filled] = sums[row] if is_lead else sums[row].conj()

        if stored and len(rows) * len(cells) > MOST_GATHERED:
            from koopscope.large.maps import sum_snapshots

            return sum_snapshots(stored, _weighted_sums, rows, weights, receive)
        if stored:
            states, rows = states[rows], np.arange(len(rows))
        shares = _slabs(len(cells), len(rows), 16 * CHUNK_VALUES)
        parallel_map(lambda share: receive(share, _weighted_sums(states[:, share], (rows, weights))), shares)
        return None


def _slabs(variables: int, rows: int, values: int) -> list[slice]:
    width = max(values // rows, 64)
    return [slice(start, start + width) for start in range(0, variables, width)]


def _weighted_sums(states: np.ndarray, chosen: tuple[np.ndarray, np.ndarray]) -> np.ndarray:
    """Sums of some rows, in double precision: one for each column of their weights."""
    rows, weights = chosen
    dtype, unbroken = np.result_type(states, float), slice(rows[0], rows[-1] + 1)
    taken = unbroken if len(rows) == unbroken.stop - unbroken.start else rows
    blocks = (states[taken, slab].astype(dtype) for slab in _slabs(states.shape[1], len(rows), CHUNK_VALUES))
    return np.concatenate([times(block.T, weights) for block in blocks]).T


def _turns(values: np.ndarray, eigenvalues: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """Unit factors that align each function with λᵗ, so that phases count from the record's first snapshot."""
    exponents = np.outer(rows, np.log(np.where(eigenvalues == 0, 1, eigenvalues)))
    powers = np.exp(exponents - exponents.real.max(axis=0))
    return np.exp(-1j * np.angle((values * powers.conj()).sum(axis=0)))
