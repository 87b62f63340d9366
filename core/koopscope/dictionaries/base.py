"""What every dictionary shares."""

from typing import Any, ClassVar, Self

import numpy as np
import param

from koopscope.data import Snapshots
from koopscope.data.geometry import Geometry
from koopscope.estimation.basis import Basis
from koopscope.estimation.features import Formula
from koopscope.estimation.pairs import Pairs
from koopscope.settings import Settings


class Dictionary(Settings):
    """A recipe for `size` observables. The constant function is always added to them."""

    title: ClassVar[str]

    size = param.Integer(100, bounds=(1, None), doc="Number of functions, N.")

    def __init__(self, size: int | None = None, **values: Any) -> None:
        super().__init__(**values, **({} if size is None else {"size": size}))

    @property
    def window(self) -> int:
        """How many consecutive snapshots one evaluation reads."""
        return 1

    def with_window(self, window: int) -> Self:
        return self

    def functions(self, data: Snapshots) -> int:
        """The most functions that `bind` will make; memory is checked against it first."""
        return self.size

    def bind(self, data: Snapshots, fitted: Pairs) -> Basis:
        """The functions themselves. Whatever they learn from the data comes from the fitted pairs."""
        raise NotImplementedError


def as_real(coordinates: np.ndarray) -> np.ndarray:
    """A complex variable as two real ones."""
    return np.ascontiguousarray(coordinates).view(float)


def on_circles(data: Snapshots, rows: np.ndarray) -> np.ndarray:
    """The coordinates that are not angles, and then the cosines and sines of those that are."""
    angles = list(data.about.angles)
    turns = data.states[rows][:, angles]
    return np.c_[np.delete(data.geometry.coordinates(rows), angles, axis=1), np.cos(turns), np.sin(turns)]


def unit_box(geometry: Geometry, fitted: Pairs) -> tuple[Formula, int]:
    """Real coordinates, scaled so that the fitted states fill [−1, 1] in each; and how many there are."""
    rows = fitted.spread(5_000)
    sample = as_real(geometry.coordinates(np.r_[rows, rows + 1]))
    low, high = sample.min(axis=0), sample.max(axis=0)
    middle, half = (high + low) / 2, np.where(high > low, (high - low) / 2, np.inf)
    return lambda geometry, rows: (as_real(geometry.coordinates(rows)) - middle) / half, len(middle)
