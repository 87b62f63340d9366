"""NetCDF, classic and 4, and plain HDF5."""

import numpy as np
import xarray as xr

from koopscope.data.netcdf import NETCDF_LOCK
from koopscope.errors import DataError
from koopscope.reading.account import Account
from koopscope.reading.arrays import series_of_arrays
from koopscope.reading.datasets import series_of_dataset
from koopscope.reading.files import File
from koopscope.reading.formats import hdf5

CLASSIC = (b"CDF\x01", b"CDF\x02", b"CDF\x05")


def recognises(head: bytes, members: list[str]) -> bool:
    return head.startswith(CLASSIC) or any(head.startswith(hdf5.SIGNATURE, start) for start in (0, 512, 1024, 2048))


def read(file: File, account: Account) -> list[xr.DataArray]:
    with file.path.open("rb") as stream:
        signature, group = stream.read(4), "/"
    if signature not in CLASSIC:
        with hdf5.opened(file) as (_, datasets):
            labelled = [name for name, dataset in datasets.items() if "DIMENSION_LIST" in dataset.attrs]
            if not labelled:
                account.say("Format", "HDF5.")
                return series_of_arrays(
                    {name: hdf5.stored(item, account) for name, item in datasets.items()}, file, account
                )
        groups = sorted({"/" + name.rpartition("/")[0] for name in labelled})
        group = account.pick("sheet", groups[0], groups) if len(groups) > 1 else groups[0]
    account.say("Format", "NetCDF." if group == "/" else f"NetCDF; the group is {group}.")
    with NETCDF_LOCK, _open(file, "/") as root:
        # The NetCDF library would read zeros past the end of a classic file.
        if signature in CLASSIC and (needed := _classic_size(root)) > file.size:
            raise DataError(f"{file.name} is cut short: it declares {needed:,} bytes. Save or copy it again.")
        if group == "/":
            return series_of_dataset(root, file, account)
        with _open(file, group) as part:
            inherited = {
                name: root.variables[name] for name in part.dims if name in root.variables and name not in part
            }
            return series_of_dataset(part.assign_coords(xr.Coordinates(inherited, indexes={})), file, account)


def _open(file: File, group: str) -> xr.Dataset:
    """Nothing is loaded yet, not even a coordinate."""
    within = None if group == "/" else group
    return xr.open_dataset(
        file.path, engine="netcdf4", group=within, decode_cf=False, create_default_indexes=False, cache=False
    )


def _classic_size(dataset: xr.Dataset) -> int:
    """The least that its header and data can take up."""
    variables = dataset.variables
    attributes = [
        pair for attrs in (dataset.attrs, *(item.attrs for item in variables.values())) for pair in attrs.items()
    ]
    header = 32 + sum(8 + len(str(name)) for name in dataset.dims)
    header += sum(
        12 + len(name) + (len(value) if isinstance(value, str) else np.size(value)) for name, value in attributes
    )
    return header + sum(28 + len(str(name)) + 4 * item.ndim + item.nbytes for name, item in variables.items())
