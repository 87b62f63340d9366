"""The entrance: from a model, Snapshots or bare pairs to a Basin."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from koopscope.data import Snapshots
from koopscope.errors import DataError, require_number
from koopscope.systems import System
from koopscope.zubov import pairs, recording, simulation
from koopscope.zubov.basin import Basin
from koopscope.zubov.estimate import Tuning
from koopscope.zubov.frame import SIZES, Frame, numbers
from koopscope.zubov.gram import SMALL_RIDGE
from koopscope.zubov.recording import Recording
from koopscope.zubov.rest import NotAttracting
from koopscope.zubov.simulation import Simulation

DEFAULT_SAMPLES = {2: 2_500, 3: 8_000, 4: 10_000}
RIDGE_PER_VARIANCE = 30  # of the noise in scaled coordinates


def fit(
    x: Any,
    y: Any = None,
    dt: float | None = None,
    *,
    equilibrium: Any = None,
    box: Any = None,
    cost: Any = None,
    cost_factor: float = 1.0,
    width: float | None = None,
    ridge: float | None = None,
    samples: int | None = None,
    scattered: bool = False,
    seed: int = 0,
) -> Basin:
    """The basin of a stable equilibrium, from states `x` and their images `y` after `dt`, or Snapshots, or a system.

    The equilibrium defaults to the origin for bare pairs, and otherwise to the first of `equilibria`. A system is
    sampled at `samples` states of its box, on a lattice unless `scattered`, for a step `dt`. `cost` is c in the
    running cost c·|state − equilibrium|², or one c for each variable; `cost_factor` multiplies it, given or chosen.
    `width` is the kernel's reach, in sample spacings.
    """
    for name, value in {"dt": dt, "cost_factor": cost_factor, "ridge": ridge}.items():
        is_left_out = value is None and name != "cost_factor"
        if not is_left_out and not (isinstance(value, int | float | np.number) and 0 < value < np.inf):
            raise DataError(f"{name} must be a positive number, not {value!r}.")
    if width is not None:
        require_number("The width, in sample spacings,", width, 2, 50)
    require_number("samples", 0 if samples is None else samples, 0, whole=True)
    require_number("seed", seed, 0, whole=True)
    if y is not None and isinstance(x, System | Snapshots):
        raise DataError("Only bare states need their images y. Give a system's step by name, as dt=….")
    if equilibrium is None and isinstance(x, System | Snapshots):
        equilibrium = equilibria(x, box=box)[0]

    source: Simulation | Recording
    if isinstance(x, System):
        frame = simulation.frame_of(x, box).about(equilibrium)
        if not frame.holds(np.zeros(frame.dimension)):
            raise DataError(f"{frame.words(frame.equilibrium)} is outside the box. Pass a `box` that holds it.")
        source = Simulation(x, frame, dt, scattered, seed)
        steps = source.steps(DEFAULT_SAMPLES[frame.dimension] if samples is None else samples)
    else:
        given = _pairs(x, y, dt, box)
        frame = given.frame.about(np.zeros(given.frame.dimension) if equilibrium is None else equilibrium)
        source = Recording(given, frame, seed, samples)
        steps = source.samples
    if not steps.kept.any():
        raise DataError("Every sample leaves the box in one step. Use more samples, or a box nearer the basin's size.")
    width, ridge = width or SIZES[frame.dimension].width, ridge or SMALL_RIDGE + RIDGE_PER_VARIANCE * source.noise**2
    return Basin(source, steps, Tuning(width, ridge, _scaled(cost, frame), cost_factor))


def equilibria(x: Any, y: Any = None, *, box: Any = None) -> np.ndarray:
    """The stable equilibria of a system, Snapshots or pairs, as rows, with the nearest to the origin first.

    If there is none, the error says what is wrong with the likeliest candidate.
    """
    check: Callable[[Frame], object]
    if isinstance(x, System):
        frame = simulation.frame_of(x, box)
        candidates, check = simulation.rest_states(x, frame), partial(Simulation, x)
    else:
        given = _pairs(x, y, None, box)
        frame, candidates, check = given.frame, recording.rest_states(given), partial(Recording, given)
    stable, objections = [], []
    for state in sorted(candidates, key=lambda state: (round(np.linalg.norm(state / frame.half), 2), *-state)):
        try:
            check(frame.about(state))
            stable.append(state)
        except NotAttracting as objection:
            objections.append(objection)
        except DataError:
            continue  # on a closer look it is no equilibrium
    if not stable:
        nowhere = "Nothing in the box comes to rest, so there is no basin to find."
        reason = max(objections, key=lambda objection: objection.decay, default=nowhere)
        raise DataError(f"No stable equilibrium was found. {reason}")
    return np.array(stable)


def _pairs(x: Any, y: Any, dt: float | None, box: Any) -> pairs.Pairs:
    return pairs.from_snapshots(x, box) if isinstance(x, Snapshots) else pairs.from_arrays(x, y, dt, box)


def _scaled(cost: Any, frame: Frame) -> np.ndarray | None:
    if cost is None:
        return None
    values = numbers(cost, "The cost")
    if values.shape not in ((), (frame.dimension,)) or not np.all((values > 0) & (values < np.inf)):
        raise DataError("The cost must be a positive number, or one for each variable.")
    return values * frame.half**2
