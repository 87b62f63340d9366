"""The sums over snapshot pairs from which G, A and L follow."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from koopscope.data.geometry import Geometry
from koopscope.errors import DataError
from koopscope.estimation.features import Features, summed
from koopscope.estimation.pairs import Batch, Pairs

BATCH_VALUES = 2**21
FITTING = "Fitting"

Products = tuple[np.ndarray, np.ndarray, np.ndarray]  # x*x, x*y and y*y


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
    values = values.astype(np.result_type(values, float), copy=False)  # a user's functions may be indicators
    x, y = values[batch.x], values[batch.y]
    coordinates = geometry.coordinates(rows[batch.x])
    if pairs.weights is None:
        products = _along_runs(values.reshape(batch.steps + 1, len(batch.starts), -1))
    else:
        root = np.sqrt(weights)[:, None]
        products = _products(root * x, root * y)
    return Moments(
        weights.sum(),
        weights @ x,
        weights @ y,
        *products,
        x.conj().T @ (weights[:, None] * coordinates),
        weights @ coordinates,
        weights @ (np.abs(coordinates) ** 2).sum(axis=1),
    )


def _along_runs(values: np.ndarray) -> Products:
    """`_products` of consecutive rows of (step, run, function) values, in two thirds of the arithmetic.

    For three steps a, b, c, the symmetric products of a + b and of a − b give both a*a + b*b and a*b + b*a.
    Adding b*(c − a) to the second makes it a*b + b*c.
    """
    steps, size = len(values) - 1, values.shape[2]
    if steps == 1:
        return _products(*values)
    even = steps - steps % 2
    a, b, c = (values[first : first + even : 2] for first in range(3))
    work = np.empty(a.shape, values.dtype)
    plus, minus = (_gram(combine(a, b, out=work).reshape(-1, size)) for combine in (np.add, np.subtract))
    xx = np.multiply(np.add(plus, minus, out=plus), 0.5, out=plus)
    xy = np.subtract(xx, minus, out=minus)
    xy += b.reshape(-1, size).conj().T @ np.subtract(c, a, out=work).reshape(-1, size)
    if even < steps:
        xx += _gram(values[-2])
        xy += values[-2].conj().T @ values[-1]
    return xx, xy, xx - _gram(values[0]) + _gram(values[-1])


def _products(x: np.ndarray, y: np.ndarray) -> Products:
    return _gram(x), x.conj().T @ y, _gram(y)


def _gram(values: np.ndarray) -> np.ndarray:
    return values.conj().T @ values
