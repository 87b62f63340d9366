"""Columns of dates and clock times, in the spellings that people use. An ambiguous spelling is not guessed."""

import re
import warnings
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow
from pandas.tseries.api import guess_datetime_format

from koopscope.errors import DataError
from koopscope.reading.account import Account
from koopscope.reading.tables.cells import CLOCK, is_blank
from koopscope.reading.tables.table import Table

EITHER_ORDER = re.compile(r"\d\d?([-/.])\d\d?[-/.](\d{4}|\d\d)(?!\d)")
LOCAL_MIDNIGHT = r"[T ]00:00(?::00)?[-+][\d:]+$"
MOST_SPELLINGS = 4  # in one column: midnight is often written without its time
SPREADSHEET_ORIGIN = np.datetime64("1899-12-30", "ms")


def dates(table: Table, name: str, account: Account) -> np.ndarray:
    """Dates, or durations for clock times. Times with a zone become UTC, unless they only name local days."""
    column = table.columns[name]
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.dt.to_timestamp().to_numpy()
    if getattr(column.dtype, "tz", None):
        local = column.dt.tz_localize(None)
        return (local if local.equals(local.dt.normalize()) else column.dt.tz_convert(None)).to_numpy()
    if column.dtype.kind in "Mm":
        return column.to_numpy()
    with suppress(ValueError, TypeError, NotImplementedError):  # plain ISO dates, several times faster than pandas
        return pyarrow.array(column).cast(pyarrow.timestamp("us")).to_numpy(zero_copy_only=False)
    text = column.dropna().astype(str)
    if re.search(LOCAL_MIDNIGHT, text.iloc[0]) and text.str.contains(LOCAL_MIDNIGHT).all():
        text = text.str.replace(LOCAL_MIDNIGHT, "", regex=True)
    example = next(cell.strip() for cell in text if re.search(r"\d", cell))
    if re.fullmatch(CLOCK, example):
        stamps = _parsed("2000-01-01 " + text.str.strip().str.replace(",", "."), "") - pd.Timestamp("2000-01-01")
    elif EITHER_ORDER.match(example):
        stamps = _in_likely_order(text, example, table.name, account)
    else:
        stamps = _parsed(text, "")
    for row, cell in text[stamps.isna()].items():
        if not is_blank(cell):
            raise table.complaint(name, row, "is not a date like the others. Correct it, or choose the date_order.")
    return stamps.reindex(column.index).to_numpy()


