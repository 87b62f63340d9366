"""A dictionary bound to one data set."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from koopscope.data.geometry import Geometry
from koopscope.estimation.features import Features, summed
from koopscope.estimation.moments import FITTING, Moments, accumulate
from koopscope.estimation.pairs import Pairs

Shortcut = Callable[[Geometry, Pairs], Moments]


@dataclass(frozen=True, eq=False)
class Basis:
    """`features` maps rows of the data to the values of `size` functions; the constant is kept apart.

    Only `Bound` features can be streamed over a long lazy record, or kept for further snapshots.
    """

    features: Features
    size: int
    description: str
    rank: int | None = None  # keep only this many leading directions
    constant: bool = True
    dual_residuals: Callable[[Geometry, np.ndarray, np.ndarray, np.ndarray], np.ndarray] | None = None  # kernels only
    shortcut: Shortcut | None = None  # a quicker way to the moments of unweighted pairs
    extends: bool = True  # whether the functions are defined at snapshots that the data does not hold yet

    def moments(self, geometry: Geometry, pairs: Pairs) -> Moments:
        if (shortcut := self.shortcut) is None or pairs.weights is not None:
            return accumulate(self.features, self.size, geometry, pairs)
        return summed(FITTING, lambda _, piece, part: shortcut(piece, part), self.features, geometry, pairs)


@dataclass(frozen=True, eq=False)
class Observables:
    """Functions ψ·coefficients + offsets, one for each column."""

    features: Any
    coefficients: np.ndarray
    offsets: np.ndarray

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        values = times(self.features(rows), self.coefficients)
        values += self.offsets
        return values

    @property
    def geometry(self) -> Geometry | None:
        """The data that the features read, if they are `Bound`."""
        return getattr(self.features, "geometry", None)

    @property
    def window(self) -> int:
        return self.features.window

    def on(self, geometry: Any) -> "Observables":
        return replace(self, features=self.features.on(geometry))

    def take(self, columns: np.ndarray) -> "Observables":
        return Observables(self.features, self.coefficients.take(columns, axis=1), self.offsets[columns])


def times(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """left @ right; a real matrix times a complex one is done in real arithmetic, at half the cost."""
    if np.iscomplexobj(left) or not np.iscomplexobj(right):
        return left @ right
    return (left @ np.ascontiguousarray(right).view(float)).view(complex)
