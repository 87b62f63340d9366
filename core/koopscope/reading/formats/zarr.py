"""Zarr stores, as a folder or a zip."""

import json
import zipfile
from contextlib import closing
from pathlib import PurePosixPath
from typing import Any

import xarray as xr
from xarray.backends.zarr import ZarrArrayWrapper
from xarray.core import indexing

from koopscope.errors import DataError
from koopscope.reading.account import Account
from koopscope.reading.arrays import series_of_arrays
from koopscope.reading.datasets import series_of_dataset
from koopscope.reading.files import STORE_MARKERS, File
from koopscope.reading.formats import hdf5
from koopscope.reading.streamed import is_too_large

# Other codecs may unpickle what they are given.
SAFE_CODECS = {
    *("blosc", "bz2", "gzip", "lz4", "lzma", "zlib", "zstd", "crc32", "crc32c", "adler32", "fletcher32"),
    *("bytes", "transpose", "sharding_indexed", "shuffle", "delta", "bitround", "quantize", "fixedscaleoffset"),
    "vlen-utf8",
}


def recognises(head: bytes, members: list[str]) -> bool:
    return any(PurePosixPath(name).name in STORE_MARKERS for name in members)


def read(file: File, account: Account) -> list[xr.DataArray]:
    import zarr

    described = _descriptions(file)
    for description in described.values():
        _require_safe_codecs(description, file)
    top = min(described, key=lambda name: name.count("/")).rpartition("/")[0]
    account.say("Format", "A Zarr store.")
    kind: Any = zarr.storage.LocalStore if file.path.is_dir() else zarr.storage.ZipStore
    with closing(kind(file.path, read_only=True)) as store:
        folders = {name.rpartition("/")[0] for name, found in described.items() if "shape" in found}
        arrays = {folder: zarr.open_array(store, path=folder, mode="r") for folder in sorted(folders)}
        for array in arrays.values():
            for chunks in filter(None, (array.chunks, array.shards)):
                hdf5.require_sound_chunks(array.shape, chunks, array.dtype.itemsize, file)
        if top not in arrays and all(map(_names_its_axes, arrays.values())):
            options: dict[str, Any] = {"consolidated": False, "decode_cf": False, "create_default_indexes": False}
            return series_of_dataset(xr.open_dataset(store, engine="zarr", group=top or None, **options), file, account)
        named = {folder.removeprefix(top).strip("/") or "values": array for folder, array in arrays.items()}
        largest = max(named.values(), key=lambda array: array.nbytes, default=None)
        if largest is not None and largest.ndim and is_too_large(file, largest.nbytes, largest.shape[0]):
            return series_of_dataset(_with_axes(named, largest), file, account)
        return series_of_arrays({name: hdf5.stored(array, account) for name, array in named.items()}, file, account)


def _with_axes(arrays: dict[str, Any], largest: Any) -> xr.Dataset:
    """The arrays that are shaped like the largest, or like its first axis, none of them loaded."""
    dims, variables = [f"axis_{index}" for index in range(largest.ndim)], {}
    for name, array in arrays.items():
        if array.shape in (largest.shape, largest.shape[:1]):
            encoding = {"preferred_chunks": dict(zip(dims, array.chunks, strict=False))}
            values = indexing.LazilyIndexedArray(ZarrArrayWrapper(array))
            variables[name] = xr.Variable(dims[: array.ndim], values, dict(array.attrs), encoding)
    return xr.Dataset(variables)


def _descriptions(file: File) -> dict[str, Any]:
    """The metadata of every group and array, by its path in the store."""
    if not file.path.is_dir():
        with zipfile.ZipFile(file.path) as archive:
            names = [name for name in archive.namelist() if PurePosixPath(name).name in STORE_MARKERS]
            file.require_few(len(names))
            return {name: json.loads(archive.read(name)) for name in names}
    inside = list(file.path.rglob("*"))
    if any(item.is_symlink() for item in inside):
        raise file.refuse_link()
    paths = [item for item in inside if item.name in STORE_MARKERS]
    file.require_few(len(paths))
    return {path.relative_to(file.path).as_posix(): json.loads(path.read_bytes()) for path in paths}


def _require_safe_codecs(description: dict[str, Any], file: File) -> None:
    for key in ("compressor", "filters", "codecs", "index_codecs"):
        found = description.get(key) or []
        for codec in found if isinstance(found, list) else [found]:
            for name in (str(codec[label]).removeprefix("numcodecs.") for label in ("id", "name") if label in codec):
                if name not in SAFE_CODECS:
                    raise DataError(f"{file.name} uses the codec {name!r}, which is not run. Save it with zstd.")
            _require_safe_codecs(codec.get("configuration", {}), file)


def _names_its_axes(array: Any) -> bool:
    return (
        not array.ndim or "_ARRAY_DIMENSIONS" in array.attrs or bool(getattr(array.metadata, "dimension_names", None))
    )
