"""The box under study, and the coordinates in which units no longer matter."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from koopscope.errors import DataError
from koopscope.lazy import lazy


class Sizes(NamedTuple):
    fewest: int  # samples
    most: int
    width: float  # the kernel's reach in sample spacings, which takes in 200 to 600 neighbours


SIZES = {2: Sizes(100, 40_000, 8.0), 3: Sizes(343, 15_625, 5.2), 4: Sizes(1_296, 10_000, 3.2)}


@dataclass(frozen=True, eq=False)
class Frame:
    """Scaled coordinates are u = (state − equilibrium) / half, where `half` is half of each side of the box."""

    names: tuple[str, ...]
    box: np.ndarray  # (variable, low or high)
    equilibrium: np.ndarray

    @classmethod
    def of(cls, names: tuple[str, ...], box: Any) -> "Frame":
        """Centred on the box, until an equilibrium is known."""
        sides = numbers(box, "The box")
        if sides.shape != (len(names), 2) or not np.isfinite(sides).all():
            raise DataError(f"The box must be {len(names)} finite pairs of (low, high), one for each variable.")
        if (flat := sides[:, 1] <= sides[:, 0]).any():
            raise DataError(f"The box has no extent in {names[flat.argmax()]}. A basin needs every variable to vary.")
        return cls(names, sides, sides.mean(axis=1))

    def about(self, equilibrium: Any) -> "Frame":
        return replace(self, equilibrium=self.one_state(equilibrium, "The equilibrium"))

    def one_state(self, values: Any, what: str) -> np.ndarray:
        state = numbers(values, what)
        if state.shape != (self.dimension,):
            raise DataError(f"{what} must be {self.dimension} numbers, one for each variable.")
        return state

    @property
    def dimension(self) -> int:
        return len(self.names)

    @lazy
    def half(self) -> np.ndarray:
        return np.ptp(self.box, axis=1) / 2

    @lazy
    def sides(self) -> np.ndarray:
        """The box in scaled coordinates: (low or high, variable)."""
        return self.scale(self.box.T)

    def scale(self, states: np.ndarray) -> np.ndarray:
        with np.errstate(over="ignore"):
            return (states - self.equilibrium) / self.half

    def unscale(self, points: np.ndarray) -> np.ndarray:
        return self.equilibrium + points * self.half

    def holds(self, points: np.ndarray) -> np.ndarray:
        """Which scaled points are in the box. Those that are not finite are not."""
        low, high = self.sides
        return ((points >= low - 1e-9) & (points <= high + 1e-9)).all(axis=-1)

    def lattice(self, side: int, margin: float = 0) -> np.ndarray:
        axes = np.linspace(self.sides[0] - margin, self.sides[1] + margin, side).T
        return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, self.dimension)

    def draw(self, count: int, *seed: int) -> np.ndarray:
        """Independent uniform points. Each use has its own `seed`, so that no check meets a sample again."""
        low, high = self.sides
        return np.random.default_rng(seed).uniform(low, high, (count, self.dimension))

    def spacing(self, count: int) -> float:
        """Of a lattice of `count` points."""
        return 2 / (count ** (1 / self.dimension) - 1)

    def rounded(self, state: np.ndarray) -> list[float]:
        """To a thousandth of the box."""
        places = np.ceil(3 - np.log10(2 * self.half)).astype(int)
        return [round(float(value), int(place)) + 0.0 for value, place in zip(state, places, strict=True)]

    def figures(self, state: np.ndarray) -> list[str]:
        return [f"{value:.10g}".replace("-", "−") for value in self.rounded(state)]

    def words(self, state: np.ndarray) -> str:
        return f"({', '.join(self.figures(state))})"


def hull(states: np.ndarray) -> np.ndarray:
    """The smallest box that holds the states."""
    return np.stack([states.min(axis=0), states.max(axis=0)], axis=1)


def numbers(values: Any, what: str) -> np.ndarray:
    try:
        return np.asarray(values).astype(float, casting="same_kind")
    except (TypeError, ValueError) as error:
        raise DataError(f"{what} must be an array of real numbers.") from error


def require_dimension(variables: int) -> None:
    if variables not in SIZES:
        raise DataError(f"A basin is learned in two to four variables, and this has {variables:,}.")


def require_samples(count: int, variables: int) -> None:
    if count < (fewest := SIZES[variables].fewest):
        raise DataError(f"{count:,} samples are too few for a basin in {variables} variables. Give {fewest:,} or more.")
