"""Subsets of the snapshot pairs, streamed in batches so that memory does not grow with their number."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple, TypeVar

import numpy as np

from koopscope.lazy import lazy
from koopscope.parallel import parallel_map, worker_count
from koopscope.progress import checkpoint

Total = TypeVar("Total")

Runs = tuple[np.ndarray, np.ndarray]  # each run's first row, and its number of consecutive pairs


class Batch(NamedTuple):
    """Runs of equal length. `rows` lists them step by step, so that x and y are two views of one array."""

    starts: np.ndarray
    steps: int

    @property
    def rows(self) -> np.ndarray:
        return (np.arange(self.steps + 1)[:, None] + self.starts).ravel()

    @property
    def x(self) -> slice:
        return slice(None, -len(self.starts))

    @property
    def y(self) -> slice:
        return slice(len(self.starts), None)


@dataclass(frozen=True, eq=False)
class Pairs:
    runs: Callable[[], Iterator[Runs]]
    weights: np.ndarray | None  # by row

    @classmethod
    def of(cls, runs: Runs, weights: np.ndarray | None) -> "Pairs":
        return cls(lambda: iter([runs]), weights)

    def listed(self) -> Runs:
        """All the runs that hold a pair, at once."""
        starts, steps = map(np.concatenate, zip(*self.runs(), strict=True))
        return starts[steps > 0], steps[steps > 0]

    def between(self, first: int, stop: int) -> "Pairs":
        """The pairs whose x is one of these rows."""

        def runs() -> Iterator[Runs]:
            for starts, steps in self.runs():
                opens = starts.clip(first, stop)
                yield opens, (starts + steps).clip(first, stop) - opens

        return Pairs(runs, self.weights)

    @lazy
    def count(self) -> int:
        return sum(int(steps.sum()) for _, steps in self.runs())

    def weights_of(self, batch: Batch) -> np.ndarray:
        rows = batch.rows[batch.x]
        return np.ones(len(rows)) if self.weights is None else self.weights[rows]

    def batches(self, size: int) -> Iterator[Batch]:
        """Batches of at most `size` pairs."""
        for starts, steps in self.runs():
            for length in map(int, np.unique(steps[steps > 0])):
                alike = starts[steps == length]
                together = max(size // length, 1)
                for first in range(0, len(alike), together):
                    for offset in range(0, length, size):
                        yield Batch(alike[first : first + together] + offset, min(size, length - offset))

    def fold(self, size: int, total: Callable[[Iterator[tuple[int, Batch]]], Total]) -> list[Total]:
        """Deal the numbered batches to the cores in a fixed order, and return each core's `total`."""
        workers = min(worker_count(), -(-self.count // size))

        def dealt(worker: int) -> Iterator[tuple[int, Batch]]:
            for numbered in islice(enumerate(self.batches(size)), worker, None, workers):
                checkpoint()
                yield numbered

        return parallel_map(lambda worker: total(dealt(worker)), range(workers))

    def head(self, count: int) -> "Pairs":
        def runs() -> Iterator[Runs]:
            left = count
            for starts, steps in self.runs():
                yield starts, (left - (np.cumsum(steps) - steps)).clip(0, steps)
                if (left := left - int(steps.sum())) <= 0:
                    return

        return Pairs(runs, self.weights)

    def spread(self, count: int) -> np.ndarray:
        """The x rows of `count` pairs from all over the subset, or of every pair if there are no more."""
        chosen = stratified(count, self.count)
        rows, passed = [], 0
        for starts, steps in self.runs():
            ends, total = passed + np.cumsum(steps), passed + int(steps.sum())
            here = chosen[(chosen >= passed) & (chosen < total)]
            run = np.searchsorted(ends, here, side="right")
            rows.append(starts[run] + here - (ends - steps)[run])
            passed = total
        return np.concatenate(rows)


def stratified(count: int, total: int) -> np.ndarray:
    """Up to `count` of range(`total`), one at random from each stratum: a fixed stride could lock on to a period."""
    if count >= total:
        return np.arange(total)
    edges = np.arange(count + 1) * total // count
    return np.random.default_rng(0).integers(edges[:-1], edges[1:])
