import numpy as np
import param

from koopscope.systems.base import Settling


class ReversedVanDerPol(Settling):
    """x′ = −y, y′ = x − damping·(1 − x²)y: the oscillator run backward, so that its cycle bounds a basin."""

    title = "Reversed van der Pol"
    variables = ("x", "y")
    coefficients = ("damping",)
    box = ((-3.0, 3.0), (-3.0, 3.0))
    calm = (0.8, 0.8)
    longest_substep = 0.04

    damping = param.Number(1.0, bounds=(0.1, 2), step=0.05, doc="Larger values bend the cycle further from a circle.")
    step = param.Number(0.3)

    @staticmethod
    def velocity(state: np.ndarray, coefficients: np.ndarray, out: np.ndarray) -> None:
        x, y = state[0], state[1]
        out[0] = -y
        out[1] = x - coefficients[0] * (1 - x * x) * y
