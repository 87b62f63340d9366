"""An array chunked along time, turned so that each piece holds some cells at every time."""

import math
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import dask.array as da
import numpy as np
from dask import delayed

from koopscope.errors import DataError
from koopscope.large import running, tiling
from koopscope.large.running import Job

LARGEST_SLAB = 2**27  # bytes


@contextmanager
def by_cells(array: da.Array) -> Iterator[da.Array]:
    """Without this, a store of whole maps would be unpacked once for every slab of cells."""
    if len(array) * math.prod(array.chunksize[1:]) * array.dtype.itemsize <= LARGEST_SLAB:
        yield array
        return
    single = [[len(array)], *([1] * length for length in array.shape[1:])]
    chunks = tuple(map(tuple, tiling.coarsened(single, array.dtype.itemsize, time_first=True)))
    if client := running.active_client():
        yield client.persist(array.rechunk(chunks, method="p2p"))
        return
    with tempfile.TemporaryDirectory(prefix="koopscope-") as folder:
        yield _spilled(array, chunks, Path(folder))


def _spilled(array: da.Array, chunks: tiling.Chunks, folder: Path) -> da.Array:
    """One file for each slab, in which the parts that different pieces give lie one after another."""
    if (free := shutil.disk_usage(folder).free) < 1.05 * array.nbytes:
        raise DataError(
            f"This data is chunked along time, and turning it needs {array.nbytes / 2**30:,.1f} GiB of temporary "
            f"files, where {free / 2**30:,.1f} GiB are free. Set TMPDIR to a larger disk, or chunk it along its cells."
        )
    slabs, pieces = tiling.boxes(chunks), tiling.boxes(tiling.coarsened(array.chunks, array.dtype.itemsize, True))
    parts: list[list[tiling.Box]] = [[] for _ in slabs]
    ends, jobs = [0] * len(slabs), []
    for piece in pieces:
        writes = []
        for number, slab in enumerate(slabs):
            shared = [(max(a.start, b.start), min(a.stop, b.stop)) for a, b in zip(piece, slab, strict=True)]
            if all(stop > start for start, stop in shared):
                writes.append((folder / str(number), ends[number], _within(shared, piece)))
                parts[number].append(_within(shared, slab))
                ends[number] += math.prod(stop - start for start, stop in shared) * array.dtype.itemsize
        jobs.append(Job(array[piece], writes))
    blocks = np.empty([len(lengths) for lengths in chunks], object)
    for number, slab in enumerate(slabs):
        (folder / str(number)).touch()
        shape = tuple(side.stop - side.start for side in slab)
        read = _Slab(folder / str(number), shape, array.dtype, parts[number])
        blocks.flat[number] = da.from_delayed(delayed(read, name=f"{folder.name}-{number}")(), shape, array.dtype)
    running.total("Turning the data", _write, jobs)
    return da.block(blocks.tolist())


def _within(shared: list[tuple[int, int]], box: tiling.Box) -> tiling.Box:
    return tuple(slice(start - side.start, stop - side.start) for (start, stop), side in zip(shared, box, strict=True))


def _write(values: np.ndarray, writes: list[tuple[Path, int, tiling.Box]]) -> int:
    for path, offset, part in writes:
        with path.open("r+b") as stream:
            stream.seek(offset)
            stream.write(np.ascontiguousarray(values[part]).data)
    return 0


class _Slab:
    def __init__(self, path: Path, shape: tuple[int, ...], dtype: np.dtype, parts: list[tiling.Box]) -> None:
        self.path, self.shape, self.dtype, self.parts = path, shape, dtype, parts

    def __call__(self) -> np.ndarray:
        values = np.empty(self.shape, self.dtype)
        with self.path.open("rb") as stream:
            for part in map(values.__getitem__, self.parts):
                part[...] = np.fromfile(stream, self.dtype, part.size).reshape(part.shape)
        return values
