"""A variable of a NetCDF file or a Zarr store, as a Dask array."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

import dask.array as da
import numpy as np
import xarray as xr

from koopscope.data.netcdf import NETCDF_LOCK
from koopscope.errors import DataError
from koopscope.large import tiling


def as_dask(variable: xr.Variable, path: Path, time: str | None) -> da.Array:
    """Chunks are whole numbers of the file's own. A file without any is cut in the way that suits its shape."""
    native = variable.encoding.get("preferred_chunks", {})
    dims = sorted(variable.dims, key=lambda dim: dim != time)
    is_wide = variable.size > variable.sizes[dims[0]] ** 2
    sizes = [variable.sizes[dim] for dim in dims]
    units = [min(native.get(dim, 1), length) for dim, length in zip(dims, sizes, strict=True)]
    lengths = dict(zip(dims, tiling.multiples(sizes, units, max(variable.dtype.itemsize, 4), is_wide), strict=True))
    source = _Source(variable, path)
    meta = np.empty((0,) * source.ndim, source.dtype)
    return da.from_array(source, tuple(lengths[dim] for dim in variable.dims), name=False, fancy=False, meta=meta)


class _Source:
    """It pickles as the file's path, so each worker opens the file for itself."""

    def __init__(self, variable: xr.Variable, path: Path) -> None:
        self.variable, self.path = variable, path
        self.shape, self.ndim, self.dtype = variable.shape, variable.ndim, variable.dtype.newbyteorder("=")

    def __getitem__(self, key: Any) -> np.ndarray:
        if not self.path.exists():  # Zarr would take its chunks for empty ones
            raise DataError(
                f"{self.path.name} is no longer where it was opened. It is read as it is needed, so it must stay "
                "there, and a cluster's workers must see it at the same path."
            )
        try:
            with nullcontext() if self.path.is_dir() else NETCDF_LOCK:
                return self.variable[key].values.astype(self.dtype, copy=False)
        except MemoryError:
            raise
        except Exception as error:  # damage surfaces as almost any type
            raise DataError(f"{self.path.name} is damaged, or has changed since it was opened.") from error
