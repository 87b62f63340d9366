"""Dictionary values as functions of the data's rows, and sums of them wherever the rows are kept."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np

from koopscope.data.geometry import Geometry
from koopscope.estimation.pairs import Pairs

Total = TypeVar("Total")

Features = Callable[[np.ndarray], np.ndarray]  # rows of the data → dictionary values
Formula = Callable[[Geometry, np.ndarray], np.ndarray]  # the same, with the data as an argument


@dataclass(frozen=True, eq=False)
class Bound:
    """Features whose formula holds no data, so that it can be sent to a worker or applied to later snapshots."""

    formula: Formula
    geometry: Geometry
    window: int = 1  # the formula reads each row and the `window` − 1 before it

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        if not self.geometry.is_streamed:
            return self.formula(self.geometry, rows)
        from koopscope.large.streaming import at_rows

        return at_rows(self.formula, self.geometry, rows, self.window)

    def on(self, geometry: Any) -> "Bound":
        return replace(self, geometry=geometry)


def summed(
    task: str, kernel: Callable[[Any, Any, Pairs], Total], features: Any, geometry: Geometry | None, pairs: Pairs
) -> Total:
    """`kernel(features, geometry, pairs)`, which must be a sum over the pairs. Lazy data is given to it in pieces."""
    if geometry is None or not geometry.is_streamed:
        return kernel(features, geometry, pairs)
    from koopscope.large.streaming import over_pairs

    loose = features.on(None)
    return over_pairs(task, lambda piece, part: kernel(loose.on(piece), piece, part), geometry, pairs, features.window)
