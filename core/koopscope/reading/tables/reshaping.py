"""Tables in which time also runs across: a year to a row and a month to a column, or a snapshot to a column."""

import numpy as np
import pandas as pd

from koopscope.reading.account import Account
from koopscope.reading.codes import given_codes
from koopscope.reading.orientation import likely_orientation
from koopscope.reading.tables.cells import MONTHS, is_date, is_number, kind_of, numbers
from koopscope.reading.tables.table import Table, require_narrow, unique_names
from koopscope.reading.tables.timing import is_year

WIDE = 10  # columns, short of which a table is never turned unasked


def one_row_per_time(table: Table, account: Account) -> Table:
    if months := _month_columns(table):
        if account.decide("orientation", "columns") == "columns":
            return _by_month(table, *months, account)
        return table
    return _turned(table, account) if account.decide("orientation", _orientation(table)) == "columns" else table


def _month_columns(table: Table) -> tuple[str, list[str]] | None:
    """The column of years, and those of the twelve months."""
    names = list(table.columns)
    if not 13 <= len(names) <= 24:
        return None
    starts = {name[:3].lower(): name for name in reversed(names)}
    year = next((name for name in names if kind_of(table.columns[name]) == "number" and is_year(table, name)), None)
    if year is None or pd.Series(table.columns[year]).dropna().duplicated().any():
        return None
    if set(MONTHS) <= set(starts):
        return year, [starts[month] for month in MONTHS]
    is_numbered = [name.lstrip("0") for name in names[1:13]] == [str(month) for month in range(1, 13)]
    return (
        (year, names[1:13]) if year == names[0] and (is_numbered or (not table.is_named and len(names) <= 14)) else None
    )


def _by_month(table: Table, year: str, months: list[str], account: Account) -> Table:
    account.say("Time axis", "Each row is a year and each column a month. They were laid end to end.")
    if others := [
        name for name, column in table.columns.items() if name not in (year, *months) and pd.notna(column).any()
    ]:
        account.say("Left out", f"Columns beside the months: {', '.join(others)}.")
    values = np.stack([numbers(table, name, given_codes(account) or ()) for name in months], axis=1)
    years = np.repeat(numbers(table, year), 12)
    title = table.title if table.title not in ("year", "month") else "value"
    columns = {"year": years, "month": np.tile(np.arange(1, 13), len(values)), title: values.ravel()}
    return table._replace(columns=columns, lines=np.repeat(table.lines, 12), units={}, is_named=True)


def _orientation(table: Table) -> str:
    names = list(table.columns)
    if len(names) < WIDE:
        return "rows"
    first = table.columns[names[0]]
    is_labelled = kind_of(first) == "text"
    if all(map(is_date, names[-WIDE + 1 :])) or (is_labelled and all(map(is_number, names[-WIDE + 1 :]))):
        return "columns"
    if table.is_named or not all(column.dtype.kind in "iuf" for column in table.columns.values()):
        return "rows"
    gaps = np.diff(first.astype(float))
    is_timed = len(gaps) > 1 and gaps.min() > 0.5 * np.median(gaps) > 0
    return "rows" if is_timed else likely_orientation(np.array(list(table.columns.values()), float).T, time_last=False)


def _turned(table: Table, account: Account) -> Table:
    """A column of text names the variables, and a header of dates or numbers gives the times."""
    require_narrow(len(table.lines), f"Turned, {table.name}")
    account.say("Time axis", "Each column is taken to be one time.")
    kinds = {name: kind_of(column) for name, column in table.columns.items()}
    timed = [name for name in kinds if is_date(name) or is_number(name)]
    is_timed = 2 * len(timed) > len(kinds)
    columns = timed if is_timed else [name for name, kind in kinds.items() if kind == "number"]
    label = next((name for name, kind in kinds.items() if kind == "text"), None)
    names = table.columns[label].astype(object).fillna("").astype(str).tolist() if label else [""] * len(table.lines)
    values = np.array([numbers(table, name, given_codes(account) or ()) for name in columns]).reshape(-1, len(names))
    *names, time = unique_names([*names, "time"])
    turned = ({time: pd.Series(columns)} if is_timed else {}) | dict(zip(names, values.T, strict=True))
    return table._replace(columns=turned, lines=range(1, len(values) + 1), units={}, is_named=label is not None)
