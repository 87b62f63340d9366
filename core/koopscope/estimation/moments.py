"""The sums over snapshot pairs from which G, A and L follow."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from koopscope.data.geometry import Geometry
from koopscope.errors import DataError
from koopscope.estimation.features import Features, summed
from koopscope.estimation.pairs import Batch, Pairs

BATCH_VALUES = 2**20
FITTING = "Fitting"


@dataclass
class Moments:
    """Weighted sums of 1, ψ(x), ψ(y) and their products; `xc` pairs ψ(x) with the state's coordinates."""

    weight: float
    x: np.ndarray
    y: np.ndarray
    xx: np.ndarray
    xy: np.ndarray
    yy: np.ndarray
    xc: np.ndarray
    c: np.ndarray
    cc: float

    def __add__(self, other: "Moments") -> "Moments":
        return Moments(**{name: value + vars(other)[name] for name, value in vars(self).items()})

    def __iadd__(self, other: "Moments") -> "Moments":
        for name, value in vars(other).items():
            vars(self)[name] += value
        return self


def batch_size(features: int, pairs: Pairs) -> int:
    """Tall enough for efficient products, and short enough that every core gets several."""
    return int(np.clip(min(BATCH_VALUES // features, pairs.count // 4), 512, 8192))


def accumulate(features: Features, size: int, geometry: Geometry, pairs: Pairs) -> Moments:
    moments = summed(FITTING, partial(_of_pairs, size=size), features, geometry, pairs)
    if moments.weight == 0:
        raise DataError("Every fitted pair has weight zero. Give weight to more pairs, or use holdout=0.")
    if not np.isfinite(moments.xx.trace() + moments.yy.trace()):
        raise DataError("The dictionary's values overflow. Rescale the data, or choose a smaller dictionary.")
    return moments


def _of_pairs(features: Features, geometry: Geometry, pairs: Pairs, size: int) -> Moments:
    def total(batches: Iterator[tuple[int, Batch]]) -> Moments:
        return reduce(Moments.__iadd__, (_of_batch(features, geometry, pairs, batch) for _, batch in batches))

    return reduce(Moments.__iadd__, pairs.fold(batch_size(size, pairs), total))


def _of_batch(features: Features, geometry: Geometry, pairs: Pairs, batch: Batch) -> Moments:
    rows, weights = batch.rows, pairs.weights_of(batch)
    values = features(rows)
    x, y = values[batch.x], values[batch.y]
    coordinates = geometry.coordinates(rows[batch.x])
    if pairs.weights is None:
        # Inside a run each state is both an x and a y, so its product is taken once for G and L.
        ends = len(batch.starts)
        inner = _gram(values[ends:-ends])
        weighted, xx, yy = x, inner + _gram(x[:ends]), inner + _gram(y[-ends:])
    else:
        root = np.sqrt(weights)[:, None]
        weighted, xx, yy = x * weights[:, None], _gram(root * x), _gram(root * y)
    adjoint = weighted.conj().T
    return Moments(
        weights.sum(),
        weights @ x,
        weights @ y,
        xx,
        adjoint @ y,
        yy,
        adjoint @ coordinates,
        weights @ coordinates,
        weights @ (np.abs(coordinates) ** 2).sum(axis=1),
    )


def _gram(values: np.ndarray) -> np.ndarray:
    return values.conj().T @ values
