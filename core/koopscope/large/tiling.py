"""Pieces of a chunked array that hold whole chunks, so that none is unpacked twice in one pass."""

import math
from collections.abc import Sequence
from itertools import pairwise, product

import numpy as np

PIECE_BYTES = 2**25
SMALLEST_PIECE = 2**21  # bytes; below it, handing a piece out costs more than the work on it
FEWEST_PIECES = 32  # so that every worker gets several, and progress shows

Chunks = Sequence[Sequence[int]]
Box = tuple[slice, ...]


def piece_bytes(whole: float) -> int:
    return min(max(int(whole) // FEWEST_PIECES, SMALLEST_PIECE), PIECE_BYTES)


def grouped(lengths: Sequence[int], most: int) -> list[int]:
    """Neighbouring chunks joined, up to the length `most`."""
    groups = [0]
    for length in lengths:
        if groups[-1] and groups[-1] + length > most:
            groups.append(0)
        groups[-1] += length
    return groups


def multiples(shape: Sequence[int], units: Sequence[int], itemsize: int, time_first: bool) -> list[int]:
    """The sides of a piece, in whole `units`. It grows along time first, or only once it covers a snapshot."""
    sides, wanted = list(units), piece_bytes(itemsize * math.prod(shape)) // itemsize
    across = list(range(len(sides) - 1, 0, -1))
    for axis in [0, *across] if time_first else [*across, 0]:
        sides[axis] = min(sides[axis] * max(wanted // max(math.prod(sides), 1), 1), shape[axis])
    return sides


def coarsened(chunks: Chunks, itemsize: int, time_first: bool) -> list[list[int]]:
    """Chunks joined up to the size of a piece."""
    sides = multiples(list(map(sum, chunks)), list(map(max, chunks)), itemsize, time_first)
    return [grouped(lengths, side) for lengths, side in zip(chunks, sides, strict=True)]


def slices(lengths: Sequence[int]) -> list[slice]:
    return [slice(start, stop) for start, stop in pairwise(np.cumsum([0, *lengths]).tolist()) if stop > start]


def boxes(chunks: Chunks) -> list[Box]:
    return list(product(*map(slices, chunks)))