def _in_likely_order(text: pd.Series, example: str, name: str, account: Account) -> pd.Series:
    if order := account.ask("date_order"):
        return _parsed(text, order)
    # The order that fails on a sample need not be tried on the whole.
    sample = text.iloc[:: len(text) // 500 + 1]
    failures = {order: _parsed(sample, order).isna().sum() for order in ("day-first", "month-first")}
    readings = {order: _parsed(text, order) for order in failures if failures[order] == min(failures.values())}
    fewest = min(stamps.isna().sum() for stamps in readings.values())
    possible = [order for order, stamps in readings.items() if stamps.isna().sum() == fewest]
    if len(possible) > 1 and "." not in example[:3] and not readings["day-first"].equals(readings["month-first"]):
        possible = [order for order in possible if _is_regular(readings[order])]
        if len(possible) != 1:
            raise DataError(f"In {name}, dates such as {example} could be day-first or month-first. Set date_order.")
    account.say("Time axis", f"Dates are read {account.decide('date_order', possible[0])}.")
    return readings[possible[0]]


def _is_regular(stamps: pd.Series) -> bool:
    gaps = np.diff(np.unique(stamps.dropna()))
    return len(gaps) > 1 and gaps.max() / gaps.min() < 1.2


def _parsed(text: pd.Series, order: str) -> pd.Series:
    """NaT where no spelling fits."""
    stamps, rest = None, text
    for _ in range(MOST_SPELLINGS):
        spelling = next(filter(None, (_spelling(cell.strip(), order) for cell in rest.iloc[:20])), None)
        if spelling is None:
            break
        found = pd.to_datetime(rest, format=spelling, errors="coerce", utc=True).dt.tz_convert(None)
        if "%y" in spelling:  # a record does not lie in the future
            found = found.mask(found.dt.year > pd.Timestamp.now().year + 1, found - pd.DateOffset(years=100))
        stamps = found if stamps is None else stamps.combine_first(found)
        rest = rest[found.isna()].str.strip()
    return pd.Series(pd.NaT, text.index, "M8[s]") if stamps is None else stamps


def _spelling(cell: str, order: str) -> str | None:
    if re.fullmatch(r"\d{4}-\d\d(-\d\d([T ]\d\d[\d:.]*(Z|[-+][\d:]+)?)?)?", cell):
        return "ISO8601"
    if found := re.fullmatch(r"\d\d?([-/])\d{4}", cell):
        return f"%m{found[1]}%Y"
    if re.fullmatch(r"\d{4}M\d\d", cell):
        return "%YM%m"
    if found := re.fullmatch(r"(\d\d?([- ]))?[A-Za-z]{3}([- ])\d\d", cell):
        return (f"%d{found[2]}" if found[1] else "") + f"%b{found[3]}%y"
    if (found := EITHER_ORDER.match(cell)) is None:
        return _guessed(cell) or ("mixed" if re.search(r"\d{4}", cell) and re.search("[A-Za-z]", cell) else None)
    fields = [*(("%d", "%m") if order == "day-first" else ("%m", "%d")), "%Y" if len(found[2]) == 4 else "%y"]
    clock = _guessed("2000-01-13" + cell[found.end() :])
    return found[1].join(fields) + clock.removeprefix("%Y-%m-%d") if clock and order else None


def _guessed(cell: str) -> str | None:
    # pandas finds the hour of an afternoon only in its own 24-hour form, so a morning stands in for it.
    cell = re.sub(r"(?i)\d\d?(:[\d:.]+ ?)[ap]m", r"11\1AM", cell)
    with warnings.catch_warnings(action="ignore"):
        return guess_datetime_format(cell)


def from_numbers(values: np.ndarray, name: str, account: Account) -> np.ndarray | None:
    """Dates that are written as 20240131, as spreadsheet days or as Unix time; None for plain numbers."""
    low, high = np.fmin.reduce(values), np.fmax.reduce(values)
    is_date = re.search(r"(?i)dat(e|um)|fecha|month", name)
    for digits, spelling in ((6, "%Y%m"), (8, "%Y%m%d"), (10, "%Y%m%d%H"), (12, "%Y%m%d%H%M"), (14, "%Y%m%d%H%M%S")):
        if 1800 <= low / 10 ** (digits - 4) <= high / 10 ** (digits - 4) < 2200 and np.all(
            np.nan_to_num(values) % 1 == 0
        ):
            stamps = pd.to_datetime(pd.Series(values).astype("Int64").astype(str), format=spelling, errors="coerce")
            if stamps.count() == np.isfinite(values).sum() and (is_date or len(values) > 31):
                return stamps.to_numpy()
    # A step such as 1/24 gives a spreadsheet's days away, since no other clock would use it.
    step = np.ptp(np.nan_to_num(values[:2], posinf=0, neginf=0))
    in_days = abs(1440 * step - np.rint(1440 * step)) < 1e-3 < abs(1e4 * step - np.rint(1e4 * step))
    if (is_date or in_days) and 10_000 < low <= high < 80_000:
        account.say("Time axis", f"The numbers in {name} are taken for a spreadsheet's dates.")
        return SPREADSHEET_ORIGIN + pd.to_timedelta(np.round(values * 86_400, 2), "s").to_numpy().astype("m8[ms]")
    for per_second in (1, 1e3, 1e6, 1e9):
        if re.search(r"(?i)time|date|epoch|unix", name) and 6e8 < low / per_second <= high / per_second < 4e9:
            account.say("Time axis", f"The numbers in {name} are taken for Unix time.")
            return np.rint(values * (1e6 / per_second)).astype("M8[us]")
    return None
