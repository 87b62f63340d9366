"""A model, known only by its orbits: its equilibria, exact steps, and where each state ends up."""

import math
from functools import cache, partial

import numpy as np

from koopscope.errors import DataError
from koopscope.progress import checkpoint, report
from koopscope.systems import Flow, System
from koopscope.zubov.frame import SIZES, Frame, hull, require_dimension, require_samples
from koopscope.zubov.rest import Linearisation, distinct
from koopscope.zubov.steps import BLOWN_UP, Steps

ARRIVED, STALLED, ESCAPED = 2e-3, 1e-5, 10.0  # scaled distances
HORIZON = 40  # time constants
LONGEST_EXCURSION = 8  # steps outside the box
MOST_SUBSTEPS = 200
NUDGE, NEWTON_STEPS = 1e-4, 40


def frame_of(system: System, box: object) -> Frame:
    require_dimension(len(system.variables))
    if box is None and (box := system.box) is None:
        box = hull(system.sample(2_000).states)
    return Frame.of(tuple(system.variables), box)


def rest_states(system: System, frame: Frame) -> list[np.ndarray]:
    """The equilibria that Newton's method finds in the box, from a few hundred starts."""
    brief, points, found = _stepping(system, 0), frame.draw(256, 0, 2), []
    for _ in range(NEWTON_STEPS):
        drift, matrices = _linear_parts(brief, frame, points)
        usable = np.isfinite(matrices).all(axis=(1, 2)) & np.isfinite(drift).all(axis=1)
        moves = (np.linalg.pinv(np.eye(frame.dimension) - matrices[usable]) @ drift[usable, :, None])[..., 0]
        size = np.abs(moves).max(axis=1)
        points = points[usable] + moves / np.maximum(size / 0.3, 1)[:, None]
        found.append(points[(size < 1e-6) & (np.abs(drift[usable]).max(axis=1) < 1e-6) & frame.holds(points)])
        if not len(points := points[size >= 1e-6]):
            break
    return [frame.unscale(point) for point in distinct(np.concatenate(found), 1e-3)]


