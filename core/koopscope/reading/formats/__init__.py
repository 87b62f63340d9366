"""The file formats. A file is known by its content; an ending that contradicts the content is refused."""

import zipfile
from collections.abc import Callable
from typing import NamedTuple

import xarray as xr

from koopscope.errors import DataError
from koopscope.progress import checkpoint
from koopscope.reading.account import Account
from koopscope.reading.files import File
from koopscope.reading.formats import excel, geotiff, matlab, netcdf, nsidc, numpy_files, parquet, text, zarr

HEAD_BYTES = 4096


class Format(NamedTuple):
    title: str
    suffixes: tuple[str, ...]
    recognises: Callable[[bytes, list[str]], bool]  # from the first bytes, and the names in an archive
    read: Callable[[File, Account], list[xr.DataArray]]  # one array for each trial, with time first


FORMATS = (
    Format("MATLAB", (".mat",), matlab.recognises, matlab.read),
    Format("NetCDF or HDF5", (".nc", ".nc4", ".cdf", ".h5", ".hdf5", ".he5"), netcdf.recognises, netcdf.read),
    Format("Zarr", (".zarr", ".zip"), zarr.recognises, zarr.read),
    Format("NumPy", (".npy", ".npz"), numpy_files.recognises, numpy_files.read),
    Format("Excel", (".xlsx", ".xlsm", ".xls"), excel.recognises, excel.read),
    Format("Parquet", (".parquet", ".pq"), parquet.recognises, parquet.read),
    Format("GeoTIFF", (".tif", ".tiff"), geotiff.recognises, geotiff.read),
    Format("NSIDC binary", (".bin",), nsidc.recognises, nsidc.read),
    Format("text", (".csv", ".tsv", ".txt", ".dat", ".data"), text.recognises, text.read),
)
SUFFIXES = tuple(suffix for kind in FORMATS for suffix in kind.suffixes)
VAGUE_SUFFIXES = (".dat", ".data", ".zip")


def read_file(file: File, account: Account) -> list[xr.DataArray]:
    if file.size == 0:
        raise DataError(f"{file.name} is empty: it has 0 bytes. Save or copy it again.")
    try:
        return _identify(file).read(file, account)
    except (DataError, MemoryError):
        raise
    except PermissionError as error:
        raise DataError(f"{file.name} may not be read. Check its permissions.") from error
    except Exception as error:  # damage surfaces as almost any type, in words that may name folders
        checkpoint()  # unless it was a cancellation, which this raises again
        raise DataError(f"{file.name} is damaged or cut short, and cannot be read. Save or copy it again.") from error


def _identify(file: File) -> Format:
    head, members = b"", []
    if file.path.is_dir():
        members = [item.name for item in file.path.iterdir()]
    else:
        with file.path.open("rb") as stream:
            head = stream.read(HEAD_BYTES)
    if head.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(file.path) as archive:
            members = archive.namelist()
            file.admit(sum(member.file_size for member in archive.infolist()))
    suffix = file.path.suffix.lower()
    found = next((kind for kind in FORMATS if kind.recognises(head, members)), None)
    named = next((kind for kind in FORMATS if suffix in kind.suffixes and suffix not in VAGUE_SUFFIXES), None)
    if found is None:
        if members or head.startswith(b"\x1f\x8b"):  # zip or gzip
            raise DataError(f"{file.name} is an archive. Unpack it, and open the files inside.")
        expected = f"{named.title}, as its name says, or in any other" if named else "in a"
        raise DataError(f"{file.name} is not {expected} known format: {', '.join(kind.title for kind in FORMATS)}.")
    if named not in (None, found):
        raise DataError(
            f"{file.name} ends in {suffix}, but its content is {found.title}. "
            f"If it is the right file, rename it to end in {found.suffixes[0]}."
        )
    return found
