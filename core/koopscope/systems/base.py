"""What every system shares: seeded sampling, measurement noise and labels."""

import math
from collections.abc import Callable
from typing import ClassVar

import numpy as np
import param

from koopscope import memory
from koopscope.data import About, Layout, Snapshots
from koopscope.data.geometry import Geometry
from koopscope.errors import DataError, require_number
from koopscope.settings import Settings

Box = tuple[tuple[float, float], ...]  # one (low, high) for each variable


class System(Settings):
    """Subclasses say where trajectories start and how they advance."""

    title: ClassVar[str]
    variables: ClassVar[tuple[str, ...]]
    angles: ClassVar[tuple[int, ...]] = ()
    time_unit: ClassVar[str] = "step"
    steps_per_start: ClassVar[int | None] = 1  # None: one long trajectory
    box: Box | None = None  # where to look for equilibria and their basins; None: around the system's own samples

    noise = param.Number(
        0.0,
        bounds=(0, 1),
        step=0.01,
        precedence=2,
        doc="Measurement noise, as a share of each variable's spread.",
    )

    @property
    def dt(self) -> float:
        return 1.0

    @property
    def preserves_measure(self) -> bool:
        """Whether the map leaves the distribution of `starts` unchanged."""
        return True

    def starts(self, count: int, rng: np.random.Generator) -> np.ndarray:
        raise NotImplementedError

    def orbits(self, starts: np.ndarray, steps: int) -> np.ndarray:
        """The states visited from each start, itself included: (start, steps + 1, variable)."""
        raise NotImplementedError

    def sample(self, count: int, seed: int | None = 0) -> Snapshots:
        """`count` snapshot pairs. The same seed gives the same data."""
        require_number("The snapshot count", count, 1, whole=True)
        require_number("The seed", 0 if seed is None else seed, 0, whole=True)
        memory.require(lambda pairs: 64.0 * len(self.variables) * pairs, int(count), "snapshots")
        rng = np.random.default_rng(seed)
        steps = self.steps_per_start or count
        orbits = self.orbits(self.starts(math.ceil(count / steps), rng), steps)
        states = np.ascontiguousarray(orbits).reshape(-1, len(self.variables))
        if not np.isfinite(states).all():
            raise DataError(f"{self!r} escapes to infinity. Change its parameters, or where its runs start.")
        states[:, self.angles] = _wrapped(states[:, self.angles])
        if self.noise:
            states += self.noise * states.std(axis=0) * rng.standard_normal(states.shape)
            states[:, self.angles] = _wrapped(states[:, self.angles])
        states.flags.writeable = False
        return Snapshots(
            Geometry(states, np.ones(len(self.variables))),
            np.arange(0, len(states) + 1, steps + 1),
            Layout.named(list(self.variables)),
            self.dt,
            self.time_unit,
            about=About(self.title, True, preserves_measure=self.preserves_measure, angles=self.angles),
        ).head(count)


class Flow(System):
    """A differential equation, observed every `step`."""

    time_unit = "time unit"
    longest_substep: ClassVar[float]
    coefficients: ClassVar[tuple[str, ...]]  # the parameters that `velocity` receives, in order

    step = param.Number(0.1, bounds=(0.01, 2), step=0.01, precedence=1, doc="Time between snapshots.")

    @staticmethod
    def velocity(state: np.ndarray, coefficients: np.ndarray, out: np.ndarray) -> None:
        """Write d(state)/dt to `out`. Compiled by numba, so use plain indexing and arithmetic."""
        raise NotImplementedError

    @property
    def dt(self) -> float:
        return float(self.step)

    def orbits(self, starts: np.ndarray, steps: int) -> np.ndarray:
        from koopscope.systems.stepping import follow, in_lanes  # numba is slow to import

        coefficients = np.array([getattr(self, name) for name in self.coefficients], float)
        size, substeps = len(self.variables), math.ceil(self.dt / self.longest_substep)
        return follow(in_lanes(self.velocity, size).ctypes, coefficients, size, starts, steps, self.dt, substeps)

    def settled(self, starts: np.ndarray, duration: float) -> np.ndarray:
        """Where `starts` have got to once their transient is over."""
        return self.orbits(starts, math.ceil(duration / self.dt))[:, -1].copy()


class Settling(Flow):
    """A flow that comes to rest at the origin from some states, and runs away from the others.

    Its samples start well inside the basin, so that they stay finite. `koopscope.zubov` samples the whole `box`.
    """

    calm: ClassVar[tuple[float, ...]]  # half-widths of a box that is in the basin for all parameters
    steps_per_start = 5

    @property
    def preserves_measure(self) -> bool:
        return False

    def starts(self, count: int, rng: np.random.Generator) -> np.ndarray:
        return rng.uniform(-1, 1, (count, len(self.calm))) * self.calm


def _wrapped(angles: np.ndarray) -> np.ndarray:
    return (angles + np.pi) % (2 * np.pi) - np.pi


def uniform_where(
    inside: Callable[..., np.ndarray], half_widths: tuple[float, ...], count: int, rng: np.random.Generator
) -> np.ndarray:
    """Uniform points of the part of a centred box where `inside` holds."""
    points = np.empty((0, len(half_widths)))
    while len(points) < count:
        drawn = rng.uniform(-1, 1, (count, len(half_widths))) * half_widths
        points = np.concatenate([points, drawn[inside(*drawn.T)]])
    return points[:count]
