"""A table whose columns have names, but whose cells may still be text."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from koopscope.errors import DataError
from koopscope.reading.limits import MOST_COLUMNS

Column = Any  # numbers as an array; anything else as a Series that is indexed by position


class Table(NamedTuple):
    columns: dict[str, Column]
    lines: range | np.ndarray  # of the rows, in the file
    name: str  # of its file
    units: dict[str, str]
    is_named: bool = True  # whether the columns' names are the user's
    decimal: str = "."
    title: str = "value"  # for a table that is a single series

    @classmethod
    def of(cls, source: pd.DataFrame | pd.Series, name: str) -> "Table":
        """An index that says more than the row's position becomes a column."""
        is_series = isinstance(source, pd.Series)
        frame = source.to_frame("value" if source.name is None else source.name) if is_series else source
        require_narrow(frame.shape[1], name)
        is_named, index = not isinstance(frame.columns, pd.RangeIndex), frame.index
        labels = [" ".join(map(str, label)) if isinstance(label, tuple) else str(label) for label in frame.columns]
        names = unique_names(labels if is_named else [""] * len(labels))
        columns = {name: column_of(column) for name, (_, column) in zip(names, frame.items(), strict=True)}
        if index.name or not index.equals(pd.RangeIndex(len(index))):
            plain = "index" if index.dtype.kind in "iu" else "time" if index.dtype.kind in "fMm" else "label"
            levels = unique_names([*names, *(str(level or plain) for level in index.names)])[len(names) :]
            columns = {level: column_of(index.get_level_values(at)) for at, level in enumerate(levels)} | columns
        return cls(columns, range(1, len(frame) + 1), name, {}, is_named)

    def complaint(self, column: str, row: Any, trouble: str) -> DataError:
        cell = str(self.columns[column][row])[:40]
        return DataError(f"{self.name}, line {self.lines[row]}: {cell!r} in {column} {trouble}")


def column_of(values: pd.Series | pd.Index) -> Column:
    """It may share the caller's memory, so numbers are read-only."""
    if values.dtype.kind not in "iufc":
        return pd.Series(values.array)
    is_plain = isinstance(values.dtype, np.dtype) or not values.hasnans
    numbers = (values.to_numpy() if is_plain else values.to_numpy(float, na_value=np.nan)).view()
    numbers.flags.writeable = False
    return numbers


def unique_names(labels: Iterable[str]) -> list[str]:
    names: dict[str, None] = {}
    seen: Counter[str] = Counter()
    for position, label in enumerate(labels, 1):
        name = label = " ".join(label.split()) or f"column {position}"
        while name in names:
            seen[label] += 1
            name = f"{label} {seen[label] + 1}"
        names[name] = None
    return list(names)


def require_narrow(columns: int, name: str) -> None:
    if columns > MOST_COLUMNS:
        raise DataError(
            f"{name} has {columns:,} columns, and up to {MOST_COLUMNS:,} are read. Save it as .npy or NetCDF."
        )
