"""HDF5, which is also the container of NetCDF-4 and of MATLAB 7.3."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from koopscope.errors import DataError
from koopscope.reading.account import Account
from koopscope.reading.arrays import Stored
from koopscope.reading.files import File
from koopscope.reading.limits import MOST_ARRAYS, MOST_CHUNKS, require_unpacked
from koopscope.reading.packing import unpacked

SIGNATURE = b"\x89HDF\r\n\x1a\n"


@contextmanager
def opened(file: File) -> Iterator[tuple[Any, dict[str, Any]]]:
    """The root and every dataset by its path, once nothing in the file is found to lead out of it."""
    import h5py

    with h5py.File(file.path, "r", locking=False) as root:
        links: dict[str, Any] = {}
        # The visit goes on for as long as its callback returns None.
        root.visititems_links(lambda name, link: links.update({name: link}) or len(links) > MOST_ARRAYS or None)
        file.require_few(len(links))
        if not all(isinstance(link, h5py.HardLink | h5py.SoftLink) for link in links.values()):
            raise file.refuse_link()
        items = {name: root[name] for name, link in links.items() if isinstance(link, h5py.HardLink)}
        datasets = {name: item for name, item in items.items() if isinstance(item, h5py.Dataset)}
        for dataset in datasets.values():
            require_contained(dataset, file)
        yield root, datasets


def require_contained(dataset: Any, file: File) -> None:
    if dataset.is_virtual or dataset.external:
        raise file.refuse_link()
    if dataset.chunks:
        require_sound_chunks(dataset.shape, dataset.chunks, dataset.dtype.itemsize, file)


def require_sound_chunks(shape: tuple[int, ...], chunks: tuple[int, ...], itemsize: int, file: File) -> None:
    """A chunk is unpacked whole, however little of it is wanted, and each one costs time and bookkeeping."""
    require_unpacked(np.prod(chunks, dtype=float) * itemsize, file.name, file.size)
    if (count := np.prod(np.ceil(np.divide(shape, chunks)))) > max(MOST_CHUNKS, file.size / 16):
        raise DataError(f"{file.name} declares an array in {count:,.0f} chunks, far more than it holds. Save it again.")


def stored(dataset: Any, account: Account) -> Stored:
    """An array of HDF5 or Zarr, with whatever scaling and fill value its attributes declare."""

    def load() -> np.ndarray:
        values = np.asarray(dataset[...])
        return unpacked(values, dict(dataset.attrs), account) if values.dtype.kind in "iuf" and values.ndim else values

    return Stored(dataset.shape or (), dataset.dtype, load)
