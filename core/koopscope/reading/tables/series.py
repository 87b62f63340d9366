"""A table's columns as series: which of them are variables."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import xarray as xr

from koopscope.data.blocks import each_block
from koopscope.data.layout import WIDEST_TABLE
from koopscope.errors import DataError
from koopscope.reading.account import Account, listed, name_and_unit
from koopscope.reading.choices import NONE
from koopscope.reading.codes import given_codes, without_codes
from koopscope.reading.files import File
from koopscope.reading.stamps import as_snapshot
from koopscope.reading.tables import reshaping
from koopscope.reading.tables.cells import kind_of, numbers
from koopscope.reading.tables.outline import EXAMINED_COLUMNS
from koopscope.reading.tables.table import Table
from koopscope.reading.tables.timing import COUNTER_NAME, WRAPPING, Timing, timing
from koopscope.reading.tables.trials import trials

# Columns about the measurements are offered, but are not chosen unasked.
ANCILLARY = re.compile(r"(?i)#.*|missing|n_?days|(.*[ _])?(flags?|qc|quality|status|unc|uncertainty|s(t)?dev|stderr)")


def series_of(table: Table, account: Account) -> list[xr.DataArray]:
    if not (table.columns and len(table.lines)):
        raise DataError(f"{table.name} has no rows of data.")
    codes = given_codes(account) or []
    table = reshaping.one_row_per_time(table, account)
    kinds = {name: kind_of(column, codes) for name, column in table.columns.items()}
    is_snapshot = account.choices.orientation == "files"
    clock = Timing([]) if is_snapshot else timing(table, dict(list(kinds.items())[:EXAMINED_COLUMNS]), account)
    kinds = {name: kind for name, kind in kinds.items() if name not in clock.columns}
    trial, groups = (NONE, None) if is_snapshot else trials(table, kinds, clock.stamps, account)
    kinds.pop(trial, None)

    numeric = [name for name, kind in kinds.items() if kind == "number"]
    counters = [name for name in numeric[:EXAMINED_COLUMNS] if len(numeric) > 1 and _only_counts(table, name, clock)]
    names = [name for name in numeric if name not in counters] or numeric
    unused = [
        name for name, kind in kinds.items() if kind != "number" and (kind != "empty" or not name.startswith("column "))
    ]
    if unused := unused + [name for name in counters if name not in names]:
        account.say("Left out", f"Columns of text, indices or nothing: {listed(unused)}.")
    if not names:
        words = (str(table.columns[name].dropna().iloc[0])[:30] for name, kind in kinds.items() if kind == "text")
        word = next(words, None)
        cause = f"Cells such as {word!r} are text: keep units in the header, and check" if word else "Check"
        raise DataError(f"{table.name} has no column of numbers to analyse. {cause} its separator and time_column.")
    likely = [name for name in names if not (ANCILLARY.fullmatch(name) or WRAPPING.fullmatch(name))] or names
    if len(likely) <= WIDEST_TABLE:  # a column that is mostly empty would take the other columns' rows with it
        counts = {
            name: np.count_nonzero(pd.notna(table.columns[name][:: len(table.lines) // 5000 + 1])) for name in likely
        }
        likely = [name for name in likely if 2 * counts[name] > max(counts.values())] or likely
    chosen = account.variables(likely, names)

    values = _woven([numbers(table, name, codes) for name in chosen], account)
    coords: dict = {"variable": chosen} if table.is_named or len(chosen) <= WIDEST_TABLE else {}
    if clock.stamps is not None:
        coords["time"] = ("time", clock.stamps, {"units": clock.unit} if clock.unit else {})
    units = {table.units.get(name) or name_and_unit(name)[1] for name in chosen}
    attrs = {"units": units.pop()} if len(units) == 1 and "" not in units else {}
    series = xr.DataArray(values, coords, ("time", "variable"), chosen[0] if len(chosen) == 1 else "values", attrs)
    if is_snapshot:
        field = series.rename(time="row")
        field = field.T if table.is_named else field.drop_vars("variable", errors="ignore").rename(variable="column")
        return [as_snapshot(field, File(Path(table.name), 0), account)]
    _point_out_spike(values, chosen, table, account)
    return [series] if groups is None else [series[rows] for rows in groups]


def _woven(columns: list[np.ndarray], account: Account) -> np.ndarray:
    """The columns side by side, without their missing-value codes."""
    is_finite = True
    for index, column in enumerate(columns):
        columns[index] = without_codes(column, account)
        is_finite &= account.finite is columns[index]
    values = np.empty((len(columns[0]), len(columns)), np.result_type(*{column.dtype for column in columns}))

    def weave(rows: slice) -> None:
        np.stack([column[rows] for column in columns], axis=1, out=values[rows])

    if len(columns) <= WIDEST_TABLE:
        each_block(weave, values)
    else:
        weave(slice(None))
    account.finite = values if is_finite else None
    return values


def _only_counts(table: Table, name: str, clock: Timing) -> bool:
    """Whether a column numbers the rows, or tells the time again in other units."""
    column = table.columns[name]
    if column.dtype.kind not in "iuf" or len(column) < 4:
        return False
    if column.dtype.kind != "f" and COUNTER_NAME.fullmatch(name):
        return True
    rows = np.append(np.arange(0, len(column) - 1, len(column) // 200 + 1), len(column) - 1)
    values = column[rows].astype(float)
    if not np.isfinite(values).all():
        return False
    if np.all(values - values[0] == rows) and (values[0] in (0, 1) or COUNTER_NAME.fullmatch(name)):
        return True
    if clock.stamps is None or not re.search(r"(?i)time|date|year|decimal|day|elapsed|^column \d", name):
        return False
    elapsed = (clock.stamps[rows] - clock.stamps[rows[0]]).astype(float)
    with np.errstate(all="ignore"):
        return bool(
            np.abs((values - values[0]) / (values[-1] - values[0]) - elapsed / elapsed[-1]).max()
            < 0.1 / len(column) + 1e-5
        )


def _point_out_spike(values: np.ndarray, names: list[str], table: Table, account: Account) -> None:
    """A solver's first step can be so far off that it outweighs the whole record."""
    if len(values) < 100 or len(names) > WIDEST_TABLE:
        return
    rest = values[5 :: len(values) // 1000 + 1].real
    low, high = np.fmin.reduce(rest), np.fmax.reduce(rest)
    is_far = (np.abs(values[:5].real - (low + high) / 2) > 100 * (high - low)) & (high > low)
    for row, column in np.argwhere(is_far)[:1]:
        account.say(
            "Variables",
            f"{names[column]} is {values[row, column]:.5g} on line {table.lines[row]}, far from its other "
            "values. If that is a start-up spike, begin the time range after it.",
        )
