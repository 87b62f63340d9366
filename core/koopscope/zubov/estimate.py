"""Zubov's function from steps, with the cost and the level chosen from them.

A small cost makes ζ almost the basin's indicator, which places the boundary well but rings. A large cost makes ζ
smooth, but lets far parts of the basin sink into the ringing. So a sharp ζ is solved for first. The cost is then the
largest of a few for which some level set agrees with the sharp ζ to well within its own blur, and the level is the
one that agrees best.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from koopscope.parallel import single_threaded_blas
from koopscope.progress import report
from koopscope.zubov.frame import Frame
from koopscope.zubov.kernel import Kernel
from koopscope.zubov.operator import Operator
from koopscope.zubov.steps import Steps

MEDIANS = np.array([0.47, 0.6, 0.7, 0.78, 0.85])  # of ζ over the basin, for each cost tried; the last is the sharp one
CLEARLY_OUT, SHARP_LEVEL, CLEARLY_IN = 0.12, 0.27, 0.45
ALLOWED_DISAGREEMENT = 0.22  # as a share of the probes that the sharp ζ leaves unclear
LEVELS = np.geomspace(0.002, 0.4, 81)
PROBES = 16_000


class Tuning(NamedTuple):
    width: float
    ridge: float
    cost: np.ndarray | None = None  # of each scaled variable
    cost_factor: float = 1.0


@dataclass(frozen=True, eq=False)
class Estimate:
    frame: Frame
    kernel: Kernel
    coefficients: np.ndarray
    sharp_coefficients: np.ndarray
    cost: np.ndarray
    level: float
    spectral_radius: float
    converged: bool

    def __call__(self, points: np.ndarray) -> np.ndarray:
        """ζ at scaled points; 0 outside the box."""
        return self._evaluate(self.coefficients, points)

    def sharp(self, points: np.ndarray) -> np.ndarray:
        """ζ for the small cost."""
        return self._evaluate(self.sharp_coefficients, points)

    def _evaluate(self, coefficients: np.ndarray, points: np.ndarray) -> np.ndarray:
        values, held = np.zeros(len(points)), self.frame.holds(points)
        values[held] = (1 - self.kernel.combine(coefficients, points[held])).clip(0, 1)
        return values


@single_threaded_blas()
def estimate(steps: Steps, tuning: Tuning) -> Estimate:
    report("Learning the operator", 0, 0)
    operator = Operator(steps, tuning.width, tuning.ridge)
    kernel, steps, probes = operator.kernel, operator.steps, steps.frame.draw(PROBES, 0, 1)
    sharp_cost, sharp = _sharp(operator)

    # Multiplying the cost raises ζ to a power, so the other costs need no solve of their own to be judged.
    powers = np.log(MEDIANS) / np.log(MEDIANS[-1])
    trials = [sharp.clip(0, 1) ** power for power in powers[:-1]] + [sharp]
    fitted = np.array([operator.gram.solve(1 - zeta) for zeta in trials])
    *tried, reference = 1 - kernel.combine(fitted, probes)
    allowed = ALLOWED_DISAGREEMENT * np.sum((reference > CLEARLY_OUT) & (reference < CLEARLY_IN))
    agrees = [_disagreement(zeta, reference).min() <= allowed for zeta in tried]
    chosen = sharp_cost * powers[[*agrees, True].index(True)]
    cost = tuning.cost_factor * (chosen if tuning.cost is None else tuning.cost)

    weights = steps.weights(cost)
    values, converged = operator.fixed_point(weights, 1e-6, sharp.clip(0, 1) ** np.mean(cost / sharp_cost))
    coefficients = operator.gram.solve(1 - values)
    misses = _disagreement(1 - kernel.combine(coefficients, probes), reference)
    level = float(f"{np.median(LEVELS[misses == misses.min()]):.2g}")
    radius = operator.spectral_radius(weights)
    return Estimate(steps.frame, kernel, coefficients, fitted[-1], cost, level, radius, converged)


def _sharp(operator: Operator) -> tuple[np.ndarray, np.ndarray]:
    """The cost at which ζ has the last of the medians, and that ζ at the samples."""
    steps, wanted = operator.steps, -np.log(MEDIANS[-1])
    total_effort = np.median(steps.effort[steps.kept].sum(axis=1)) / -np.expm1(-2 * steps.decay)  # were it linear
    cost = np.full(steps.frame.dimension, wanted / total_effort)
    rough, _ = operator.fixed_point(steps.weights(cost), 1e-3)
    within = rough[rough > SHARP_LEVEL]
    power = wanted / -np.log(np.clip(np.median(within), 0.3, 0.995)) if len(within) else 1.0
    return power * cost, operator.fixed_point(steps.weights(power * cost), 1e-4, rough.clip(0, 1) ** power)[0]


def _disagreement(zeta: np.ndarray, reference: np.ndarray) -> np.ndarray:
    """For each of the levels, how many probes it classes otherwise than the sharp ζ does."""
    inside, outside = np.sort(zeta[reference > SHARP_LEVEL]), np.sort(zeta[reference <= SHARP_LEVEL])
    return inside.searchsorted(LEVELS, "right") + len(outside) - outside.searchsorted(LEVELS, "right")
