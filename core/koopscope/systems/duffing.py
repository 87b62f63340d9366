from typing import Any

import numpy as np
import param

from koopscope.systems.base import Flow, uniform_where


class Duffing(Flow):
    """x′ = y, y′ = −damping·y + x(1 − x²): two wells, with a saddle between them."""

    title = "Duffing oscillator"
    variables = ("x", "y")
    coefficients = ("damping",)
    box = ((-2.0, 2.0), (-2.0, 2.0))
    steps_per_start = 5
    longest_substep = 0.03

    damping = param.Number(0.0, bounds=(0, 2), step=0.05, doc="0 conserves energy; the paper also uses 0.3.")
    step = param.Number(0.3)
    region: Any = param.Selector(
        objects=["energy", "box"],
        doc="Start in the invariant set of energy at most 2, or in the paper's box [-2, 2]², which is not.",
    )

    @property
    def preserves_measure(self) -> bool:
        return self.damping == 0 and self.region == "energy"

    def starts(self, count: int, rng: np.random.Generator) -> np.ndarray:
        if self.region == "box":
            return rng.uniform(-2, 2, (count, 2))
        return uniform_where(lambda x, y: y**2 / 2 - x**2 / 2 + x**4 / 4 <= 2, (2, 4.5**0.5), count, rng)

    @staticmethod
    def velocity(state: np.ndarray, coefficients: np.ndarray, out: np.ndarray) -> None:
        x, y, damping = state[0], state[1], coefficients[0]
        out[0] = y
        out[1] = -damping * y + x * (1 - x * x)


class DampedDuffing(Duffing):
    """With damping every motion ends in one of the wells, whose basins wind round each other."""

    title = "Damped Duffing oscillator"

    damping = param.Number(0.3, bounds=(0.1, 2), doc="Less damping winds the two basins more tightly.")
