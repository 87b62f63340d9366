import math

import numpy as np
import param

from koopscope.systems.base import Settling


class TwoMachines(Settling):
    """x′ = y, y′ = −damping·y − sin(x + π/3) + sin(π/3): a generator's angle from its operating point.

    Past the saddle at x = π/3 it slips a pole and loses synchrony, so the angle is not wrapped.
    """

    title = "Two machines"
    variables = ("angle", "speed")
    coefficients = ("damping",)
    box = ((-2.0, 3.0), (-3.0, 1.5))
    calm = (0.4, 0.25)
    longest_substep = 0.1

    damping = param.Number(0.5, bounds=(0.05, 2), step=0.05, doc="More damping widens the basin.")
    step = param.Number(0.5)

    @staticmethod
    def velocity(state: np.ndarray, coefficients: np.ndarray, out: np.ndarray) -> None:
        angle, speed = state[0], state[1]
        out[0] = speed
        out[1] = -coefficients[0] * speed - math.sin(angle + math.pi / 3) + math.sin(math.pi / 3)
