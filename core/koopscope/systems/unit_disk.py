import numpy as np
import param

from koopscope.systems.base import Settling


class UnitDisk(Settling):
    """x′ = −y − x(1 − r²), y′ = x − y(1 − r²). With the cost c·r², Zubov's function is (1 − r²)^(c/2) exactly."""

    title = "Unit disk"
    variables = ("x", "y")
    coefficients = ()
    box = ((-1.5, 1.5), (-1.5, 1.5))
    calm = (0.7, 0.7)
    longest_substep = 0.04

    step = param.Number(0.3)

    @staticmethod
    def velocity(state: np.ndarray, coefficients: np.ndarray, out: np.ndarray) -> None:
        x, y = state[0], state[1]
        pull = 1 - x * x - y * y
        out[0] = -y - x * pull
        out[1] = x - y * pull
