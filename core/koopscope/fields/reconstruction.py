"""The record rebuilt from chosen modes."""

from typing import Any

import numpy as np
import xarray as xr
from scipy.ndimage import minimum_filter

from koopscope import memory
from koopscope.errors import DataError
from koopscope.lazy import lazy
from koopscope.model import Labels, Model


class Reconstruction:
    """The sum of the modes labelled `which`. For real data, each mode brings its conjugate with it.

    Only the maps and their time courses are stored, so a frame or a cell's series is instant.
    """

    def __init__(self, model: Model, which: Labels) -> None:
        self.data, decomposition = model.data, model.decomposition
        columns, operator = np.unique(model.columns(which)), model.estimate.operator
        multiplicity = np.ones(len(columns))
        if operator.is_real:
            columns = np.unique(operator.leads_of(columns))
            multiplicity = np.where((columns >= 0) & (operator.eigenvalues[columns].imag > 0), 2, 1)
        self._decomposition, self._columns, self._real = decomposition, columns, operator.is_real
        self._courses = decomposition.varying(columns) * multiplicity
        self.rows = decomposition.rows
        self.times = self.data.times_at(self.rows)

    @lazy
    def _maps(self) -> np.ndarray:
        return self._decomposition.maps(self._columns)

    def frames(self, steps: Any = slice(None)) -> xr.Dataset:
        """`rebuilt` and `observed` on the grid, at these positions along `times`; by default at all of them."""
        steps = np.atleast_1d(np.arange(len(self.rows))[steps])
        memory.require(lambda count: 48.0 * count * self.data.layout.grid.size, len(steps), "frames")
        fields = {
            "rebuilt": self._sum(self._courses[steps], self._maps),
            "observed": self.data.states[self.rows[steps]],
        }
        restored = {name: self.data.layout.restore(values, "time") for name, values in fields.items()}
        return xr.Dataset(restored).assign_coords(time=self.times[steps])

    def series(self, **position: float) -> xr.Dataset:
        """`rebuilt` and `observed` through time, at the cell nearest to a position such as `x=…, y=…`."""
        grid = self.data.layout.grid
        cell = grid.copy(data=np.where(grid, grid.values.cumsum().reshape(grid.shape) - 1, -1)).sel(
            position, method="nearest"
        )
        if cell.item() < 0:
            raise DataError("That cell has no data. Choose one inside the analysed area.")
        rebuilt = self._sum(self._courses, self._maps[:, cell.item()])
        series = {"rebuilt": ("time", rebuilt), "observed": ("time", self.data.states[self.rows, cell.item()])}
        return xr.Dataset(series, {"time": self.times, **cell.coords}, grid.attrs)

    def liveliest_cell(self) -> dict[str, float]:
        """Where the rebuilt series varies most, taking the least of each neighbourhood to keep clear of coasts."""
        power = (np.abs(self._maps[self._columns >= 0]) ** 2).sum(axis=0, keepdims=True)
        power = self.data.layout.restore(power, "mode")[0]
        robust = power.copy(data=minimum_filter(power.fillna(0).values, 7)).where(power.notnull())
        place = power[robust.argmax(...)]
        return {str(name): float(place[name]) for name in power.dims}

    def amplitude(self) -> xr.DataArray:
        """At each cell, the amplitude of the sinusoid that has the rebuilt series' mean square."""
        courses, maps = self._courses, self._maps
        if self._real:
            courses, maps = np.c_[courses.real, -courses.imag], np.r_[maps.real, maps.imag]
        squares = (maps.conj() * (courses.conj().T @ courses / len(courses) @ maps)).sum(axis=0).real
        return self.data.layout.restore(np.sqrt(2 * squares.clip(min=0))[None].astype(np.float32), "mode")[0]

    @lazy
    def snapshot_weights(self) -> np.ndarray:
        """The matrix that takes the observed snapshots at `rows` to the rebuilt ones."""
        return self._sum(self._courses, self._decomposition.snapshot_weights(self._columns))

    @property
    def explained(self) -> float:
        """The share of the record's variance about its mean that the rebuilt field accounts for."""
        observed = self.data.geometry.coordinates(self.rows)
        observed = observed - observed.mean(axis=0)
        rebuilt = self._sum(self._courses, self._decomposition.snapshot_weights(self._columns) @ observed)
        return float(1 - np.linalg.norm(observed - rebuilt) ** 2 / np.linalg.norm(observed) ** 2)

    def _sum(self, courses: np.ndarray, patterns: np.ndarray) -> np.ndarray:
        total = courses.astype(np.result_type(patterns, np.complex64)) @ patterns
        return total.real if self._real else total