class Simulation:
    """`step` defaults to the time constant of the slowest motion near the equilibrium."""

    noise = 0.0

    def __init__(
        self, system: System, frame: Frame, step: float | None = None, scattered: bool = False, seed: int = 0
    ) -> None:
        self.system, self.frame, self.scattered, self.seed = system, frame, scattered, seed
        self._at_step = cache(partial(_stepping, system))  # a typed flow tries out each new step
        self._brief, self.time_unit = self._at_step(0), system.time_unit
        drift, matrices = _linear_parts(self._brief, frame, np.zeros((1, frame.dimension)))
        if not (np.isfinite(drift).all() and np.isfinite(matrices).all()):
            raise DataError(f"The model gives no finite step from {frame.words(frame.equilibrium)}.")
        near = Linearisation(drift[0], matrices[0], slack=1e-3, doubt=1e-7)
        near.require_stable(frame)
        self.time_constant = self._brief.dt / near.decay
        self._substep = 0.2 * self._brief.dt / np.abs(near.exponents).max()
        fine, count = self._divided(step or self.time_constant)
        self.step = fine.dt * count

    def steps(self, count: int) -> Steps:
        """A state that ends its step outside the box is followed on, since Zubov's equation holds for any delay."""
        frame = self.frame
        require_samples(count, frame.dimension)
        if count > (most := SIZES[frame.dimension].most):
            raise DataError(f"In {frame.dimension} variables the limit is {most:,} samples, not {count:,}.")
        starts = (
            frame.draw(count, self.seed, 3) if self.scattered else frame.lattice(round(count ** (1 / frame.dimension)))
        )
        ends, effort = self._advance(starts, self.step)
        for _ in range(LONGEST_EXCURSION):
            away = ~frame.holds(ends) & (np.abs(ends).max(axis=1) < ESCAPED)
            ends[away], more = self._advance(ends[away], max(self.step, self.time_constant / 2))
            effort[away] += more
        return Steps(frame, starts, ends, effort, self.step, frame.spacing(len(starts)), self.step / self.time_constant)

    def total_effort(self, points: np.ndarray, measured: bool = True) -> np.ndarray:
        """∫uᵢ² dt on the way to the equilibrium; infinite for a state that escapes, stalls or is out of time."""
        total, arrived, rows = np.zeros(points.shape), np.zeros(len(points), bool), np.arange(len(points))
        for _ in range(HORIZON):
            report("Simulating", len(total) - len(rows), len(total))
            ends, effort = self._advance(points, self.time_constant, measured)
            if measured:
                total[rows] += effort
            distance = np.abs(ends).max(axis=1)
            arrived[rows[distance < ARRIVED]] = True
            going = (distance >= ARRIVED) & (distance < ESCAPED) & (np.abs(ends - points).max(axis=1) > STALLED)
            points, rows = np.asfortranarray(ends[going]), rows[going]
            if not len(rows):
                break
        total[~arrived] = np.inf
        return total

    def returns(self, points: np.ndarray) -> np.ndarray:
        return np.isfinite(self.total_effort(points, measured=False)[:, 0])

    def path(self, point: np.ndarray) -> tuple[np.ndarray, float]:
        """The scaled trajectory from a point, until it arrives or escapes, and the time between its states."""
        fine = self._at_step(self._substep / 3)
        count = min(math.ceil(HORIZON * self.time_constant / fine.dt), 4_000)
        path = _orbits(fine, self.frame, point[None], count)[0]
        distance = np.abs(path).max(axis=1)
        over = np.flatnonzero(~((distance >= ARRIVED) & (distance < ESCAPED)))
        path = path[: over[0] + 1] if len(over) else path
        return path[np.isfinite(path).all(axis=1)], fine.dt

    def motion(self, points: np.ndarray) -> np.ndarray:
        """The scaled displacement in the briefest step."""
        return _orbits(self._brief, self.frame, points, 1)[:, 1] - points

    def _divided(self, duration: float) -> tuple[System, int]:
        """The system at a step that resolves its motion, and how many such steps make up `duration`."""
        if not isinstance(self.system, Flow):
            return self.system, int(np.clip(round(duration / self.system.dt), 1, MOST_SUBSTEPS))
        halves = min(math.ceil(duration / self._substep / 2), MOST_SUBSTEPS // 2, duration // (2 * self._brief.dt))
        count = 2 * max(int(halves), 1)
        return self._at_step(duration / count), count

    def _advance(self, points: np.ndarray, duration: float, measured: bool = True) -> tuple[np.ndarray, np.ndarray]:
        """The ends, and the effort on the way if `measured`: by Simpson's rule for a flow, and a sum for a map."""
        frame, (fine, count) = self.frame, self._divided(duration)
        rule = np.r_[1, np.resize([4, 2], count - 1), 1] / 3 if isinstance(fine, Flow) else np.r_[np.ones(count), 0]
        # Stored variable by variable, since NumPy is slow along rows of two to four numbers.
        ends, effort, chunk = np.empty(points.shape, order="F"), np.zeros(points.shape, order="F"), 2**18 // count
        for start in range(0, len(points), chunk):
            checkpoint()
            rows = slice(start, start + chunk)
            with np.errstate(all="ignore"):
                orbits = fine.orbits(frame.unscale(points[rows]), count)
                ends[rows] = frame.scale(orbits[:, -1])
                if measured:
                    offsets = orbits - frame.equilibrium
                    effort[rows] = np.einsum("t,ntv,ntv->nv", fine.dt * rule, offsets, offsets) / frame.half**2
        ends[~(np.abs(ends) < BLOWN_UP)] = np.nan
        return ends, effort


def _stepping(system: System, step: float) -> System:
    """A flow at the nearest step that it allows. A map has only its own."""
    if not isinstance(system, Flow):
        return system
    shortest, longest = system.declared()["step"].bounds
    return system.replace(step=float(np.clip(step, shortest, longest)))


def _orbits(system: System, frame: Frame, points: np.ndarray, count: int) -> np.ndarray:
    """Scaled orbits, which are NaN from wherever they blow up."""
    with np.errstate(all="ignore"):
        orbits = frame.scale(system.orbits(frame.unscale(points), count))
    orbits[~(np.abs(orbits) < BLOWN_UP)] = np.nan
    return orbits


def _linear_parts(system: System, frame: Frame, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The displacement of each point in one step, and the step's Jacobian there, by central differences."""
    size = frame.dimension
    nudged = points[:, None] + NUDGE * np.vstack([np.zeros(size), np.eye(size), -np.eye(size)])
    images = _orbits(system, frame, nudged.reshape(-1, size), 1)[:, 1].reshape(nudged.shape)
    return images[:, 0] - points, (images[:, 1 : size + 1] - images[:, size + 1 :]).swapaxes(1, 2) / (2 * NUDGE)
