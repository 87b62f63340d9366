"""NetCDF, classic and 4, and plain HDF5."""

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
    # The NetCDF library reads zeros past the end of a classic file, where SciPy's reader notices.
    engine = "scipy" if signature in CLASSIC[:2] else "netcdf4"
    with NETCDF_LOCK, _open(file, engine, "/") as root:
        if signature == CLASSIC[2] and root.nbytes > file.size:
            raise DataError(f"{file.name} is cut short: it declares {root.nbytes:,} bytes. Save or copy it again.")
        if group == "/":
            return series_of_dataset(root, file, account)
        with _open(file, engine, group) as part:
            inherited = {
                name: root.variables[name] for name in part.dims if name in root.variables and name not in part
            }
            return series_of_dataset(part.assign_coords(xr.Coordinates(inherited, indexes={})), file, account)


def _open(file: File, engine: str, group: str) -> xr.Dataset:
    """Nothing is loaded yet, not even a coordinate."""
    within = None if group == "/" else group
    return xr.open_dataset(
        file.path, engine=engine, group=within, decode_cf=False, create_default_indexes=False, cache=False
    )
