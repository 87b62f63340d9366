"""A result as plain tables."""

from typing import Any

import xarray as xr

from koopscope.storage import parts
from koopscope.storage.files import Place, writing

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def tables(result: xr.Dataset) -> list[xr.Dataset]:
    """The result's variables, grouped by their dimensions. Single numbers come last."""
    groups: dict[frozenset[Any], list[Any]] = {}
    for name, variable in result.data_vars.items():
        groups.setdefault(frozenset(variable.dims), []).append(name)
    return [result[names] for _, names in sorted(groups.items(), key=lambda group: not group[0])]


def write_csv(table: xr.Dataset, path: Place, *, overwrite: bool = False) -> None:
    """One row for each entry that holds a value. Text that a spreadsheet would run gets a leading apostrophe."""
    table = parts.split(table)
    frame = (table if table.dims else table.expand_dims("row")).to_dataframe()
    frame = frame.dropna(how="all", subset=list(table.data_vars)).reset_index(drop=not table.dims)
    for name in frame.select_dtypes(exclude=["number", "bool", "datetime"]):
        frame[name] = frame[name].map(_inert)
    with writing(path, overwrite) as draft:
        frame.rename(columns=_inert).to_csv(draft, index=False)


def _inert(value: Any) -> Any:
    is_formula = isinstance(value, str) and value.lstrip(" ").startswith(FORMULA_STARTS)
    return f"'{value}" if is_formula else value
