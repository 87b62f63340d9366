"""The map between the data's own grid and the flat variables that the mathematics sees."""

from dataclasses import dataclass

import numpy as np
import xarray as xr

from koopscope.data.blocks import each_block

WIDEST_TABLE = 32  # more unnamed columns than this are cells of one field, in one unit


@dataclass(frozen=True, eq=False)
class Layout:
    """`grid` is one snapshot's dimensions, coordinates and attributes, True where a cell is analysed."""

    grid: xr.DataArray

    @classmethod
    def of(cls, series: xr.DataArray, kept: np.ndarray) -> "Layout":
        snapshot = series.isel({series.dims[0]: 0}, drop=True)
        return cls(snapshot.copy(data=kept.reshape(snapshot.shape)))

    @classmethod
    def named(cls, names: list[str]) -> "Layout":
        return cls(xr.DataArray(np.ones(len(names), bool), coords={"variable": names}))

    @property
    def is_gridded(self) -> bool:
        return self.grid.ndim >= 2

    @property
    def is_table(self) -> bool:
        return not self.is_gridded and (self.grid.values.sum() <= WIDEST_TABLE or "variable" in self.grid.coords)

    @property
    def units(self) -> str:
        return str(self.grid.attrs.get("units", ""))

    @property
    def names(self) -> list[str]:
        """A name for each variable of a table."""
        if self.grid.ndim == 0:
            return [str(self.grid.name or "value")]
        dimension = self.grid.dims[0]
        if self.grid.ndim == 1 and dimension in self.grid.coords:
            return [str(name) for name in self.per_variable(str(dimension))]
        return [f"x{index + 1}" for index in np.flatnonzero(self.grid.values)]

    def per_variable(self, coordinate: str) -> np.ndarray:
        """A coordinate's value at each analysed cell."""
        spread = self.grid.coords[coordinate].variable.set_dims(self.grid.sizes)
        return spread.transpose(*self.grid.dims).values[self.grid.values]

    def areas(self) -> np.ndarray | None:
        """Each analysed cell's area: the `cell_area` coordinate, or the cosine of a regular latitude."""
        if "cell_area" in self.grid.coords:
            return self.per_variable("cell_area").astype(float)
        for dimension in map(str, self.grid.dims):
            if dimension.lower() in ("lat", "latitude") and dimension in self.grid.coords:
                return np.cos(np.radians(self.per_variable(dimension).astype(float))).clip(min=0)
        return None

    def restore(self, values: np.ndarray, dimension: str) -> xr.DataArray:
        """Rows of variables, back on the grid; cells that were set aside are NaN."""
        full = self.blank(len(values), values.dtype)
        full[:, np.flatnonzero(self.grid.values)] = values
        return self.label(full, dimension)

    def blank(self, count: int, dtype: np.dtype) -> np.ndarray:
        maps = np.empty((count, self.grid.size), np.result_type(dtype, np.float32))
        each_block(lambda rows: maps[rows].fill(np.nan), maps)
        return maps

    def label(self, full: np.ndarray, dimension: str) -> xr.DataArray:
        """Rows with a value for every cell, as maps."""
        return xr.DataArray(
            full.reshape(len(full), *self.grid.shape),
            dims=(dimension, *self.grid.dims),
            coords=self.grid.coords,
            attrs=self.grid.attrs,
            name=self.grid.name,
        )
