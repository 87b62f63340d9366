"""The one path from a user's files or objects to Snapshots."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from koopscope import progress
from koopscope.data import Snapshots
from koopscope.data.clock import times_of
from koopscope.data.geometry import is_lazy
from koopscope.data.labelled import as_labelled
from koopscope.errors import DataError
from koopscope.reading import files, joining, sea_ice, streamed
from koopscope.reading.account import Account, listed
from koopscope.reading.arrays import series_of_arrays
from koopscope.reading.choices import NONE, Choices
from koopscope.reading.datasets import series_of_dataset
from koopscope.reading.formats import SUFFIXES, read_file
from koopscope.reading.grids import mapped
from koopscope.reading.preparing import snapshots_of
from koopscope.reading.regular import ordered
from koopscope.reading.stamps import cut, is_dated, shown
from koopscope.reading.tables.series import series_of
from koopscope.reading.tables.table import Table

OUT_OF_MEMORY = "There is not enough memory to read this. Choose fewer variables or files, or a shorter time range."


@dataclass(frozen=True, eq=False)
class Reading:
    """What was understood from a source, and how to correct it."""

    data: Snapshots | None  # None where it cannot be analysed as it stands
    problem: str  # why not
    # Time first, before gaps are mended or anything is removed; trials end to end. Of lazy data, only its beginning.
    values: xr.DataArray | None
    account: tuple[tuple[str, str], ...]  # (topic, sentence)
    offered: dict[str, tuple[str, ...]]  # the choices that apply, with their alternatives; none means free entry
    used: dict[str, Any]  # what was guessed or given for each


def read(source: Any, variable: Any = None, **choices: Any) -> Snapshots:
    """A file, a folder, a pattern, a list of files, or a pandas or xarray object, as Snapshots.

    `variable` is one name or several. `Choices` lists the other keywords, each of which corrects a guess.
    """
    reading = _understood(source, Choices(variable=variable, **choices), with_preview=False)
    if reading.data is None:
        raise DataError(reading.problem)
    return reading.data


def inspect(source: Any, variable: Any = None, **choices: Any) -> Reading:
    """Like `read`, with an account of what was understood. Raises only where no choice could help."""
    return _understood(source, Choices(variable=variable, **choices), with_preview=True)


def _understood(source: Any, choices: Choices, with_preview: bool) -> Reading:
    account = Account(choices)
    data, values, problem = None, None, ""
    try:
        name, trials = _opened(source, account)
        _describe(trials, account)
        values = _preview(trials, account) if with_preview else None
        data = snapshots_of(trials, name, account)
    except (DataError, MemoryError) as error:
        problem = str(error) if isinstance(error, DataError) else OUT_OF_MEMORY
        if not account.offered:
            raise DataError(problem) from error
    return Reading(data, problem, values, account.sentences(), account.offered, account.used)


def _opened(source: Any, account: Account) -> tuple[str, list[xr.DataArray]]:
    """The source's name and its trials, each sorted by time and cut to the range."""
    sources = list(source) if isinstance(source, list | tuple) else [source]
    if not sources:
        raise DataError("No file was given. Choose at least one.")
    if all(isinstance(item, str | os.PathLike) for item in sources):
        sources = files.find(sources, SUFFIXES, account)
    name = files.title(sources) if isinstance(sources[0], files.File) else "Your data"
    sizes: list[int] = []
    pieces = joining.alike(_pieces(sources, sizes, account))
    if (first := next(pieces, None)) is None:
        raise _nothing_in(name, account)
    pieces, period = chain([first], pieces), NONE
    if is_dated(first):
        is_long_ice = sea_ice.is_concentration(first) and len(sources) * len(first) > sea_ice.MOST_DAILY_MAPS
        period = account.decide("average", "monthly" if is_long_ice else NONE)
    if period != NONE and sizes == [1] and account.choices.trial_column != joining.BY_FILE:
        trials = [joining.averaged(pieces, period, account)]
    else:
        trials = joining.gathered(pieces)
        if len(sources) > 1 and max(sizes) == 1 and not joining.are_trials(trials, account):
            trials = [joining.end_to_end(trials)]
        trials = trials if period == NONE else [joining.averaged([trial], period, account) for trial in trials]
    if len(sources) > 1:
        account.say("Format", f"{len(sources):,} {'files' if name != 'Your data' else 'objects'} were read together.")
    if "time" not in first.coords:
        step = account.choices.dt or 1.0
        trials = [cut(trial, xr.Variable("time", step * np.arange(len(trial))), account) for trial in trials]
    trials = [trial for trial in (ordered(trial, account) for trial in trials) if len(trial)]
    if not trials:
        raise _nothing_in(name, account)
    return name, [mapped(trial, account) for trial in trials]


