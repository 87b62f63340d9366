"""Passes over large arrays, in blocks of rows that stay in the cache."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import TypeVar

import numpy as np

from koopscope.parallel import parallel_map, worker_count

Result = TypeVar("Result")

CHUNK_VALUES = 2**17
LARGE = 2**21  # values, which are worth every core


def chunks(states: np.ndarray) -> Iterator[np.ndarray]:
    return map(states.__getitem__, _blocks(states))


def each_block(work: Callable[[slice], Result], values: np.ndarray) -> list[Result]:
    """`work` of each block's rows, in order."""
    return list(chain.from_iterable(each_share(lambda share: list(map(work, share)), values)))


def each_share(work: Callable[[list[slice]], Result], values: np.ndarray) -> list[Result]:
    """`work` of each core's blocks, in order."""
    blocks = _blocks(values)
    if values.size <= LARGE:
        return [work(blocks)]
    length = -(-len(blocks) // worker_count())
    return parallel_map(work, [blocks[start : start + length] for start in range(0, len(blocks), length)])


def _blocks(values: np.ndarray) -> list[slice]:
    height = max(CHUNK_VALUES * len(values) // max(values.size, 1), 1)
    return [slice(start, start + height) for start in range(0, len(values), height)]
