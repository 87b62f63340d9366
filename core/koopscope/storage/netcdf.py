"""A result as NetCDF, with the versions that made it and a format number."""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import xarray as xr

from koopscope import memory
from koopscope.data.netcdf import NETCDF_LOCK
from koopscope.errors import DataError
from koopscope.storage import parts
from koopscope.storage.files import Place, writing

FORMAT = 1  # files from before there was a number have the same layout
LIBRARIES = ("koopscope", "numpy", "scipy", "xarray", "numba")
MARKS = {"re", "im", "verdict", "noise_floor"}


def save(result: xr.Dataset, path: Place, *, overwrite: bool = False) -> None:
    """Write any labelled result as NetCDF. The file appears whole or not at all."""
    if not isinstance(result, xr.Dataset):
        raise DataError(f"save needs a Dataset, such as model.eigenpairs(), not {type(result).__name__}.")
    stored = parts.split(result).drop_encoding()
    versions = json.dumps({name: version(name) for name in LIBRARIES})
    stored.attrs = {"versions": versions} | _plain(result.attrs) | {"koopscope_format": FORMAT}
    for variable in stored.variables.values():
        variable.attrs = _plain(variable.attrs)
    with writing(path, overwrite) as draft, NETCDF_LOCK:
        stored.to_netcdf(draft, engine="netcdf4")


def is_result(path: Place) -> bool:
    if not (Path(path).is_file() and Path(path).suffix.lower() == ".nc"):
        return False
    try:
        with NETCDF_LOCK, _opened(path) as stored:
            return "koopscope_format" in stored.attrs or set(stored.variables) >= MARKS
    except DataError:
        return False


def load(path: Place) -> xr.Dataset:
    """A result as `save` was given it."""
    if not is_result(path):
        raise DataError(f"{Path(path).name} is not a result saved by Koopscope. Open data with ks.read.")
    with NETCDF_LOCK, _opened(path) as stored:
        if (number := stored.attrs.get("koopscope_format", FORMAT)) not in range(1, FORMAT + 1):
            raise DataError(f"{Path(path).name} has format {number}, and this version reads up to {FORMAT}. Upgrade.")
        memory.require(lambda megabytes: 3e6 * megabytes, stored.nbytes // 10**6, "megabytes of results")
        return parts.join(xr.decode_cf(stored.load(), decode_timedelta=False))


def _opened(path: Place) -> xr.Dataset:
    try:
        return xr.open_dataset(Path(path).resolve(), engine="netcdf4", decode_cf=False, create_default_indexes=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise DataError(f"{Path(path).name} cannot be opened as NetCDF. Is it complete?") from error


def _plain(attributes: dict[Any, Any]) -> dict[str, Any]:
    """NetCDF attributes are numbers and strings."""

    def stored(value: Any) -> Any:
        kind = np.asarray(value).dtype.kind
        return np.asarray(value, np.int8)[()] if kind == "b" else value if kind in "iufU" else str(value)

    return {str(name): stored(value) for name, value in attributes.items() if value is not None}
