"""MATLAB files, versions 5 to 7 and 7.3, with their cells and structs."""

import io
import math
import struct
import zlib
from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np
import xarray as xr

from koopscope.errors import DataError
from koopscope.reading.account import Account
from koopscope.reading.arrays import Stored, series_of_arrays
from koopscope.reading.files import File
from koopscope.reading.formats import hdf5
from koopscope.reading.limits import allowance

HEADER_BYTES = 128
MATRIX, COMPRESSED = 14, 15  # kinds of element
PLAIN_KINDS = (1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18)
SPARSE, OPAQUE = 5, 17  # classes of matrix
NUMERIC_CLASSES = (b"double", b"single", b"int", b"uint")


def recognises(head: bytes, members: list[str]) -> bool:
    return head.startswith(b"MATLAB") and head[126:128] in (b"IM", b"MI")


def read(file: File, account: Account) -> list[xr.DataArray]:
    from scipy.io import loadmat

    with file.path.open("rb") as stream:
        is_hdf5 = stream.read(10) == b"MATLAB 7.3"
    account.say("Format", "MATLAB 7.3." if is_hdf5 else "MATLAB.")
    if is_hdf5:
        with hdf5.opened(file) as (root, _):
            return series_of_arrays(_tree(root, file, count()), file, account, time_last=True)
    file.admit(file.size)
    found = loadmat(io.BytesIO(_checked(file)), simplify_cells=True)
    tree = {name: item for name, item in found.items() if not name.startswith("__")}
    return series_of_arrays(tree, file, account, time_last=True)


def _checked(file: File) -> bytes:
    """The file with its variables inflated. SciPy allocates whatever a variable declares, so that is checked first."""
    content = memoryview(file.path.read_bytes())
    order, parts, size = "<" if content[126:128] == b"IM" else ">", [content[:HEADER_BYTES]], 0
    arrays = count()
    for kind, body, whole in _elements(content[HEADER_BYTES:], order):
        if kind == COMPRESSED:
            whole = memoryview(zlib.decompressobj().decompress(body, allowance(file.size) - size + 1))
        file.admit(size := size + len(whole))
        _check_matrices(whole, order, file, arrays)
        parts.append(whole)
    return b"".join(parts)


def _elements(content: memoryview, order: str) -> Iterator[tuple[int, memoryview, memoryview]]:
    """Each element's kind, its body, and the whole of it with its tag."""
    while content:
        kind, length = struct.unpack_from(f"{order}II", content)
        start, kind, length = (4, kind & 0xFFFF, kind >> 16) if kind >> 16 else (8, kind, length)
        if start + length > len(content):
            raise ValueError("An element runs past the end.")
        end = start + length + (0 if kind == COMPRESSED else -(start + length) % 8)
        yield kind, content[start : start + length], content[:end]
        content = content[end:]


def _check_matrices(content: memoryview, order: str, file: File, arrays: Iterator[int]) -> None:
    for kind, body, _ in _elements(content, order):
        file.require_few(next(arrays) / 5)  # an array is five elements
        if kind == MATRIX and body:
            parts = _elements(body, order)
            matrix_class = struct.unpack_from(f"{order}I", next(parts)[1])[0] & 0xFF
            shape = [] if matrix_class in (SPARSE, OPAQUE) else np.frombuffer(next(parts)[1], f"{order}u4").tolist()
            if math.prod(shape) > max(len(body), 1024):
                raise DataError(
                    f"{file.name} declares {math.prod(shape):,} values that it does not hold. Save it again."
                )
            _check_matrices(body, order, file, arrays)
        elif kind not in (*PLAIN_KINDS, MATRIX):
            raise ValueError("An element is of no known kind.")


def _tree(item: Any, file: File, arrays: Iterator[int]) -> Any:
    """A 7.3 variable as dictionaries, lists and arrays. HDF5 holds MATLAB's axes in reverse."""
    import h5py

    file.require_few(next(arrays))
    if "MATLAB_sparse" in item.attrs or "MATLAB_empty" in item.attrs:
        return None
    if isinstance(item, h5py.Group):
        return {name: _tree(item[name], file, arrays) for name in item if not name.startswith("#")}
    hdf5.require_contained(item, file)
    if h5py.check_ref_dtype(item.dtype):
        file.admit(64 * item.size)
        return [_tree(item.file[reference], file, arrays) for reference in item[...].ravel() if reference]
    if not bytes(np.bytes_(item.attrs.get("MATLAB_class", "double"))).startswith(NUMERIC_CLASSES):
        return None
    is_complex = item.dtype.names == ("real", "imag")

    def load() -> np.ndarray:
        values = item[...].T
        return values["real"] + 1j * values["imag"] if is_complex else values

    return Stored(item.shape[::-1], np.dtype(complex) if is_complex else item.dtype, load)
