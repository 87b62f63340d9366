"""What a user's own systems share: they find their own integration step and their own way of sampling."""

import math
from functools import cache
from typing import Any, ClassVar

import numpy as np
import param

from koopscope.errors import DataError
from koopscope.lazy import lazy
from koopscope.progress import checkpoint
from koopscope.systems.base import Box, Flow, System
from koopscope.systems.stepping import Rule, follow

Range = tuple[float, float]

MOST_VARIABLES = 12
MOST_SUBSTEPS = 512
FEWEST_CHECKED = 32  # substeps of the step that others are compared with
MOST_OPERATIONS = 3e10  # about a minute
ACCURACY = 1e-6  # of one step, as a share of the box
SCOUTS, SCOUTED_STEPS = 6, 1_500


class Custom(System):
    """A map, unless it is also a `CustomFlow`."""

    box: Box
    coefficients: ClassVar[tuple[str, ...]]

    sampling: Any = param.Selector(
        objects=["auto", "box", "trajectory"],
        precedence=1,
        doc="Short runs from all over the box, or one long run. Auto takes one run where all runs share an attractor.",
    )

    def __setattr__(self, name: str, value: Any) -> None:
        if name in self.declared():
            for derived in ("steps_per_start", "angles", "_substeps"):
                vars(self).pop(derived, None)
        super().__setattr__(name, value)

    def _compiled(self) -> tuple[Rule, np.ndarray]:
        """The right-hand side as a C function, and the numbers that it takes."""
        raise NotImplementedError

    @property
    def _cost(self) -> int:
        """Roughly how many operations one call of the right-hand side takes."""
        raise NotImplementedError

    @property
    def preserves_measure(self) -> bool:
        return False  # not known, so no distance is ever claimed

    @lazy
    def steps_per_start(self) -> int | None:
        one_run = self.sampling == "trajectory" or (self.sampling == "auto" and self._has_one_attractor())
        return None if one_run else 1

    def starts(self, count: int, rng: np.random.Generator) -> np.ndarray:
        if self.steps_per_start:
            return self._scattered(count, rng)
        settled = self.orbits(self._scattered(count + SCOUTS // 2, rng), SCOUTED_STEPS // 3)[:, -1]
        return settled[np.argsort(~np.isfinite(settled).all(axis=1), kind="stable")[:count]]

    @lazy
    def angles(self) -> tuple[int, ...]:
        """The variables whose range is a whole turn, provided that the equations are periodic in all of them."""
        turning = np.flatnonzero(np.isclose(np.ptp(self.box, axis=1), 2 * np.pi))
        points = self._scattered(4, np.random.default_rng(0))
        for turn in 2 * np.pi * np.eye(len(self.box))[turning]:
            change = (self.orbits(points + turn, 1) - self.orbits(points, 1))[:, 1]
            change[:, turning] = np.angle(np.exp(1j * change[:, turning]))
            if not np.all(np.abs(change) < 1e-8 * np.ptp(self.box, axis=1)):
                return ()
        return tuple(turning.tolist())

    def orbits(self, starts: np.ndarray, steps: int) -> np.ndarray:
        self._require_affordable(len(starts) * steps)
        return follow(*self._compiled(), len(self.variables), starts, steps)

    def _scattered(self, count: int, rng: np.random.Generator) -> np.ndarray:
        low, high = np.transpose(self.box)
        return rng.uniform(low, high, (count, len(self.box)))

    def _has_one_attractor(self) -> bool:
        """Whether runs from different starts keep moving, and end up with the same statistics."""
        runs = self.orbits(self._scattered(SCOUTS, np.random.default_rng(0)), SCOUTED_STEPS)[:, SCOUTED_STEPS // 3 :]
        runs = runs[np.all(np.abs(runs) < 1e50, axis=(1, 2))]
        if len(runs) < SCOUTS / 2:
            return False
        runs[..., self.angles] = np.cos(runs[..., self.angles])
        early, late = (np.linalg.norm(half.std(axis=1), axis=1) for half in np.array_split(runs, 2, axis=1))
        spreads, means = np.linalg.norm(runs.std(axis=1), axis=1), runs.mean(axis=1)
        steady = late.min() > 1e-6 * np.ptp(self.box) and 0.8 < late.mean() / early.mean() < 1.25
        alike = np.ptp(spreads) < 0.15 * spreads.mean() and np.linalg.norm(means.std(axis=0)) < 0.3 * spreads.mean()
        return bool(steady and alike)

    def _require_affordable(self, calls: int) -> None:
        checkpoint()
        if calls * self._cost > MOST_OPERATIONS:
            share = MOST_OPERATIONS / (calls * self._cost)
            raise DataError(f"These equations would take too long. Ask for {share:.0%} as many snapshots, or fewer.")


class CustomFlow(Custom, Flow):
    def orbits(self, starts: np.ndarray, steps: int) -> np.ndarray:
        self._require_affordable(4 * len(starts) * steps * self._substeps)
        return follow(*self._compiled(), len(self.variables), starts, steps, self.dt, self._substeps)

    @lazy
    def _substeps(self) -> int:
        """Doubled until many more would change little, along short runs from all over the box."""
        points, widths = self._scattered(16, np.random.default_rng(0)), np.ptp(self.box, axis=1)
        rule, coefficients = self._compiled()

        def run(starts: np.ndarray, steps: int, substeps: int) -> np.ndarray:
            return follow(rule, coefficients, len(widths), starts, steps, self.dt, substeps)

        def is_tame(starts: np.ndarray, substeps: int) -> np.ndarray:
            return np.all(np.abs(run(starts, 1, substeps)[:, 1] - starts) < 1e3 * widths, axis=1)

        later = run(points[:4], 20, 64)[:, 4::4].reshape(-1, len(widths))
        points = np.r_[points, later[np.all(np.abs(later) < 1e3 * widths, axis=1)]]
        tame = is_tame(points, FEWEST_CHECKED)
        tame[~tame] = is_tame(points[~tame], 2 * MOST_SUBSTEPS)  # no step size follows a true blow-up
        ends = cache(lambda substeps: run(points[tame], 1, substeps)[:, 1])
        for substeps in (2**power for power in range(MOST_SUBSTEPS.bit_length()) if tame.any()):
            finer = ends(min(max(8 * substeps, FEWEST_CHECKED), 2 * MOST_SUBSTEPS))
            with np.errstate(all="ignore"):
                errors = np.abs(ends(substeps) - finer) / (widths + np.abs(finer))
            # A kink or a jump in the equations slows convergence only for the few runs that cross it.
            if np.quantile(errors.max(axis=1), 0.9) <= ACCURACY:
                return substeps
        raise DataError(
            f"These equations cannot be followed over a step of {self.dt:g}: they are too stiff, blow up or are "
            "undefined where they start. Shorten the step, slow them down, or change the ranges."
        )


def is_reserved(name: str) -> bool:
    unset = ("text", "rules", "function", "variables", "coefficients", "title")
    return name.startswith("_") or name in unset or hasattr(CustomFlow, name)


def build(
    bases: tuple[type, ...], box: dict[str, Range], defaults: dict[str, float], ranges: dict[str, Range], **more: Any
) -> type[Custom]:
    """A system class, whose parameters get sliders over their ranges."""
    members: dict[str, Any] = {
        "variables": tuple(box),
        "box": tuple(box.values()),
        "coefficients": tuple(defaults),
    }
    for name, value in defaults.items():
        low, high = ranges.get(name) or (sorted((0.0, 2 * value)) if value else (-1.0, 1.0))
        step = 10.0 ** math.floor(math.log10((high - low) / 100))
        members[name] = param.Number(
            value, bounds=(-1e100, 1e100), softbounds=(low, high), step=step, label=name, doc=f"The parameter {name}."
        )
    return type("Equations", bases, members | more)
