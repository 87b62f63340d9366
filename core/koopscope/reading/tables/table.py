"""A table whose columns have names, but whose cells may still be text."""

from collections import Counter
from collections.abc import Iterable
from typing import Any, NamedTuple

import pandas as pd

from koopscope.errors import DataError
from koopscope.reading.limits import MOST_COLUMNS


class Table(NamedTuple):
    frame: pd.DataFrame  # indexed by line number
    name: str  # of its file
    units: dict[str, str]
    is_named: bool = True  # whether the columns' names are the user's
    decimal: str = "."
    title: str = "value"  # for a table that is a single series

    @classmethod
    def of(cls, source: pd.DataFrame | pd.Series, name: str) -> "Table":
        """An index that says more than the row's position becomes a column."""
        frame = (
            source.to_frame("value" if source.name is None else source.name)
            if isinstance(source, pd.Series)
            else source
        )
        require_narrow(frame.shape[1], name)
        is_named, index = not isinstance(frame.columns, pd.RangeIndex), frame.index
        labels = [" ".join(map(str, label)) if isinstance(label, tuple) else str(label) for label in frame.columns]
        frame = frame.set_axis(unique_names(labels if is_named else [""] * len(labels)), axis=1)
        if index.name or not index.equals(pd.RangeIndex(len(index))):
            plain = "index" if index.dtype.kind in "iu" else "time" if index.dtype.kind in "fMm" else "label"
            levels = [str(level or plain) for level in index.names]
            names = unique_names([*frame.columns, *levels])[len(labels) :]
            frame = frame.rename_axis(names).reset_index()
        return cls(frame.set_axis(pd.RangeIndex(1, len(frame) + 1)), name, {}, is_named)

    def complaint(self, column: str, line: Any, trouble: str) -> DataError:
        return DataError(f"{self.name}, line {line}: {str(self.frame.at[line, column])[:40]!r} in {column} {trouble}")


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
