"""How much is read. Sizes are checked as a file declares them, before anything is allocated."""

import math
from collections.abc import Sequence

from koopscope import memory
from koopscope.errors import DataError

FEWEST_SNAPSHOTS = 8
MOST_FILES = 20_000
MOST_COLUMNS = 100_000  # of a table
MOST_CELLS = 5_000_000  # of a worksheet
MOST_ARRAYS = 20_000  # in one file, counting each cell of a MATLAB cell array
MOST_CHUNKS = 1_000_000  # of one array
MOST_EXPANSION = 100  # a file may unpack to this many times its size,
FREE_EXPANSION = 128 * 2**20  # or to this many bytes, whichever is more
LAZY_ABOVE = 2**30  # bytes: a larger NetCDF or Zarr variable stays on disk,
LAZY_ABOVE_STEPS = 10_000_000  # and so does a longer one
COPIES = 2.5  # held at once while data is decoded and prepared


def allowance(file_size: int) -> int:
    return max(FREE_EXPANSION, MOST_EXPANSION * file_size)


def require_unpacked(size: float, name: str, file_size: int) -> None:
    if size > allowance(file_size):
        raise DataError(
            f"{name} has {file_size:,} bytes but would unpack to {size / 2**20:,.0f} MiB or more, and a file of that "
            f"size may unpack to {allowance(file_size) / 2**20:,.0f} MiB. If it is sound, save it without compression."
        )


def decoded_bytes(shape: Sequence[int], itemsize: int) -> int:
    """Small integers grow to single precision when they are decoded."""
    return math.prod(map(int, shape)) * max(itemsize, 4)


def require_room(size: float, count: int, noun: str) -> None:
    """Raise unless `size` bytes, which make `count` of something, fit in memory with their working copies."""
    if size > FREE_EXPANSION / 8:
        memory.require(lambda part: COPIES * size * part / count, count, noun)
