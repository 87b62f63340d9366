"""Users' own files and tables, as Snapshots."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import xarray as xr

from koopscope.data import About, Snapshots
from koopscope.data.labelled import as_labelled
from koopscope.errors import DataError
from koopscope.reading.choices import Choices

SUFFIXES = (".csv", ".tsv", ".txt", ".dat")

__all__ = ["SUFFIXES", "Choices", "Reading", "inspect", "read"]


@dataclass(frozen=True, eq=False)
class Reading:
    data: Snapshots | None
    problem: str
    values: xr.DataArray | None
    account: tuple[tuple[str, str], ...]
    offered: dict[str, tuple[str, ...]]
    used: dict[str, Any]


def inspect(source: Any, variable: Any = None, **choices: Any) -> Reading:
    chosen = Choices(variable=variable, **choices)
    path = Path(source[0] if isinstance(source, list | tuple) else source)
    frame = pd.read_csv(path, comment="#", skipinitialspace=True, index_col=0).select_dtypes("number")
    names = [name.strip() for name in chosen.variable.split(",")] if chosen.variable else list(frame)
    values = as_labelled(frame[names])
    data = Snapshots.from_series(values, about=About(path.name))
    account = (("Format", "Delimited text."), ("Variables", ", ".join(names)))
    return Reading(
        data, "", values, account, {"variable": tuple(frame), "dt": ()}, {"variable": ", ".join(names), "dt": data.dt}
    )


def read(source: Any, variable: Any = None, **choices: Any) -> Snapshots:
    reading = inspect(source, variable, **choices)
    if reading.data is None:
        raise DataError(reading.problem)
    return reading.data
