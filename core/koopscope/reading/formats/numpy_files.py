"""NumPy's .npy and .npz. Arrays of objects are pickles, and are never loaded."""

import zipfile
from collections.abc import Callable
from functools import partial
from typing import IO

import numpy as np
import pandas as pd
import xarray as xr
from numpy.lib import format as npy

from koopscope.errors import DataError
from koopscope.reading.account import Account
from koopscope.reading.arrays import Stored, series_of_arrays
from koopscope.reading.files import File
from koopscope.reading.tables.series import series_of
from koopscope.reading.tables.table import Table


def recognises(head: bytes, members: list[str]) -> bool:
    return head.startswith(npy.MAGIC_PREFIX) or (bool(members) and all(name.endswith(".npy") for name in members))


def read(file: File, account: Account) -> list[xr.DataArray]:
    with file.path.open("rb") as stream:
        is_single = stream.read(len(npy.MAGIC_PREFIX)) == npy.MAGIC_PREFIX
    if not is_single:
        account.say("Format", "A NumPy archive.")
        with zipfile.ZipFile(file.path) as archive:
            file.require_few(len(archive.namelist()))
            arrays = {name.removesuffix(".npy"): _stored(partial(archive.open, name)) for name in archive.namelist()}
            return series_of_arrays(arrays, file, account)
    account.say("Format", "A NumPy array.")
    array = _stored(lambda: file.path.open("rb"))
    if array.dtype.hasobject:
        raise DataError(f"{file.name} holds pickled objects, which are never loaded. Save an array of numbers.")
    if array.dtype.names and len(array.shape) == 1:
        file.admit(array.nbytes)
        return series_of(Table.of(pd.DataFrame(array.load()), file.name), account)
    return series_of_arrays({"values": array}, file, account)


def _stored(opened: Callable[[], IO[bytes]]) -> Stored:
    with opened() as stream:
        is_old = npy.read_magic(stream) == (1, 0)
        shape, _, dtype = (npy.read_array_header_1_0 if is_old else npy.read_array_header_2_0)(stream)

    def load() -> np.ndarray:
        with opened() as stream:
            return npy.read_array(stream, allow_pickle=False)

    return Stored(shape, dtype, load)
