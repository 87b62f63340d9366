"""Each variable's count, mean and sum of squares, merged across pieces as in Chan, Golub and LeVeque (1979)."""

from typing import NamedTuple

import numpy as np

from koopscope.data.blocks import CHUNK_VALUES
from koopscope.data.geometry import sums_about_first


class Survey(NamedTuple):
    """The mean and the squares are meaningful only for a variable that is present throughout."""

    rows: np.ndarray
    present: np.ndarray
    mean: np.ndarray
    squares: np.ndarray  # about the mean; exactly zero for a variable that never changes

    @classmethod
    @np.errstate(over="ignore", invalid="ignore")
    def of(cls, values: np.ndarray) -> "Survey":
        count, width = len(values), max(CHUNK_VALUES // len(values), 256)
        parts = [sums_about_first(values[:, start : start + width]) for start in range(0, values.shape[1], width)]
        sums, squares = map(np.concatenate, zip(*parts, strict=True))
        rows = np.full(len(sums), count)
        present = rows if np.isfinite(sums).all() else np.isfinite(values).sum(axis=0)
        return cls(rows, present, values[0] + sums / count, (squares - np.abs(sums) ** 2 / count).clip(min=0))

    @np.errstate(over="ignore", invalid="ignore")
    def merged(self, other: "Survey") -> "Survey":
        rows, step = self.rows + other.rows, other.mean - self.mean
        share = other.rows / rows
        squares = self.squares + other.squares + np.abs(step) ** 2 * self.rows * share
        return Survey(rows, self.present + other.present, self.mean + step * share, squares)

    def only(self, columns: np.ndarray) -> "Survey":
        return Survey(*(part[columns] for part in self))

    @property
    def spread(self) -> np.ndarray:
        return np.sqrt(self.squares / self.rows)
