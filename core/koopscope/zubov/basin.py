"""A learned basin of attraction, in the user's own units."""

from collections.abc import Callable
from typing import Any

import numpy as np

from koopscope.errors import DataError, require_number
from koopscope.lazy import lazy
from koopscope.zubov import safety
from koopscope.zubov.estimate import Estimate, Tuning, estimate
from koopscope.zubov.frame import numbers
from koopscope.zubov.gaps import completed
from koopscope.zubov.recording import Recording
from koopscope.zubov.simulation import Simulation
from koopscope.zubov.steps import Steps


class Basin:
    """Call it on states, an array whose last axis is the variables, for ζ: 1 at rest, and 0 for states that are lost.

    `cost` holds the cᵢ of the running cost Σ cᵢ (xᵢ − equilibriumᵢ)², and `width` is in sample spacings.
    """

    def __init__(self, source: Simulation | Recording, samples: Steps, tuning: Tuning) -> None:
        self.source, self.frame, self.samples = source, source.frame, samples
        self.model = source if isinstance(source, Simulation) else None
        self.estimate = learned = estimate(completed(samples), tuning)
        self.tuning = Tuning(tuning.width, tuning.ridge, learned.cost)
        self.equilibrium, self.box, self.step = self.frame.equilibrium, self.frame.box, samples.duration
        self.cost, self.width, self.ridge = learned.cost / self.frame.half**2, tuning.width, tuning.ridge
        self.level, self.spectral_radius = learned.level, learned.spectral_radius
        if self.spectral_radius >= 1 or not learned.converged:
            trouble = "is not below 1" if self.spectral_radius >= 1 else "is too near 1"
            raise DataError(
                f"The learned operator's spectral radius, {self.spectral_radius:.3f}, {trouble}, so its powers do not "
                "settle on a Zubov function. Use a longer step, a larger cost or more samples."
            )

    def __call__(self, states: Any) -> np.ndarray:
        return self._at(states, self.estimate)

    def inside(self, states: Any, level: float | None = None) -> np.ndarray:
        """The best guess at which states return: ζ above the level."""
        require_number("The level", level := self.level if level is None else level, 0, 1)
        return self(states) > level

    def safe(self, states: Any) -> np.ndarray:
        """The conservative set. `safety.guarantee` says what it promises; the first call calibrates it."""
        return self._at(states, self.safety.margin) > 0

    def returns(self, states: Any) -> np.ndarray:
        """Which states do return, by simulating the model."""
        if self.model is None:
            raise DataError("Only a model can be simulated, and this basin was learned from data.")
        return self._at(states, self.model.returns)

    @lazy
    def safety(self) -> safety.Safety:
        if self.model is not None:
            return safety.by_simulation(self.estimate, self.model)
        return safety.by_holdout(self.estimate, self.samples, *self.held_out)

    @lazy
    def held_out(self) -> tuple[Estimate, Steps]:
        """The same fit without a fifth of the recorded samples, and that fifth."""
        assert isinstance(self.source, Recording)
        kept, unseen = self.source.split()
        return estimate(completed(kept), self.tuning), unseen

    def __repr__(self) -> str:
        return (
            f"<Basin of {self.frame.words(self.equilibrium)}: {len(self.samples):,} samples, step {self.step:.3g}, "
            f"level {self.level:g}, spectral radius {self.spectral_radius:.2f}>"
        )

    def _at(self, states: Any, function: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        given, size = numbers(states, "The states"), self.frame.dimension
        if given.shape[-1:] != (size,):
            raise DataError(f"The states have shape {given.shape}. Their last axis must be the {size} variables.")
        return function(self.frame.scale(given.reshape(-1, size))).reshape(given.shape[:-1])


def require_basin(basin: object) -> None:
    if not isinstance(basin, Basin):
        raise DataError(f"This needs a Basin, not {type(basin).__name__}. Learn one with ks.zubov.fit.")
