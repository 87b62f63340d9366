"""From labelled series, however they were opened, to Snapshots."""

from dataclasses import replace

import numpy as np
import xarray as xr

from koopscope.data import About, Snapshots
from koopscope.data.clock import times_of
from koopscope.data.gaps import LONGEST_FILLED
from koopscope.data.hindsight import Trace
from koopscope.data.labelled import in_memory
from koopscope.data.units import converted, plain_unit
from koopscope.errors import DataError
from koopscope.reading import sea_ice
from koopscope.reading.account import NOTED_TOPICS, Account
from koopscope.reading.limits import FEWEST_SNAPSHOTS
from koopscope.reading.regular import regular
from koopscope.reading.removal import removed


def snapshots_of(trials: list[xr.DataArray], name: str, account: Account) -> Snapshots:
    """Each trial has time first, and is sorted by it."""
    _require_enough(sum(map(len, trials)), f"{name} has")
    account.tally("Left out", "Trials of a single row", sum(len(trial) < 2 for trial in trials))
    trials = [trial for trial in trials if len(trial) > 1]
    _require_enough(sum(map(len, trials)), f"The trials of {name} that are longer than one row have")
    is_ice = sea_ice.is_concentration(trials[0])
    if is_ice:
        trials = [sea_ice.laid_out(in_memory(trial, "Laying out sea ice"), account) for trial in trials]
    longest_gap = account.decide("longest_gap", sea_ice.LONGEST_OUTAGE if is_ice else LONGEST_FILLED)
    times, step, unit = times_of(trials[0]), 1.0, ""
    hindsight: list[Trace] = []
    if times is not None:
        trials, step, unit, hindsight = regular(trials, longest_gap, account)
        _require_enough(sum(map(len, trials)), f"At a step of {step:g}, {name} has")
    keeps_stamps = times is not None and times.dtype.kind in "MOm" and account.choices.dt is None
    wanted = plain_unit(account.ask("time_unit") or unit)
    dt = account.decide("dt", float(f"{converted(step, unit, wanted) if keeps_stamps else step:.12g}"))
    if account.decide("remove", "nothing") != "nothing":
        first = 0
        for index, trial in enumerate(trials):
            trials[index], trace = removed(in_memory(trial, "Removing a mean, trend or season"), dt, wanted, account)
            hindsight.append(trace.within(0, len(trial), to=first))
            first += len(trial)

    about = About(name, credit=trials[0].attrs.get("credit", ""))
    is_finite = account.finite is not None and all(_is_part(trial.data, account.finite) for trial in trials)
    data = Snapshots.from_series(
        trials,
        None if keeps_stamps else dt,
        time_unit=wanted,
        about=about,
        longest_gap=longest_gap,
        copy=False,
        check_finite=not is_finite,
        hindsight=hindsight,
    )
    data = replace(data, dt=float(dt))
    account.used["time_unit"] = data.time_unit
    _describe(data, account)
    _require_enough(len(data.states), f"Without its gaps, {name} has")
    return replace(data, about=replace(about, notes=tuple(words for _, words in account.sentences(NOTED_TOPICS))))


def _is_part(values: object, whole: np.ndarray) -> bool:
    """Every step that could leave a value missing makes a new array."""
    return isinstance(values, np.ndarray) and np.may_share_memory(values, whole)


def _require_enough(count: int, subject: str) -> None:
    if count < FEWEST_SNAPSHOTS:
        raise DataError(
            f"{subject} {count} time step{'s' * (count != 1)}, which is too few to analyse: at least "
            f"{FEWEST_SNAPSHOTS} are needed. Open a longer record, or more of its files together."
        )


def _describe(data: Snapshots, account: Account) -> None:
    if data.is_lazy:
        account.say("Format", "The values are not loaded: they are read in pieces, as they are needed.")
    account.say("Step", f"{data.dt:g} {data.time_unit}." if data.time_unit != "step" else "Time is counted in steps.")
    account.tally("Masks", "Cells or columns set aside, and left blank in results", np.sum(~data.layout.grid.values))
    for note in data.about.notes:
        account.say("Changes" if "spread" in note else "Gaps", note)
    if not any(topic == "Gaps" for topic, _ in account.sentences()):
        account.say("Step", "There are no gaps.")
