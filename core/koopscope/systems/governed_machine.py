import math

import numpy as np
import param

from koopscope.systems.base import Settling


class GovernedMachine(Settling):
    """Two machines, with a governor that trims the driving power p against the speed y, after a lag.

    x′ = y, y′ = −damping·y − sin(x + π/3) + sin(π/3) + p, p′ = −p − gain·y.
    """

    title = "Machine with a governor"
    variables = ("angle", "speed", "power")
    coefficients = ("damping", "gain")
    box = ((-2.0, 3.0), (-3.0, 1.5), (-1.5, 1.5))
    calm = (0.35, 0.2, 0.1)
    longest_substep = 0.1

    damping = param.Number(0.5, bounds=(0.05, 2), step=0.05, doc="More damping widens the basin.")
    gain = param.Number(0.3, bounds=(0, 2), step=0.05, doc="How strongly the governor answers a change of speed.")
    step = param.Number(0.5)

    @staticmethod
    def velocity(state: np.ndarray, coefficients: np.ndarray, out: np.ndarray) -> None:
        angle, speed, power = state[0], state[1], state[2]
        out[0] = speed
        out[1] = -coefficients[0] * speed - math.sin(angle + math.pi / 3) + math.sin(math.pi / 3) + power
        out[2] = -power - coefficients[1] * speed