def _pieces(sources: list[Any], sizes: list[int], account: Account) -> Iterator[tuple[str, xr.DataArray]]:
    """Each source's trials, one source at a time. `sizes` gains the number of trials in each."""
    has_grid = False
    for index, source in enumerate(sources):
        progress.report("Reading", index, len(sources))
        is_file = isinstance(source, files.File)
        found = read_file(source._replace(is_first=not has_grid), account) if is_file else _in_memory(source, account)
        if found:
            sizes.append(len(found))
        for piece in found:
            if is_file and is_dated(piece) and len(piece) == 1:
                _compare_with_name(piece["time"].values[0], source, account)
            piece = piece if (times := times_of(piece)) is None else cut(piece, times, account)
            if len(piece):
                has_grid = True
                yield source.name if is_file else f"item {index + 1}", streamed.without_guessed_codes(piece, account)


def _in_memory(source: Any, account: Account) -> list[xr.DataArray]:
    if isinstance(source, pd.Series | pd.DataFrame):
        account.say("Format", "A pandas table.")
        return series_of(Table.of(source, "The table"), account)
    if hasattr(source, "dask"):
        source = as_labelled(source)
    if isinstance(source, xr.DataArray):
        source = source.to_dataset(name=str(source.name or "value"))
    if isinstance(source, xr.Dataset):
        account.say("Format", "An xarray object.")
        return series_of_dataset(source, None, account)
    if isinstance(source, np.ndarray):
        account.say("Format", "A NumPy array.")
        return series_of_arrays({"values": xr.DataArray(source).values.copy()}, None, account)
    raise DataError(f"A {type(source).__name__} cannot be read. Give paths, or pandas, xarray or NumPy objects.")


def _compare_with_name(stamp: Any, file: files.File, account: Account) -> None:
    if file.date is not None and shown(stamp)[:7] != str(file.date)[:7]:
        account.say("Time axis", f"{file.name} holds {shown(stamp)}, despite its name. The time inside is used.")


def _nothing_in(name: str, account: Account) -> DataError:
    start, end = account.choices.start, account.choices.end
    within = f" from {start or 'its start'} to {end or 'its end'}. Widen the time range" if start or end else ""
    return DataError(f"{name} has no data{within}.")


def _describe(trials: list[xr.DataArray], account: Account) -> None:
    first, count, labels = trials[0], sum(map(len, trials)), trials[0].coords.variables
    names = labels["variable"].values.tolist() if "variable" in labels else [first.name]
    cells = " × ".join(
        f"{length:,}"
        for dim, length in first.sizes.items()
        if dim != "time" and dim not in labels.keys() & {"variable"}
    )
    units = f", in {first.attrs['units']}" if "units" in first.attrs else ""
    account.say("Variables", f"{listed(names)}{units}{f', with {cells} values at each time' if cells else ''}.")
    span = ", with no time stamps"
    if "time" in first.coords:
        ends = sorted(stamp for trial in trials for stamp in trial.coords.variables["time"].values[[0, -1]])
        span = f", from {shown(ends[0])} to {shown(ends[-1])}" if count > 1 else f", at {shown(ends[0])}"
        span += f" in the {first['time'].dt.calendar} calendar" if labels["time"].dtype == object else ""
    account.say("Time axis", f"{count:,} time{'s' * (count > 1)}{span}.")
    if len(trials) > 1:
        account.say("Trials", f"{len(trials):,} trials. No pair of snapshots crosses from one to the next.")


def _preview(trials: list[xr.DataArray], account: Account) -> xr.DataArray:
    """All trials as one array; or the beginning of a lazy one."""
    if is_lazy(trials[0]):
        return streamed.preview(trials[0], account)
    if len(trials) == 1:
        return trials[0]
    numbered = [
        trial.assign_coords(trial=("time", np.full(len(trial), index))) for index, trial in enumerate(trials, 1)
    ]
    return joining.end_to_end(numbered)
