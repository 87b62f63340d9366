import numpy as np
import param

from koopscope.systems.base import System


class Torus(System):
    """Two angles that turn at constant rates. Its eigenfrequencies are all the whole-number combinations of them."""

    title = "Torus rotation"
    variables = ("first", "second")
    angles = (0, 1)
    time_unit = "time unit"
    steps_per_start = None

    ratio = param.Number(2**0.5, bounds=(0.1, 6), step=0.01, doc="The second angular frequency; the first is 1.")
    step = param.Number(0.1, bounds=(0.01, 2), step=0.01, precedence=1, doc="Time between snapshots.")

    @property
    def dt(self) -> float:
        return float(self.step)

    def starts(self, count: int, rng: np.random.Generator) -> np.ndarray:
        return rng.uniform(-np.pi, np.pi, (count, 2))

    def orbits(self, starts: np.ndarray, steps: int) -> np.ndarray:
        return starts[:, None] + self.dt * np.arange(steps + 1)[:, None] * [1.0, self.ratio]
