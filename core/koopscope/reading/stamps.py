"""Time stamps: decoding them, showing them, and choosing a range of them."""

import re

import numpy as np
import pandas as pd
import xarray as xr

from koopscope.data.units import plain_unit
from koopscope.errors import DataError
from koopscope.reading.account import Account
from koopscope.reading.files import File

BLOCK = 2**20  # stamps that are decoded at once, which takes several copies of them
EVERY_ROW = slice(None)
TIME_NAME = re.compile(
    r"(?i:t|tt|ts|tspan|tvec|t_\w+|(\w+[_ .])?(time|date)s?([_ .].*)?|time_?(stamp|step|vec)s?|datetime|epoch|elapsed"
    r"|decimal[_ ]?year|years?|yr|months?|days?|hours?|minutes?|seconds?|secs?|zeit|datum|temps|tiempo|fecha)"
)


def is_dated(series: xr.DataArray) -> bool:
    return "time" in series.coords and series.coords.variables["time"].dtype.kind in "MO"


def shown(stamp: object) -> str:
    if isinstance(stamp, np.datetime64):
        return np.datetime_as_string(stamp, "auto").replace("T", " ")
    return f"{stamp:.10g}" if isinstance(stamp, float) else str(stamp).removesuffix(" 00:00:00")


def decoded(stamps: xr.Variable) -> xr.Variable:
    """Numbers in units such as "days since 1970-01-01" as dates, in the calendar that they name."""
    units = str(stamps.attrs.get("units", ""))
    if stamps.dtype.kind in "SU" or (stamps.dtype == object and not hasattr(stamps.values[0], "calendar")):
        try:
            return xr.Variable(
                "time", pd.to_datetime(stamps.values.astype(str), format="ISO8601", utc=True).tz_convert(None)
            )
        except ValueError as error:
            raise DataError("The times are text, but not ISO dates. Set time_column to 'none', and dt.") from error
    if stamps.dtype.kind not in "iuf" or " since " not in units:
        return xr.Variable("time", stamps.values, {"units": plain_unit(units)} if units else {})
    unit, _, origin = units.partition(" since ")
    if plain_unit(unit) in ("month", "year"):  # which are no fixed number of days
        year, month = (int(part) for part in [*re.findall(r"\d+", origin), 1][:2])
        months = np.floor(stamps.values * (12 if plain_unit(unit) == "year" else 1) + 0.01).astype(int)
        return xr.Variable("time", (months + 12 * (year - 1970) + month - 1).astype("M8[M]").astype("M8[s]"))
    origin = re.sub(r"^\d{1,3}(?=-)", lambda year: year[0].zfill(4), origin.strip())
    origin = re.sub(r" 0+:0+(:[0.]+)?$", "", origin)  # old reanalyses spell midnight in ways that xarray refuses
    attrs = {"units": f"{unit} since {origin}", "calendar": str(stamps.attrs.get("calendar", "standard"))}
    try:
        coder, parts = xr.coders.CFDatetimeCoder(time_unit="s"), np.array_split(stamps.values, len(stamps) // BLOCK + 1)
        return xr.Variable(
            "time", np.concatenate([coder.decode(xr.Variable("time", part, attrs)).values for part in parts])
        )
    except (ValueError, OverflowError) as error:
        raise DataError(f"The times, in {units!r}, are not valid dates. Set time_column to 'none', and dt.") from error


def as_snapshot(field: xr.DataArray, file: File | None, account: Account) -> xr.DataArray:
    """A file's whole content as one time, dated by the file's name where that has a date."""
    series = field.drop_vars("time", errors="ignore").expand_dims("time")
    if file is None or file.date is None:
        return series
    account.say("Time axis", "Dates come from the names of the files.")
    return series.assign_coords(time=[file.date.astype("M8[s]")])


def in_range(stamps: xr.Variable, account: Account) -> np.ndarray | slice:
    """The rows from `start` to `end`, both included. A year or a month includes all its days."""
    rows = np.ones(len(stamps), bool)
    for name, inside in (("start", np.greater_equal), ("end", np.less_equal)):
        if (given := account.ask(name)) is None:
            continue
        try:
            if stamps.dtype.kind in "MO":
                period = pd.Period(given)
                edge = period.start_time if name == "start" else period.end_time
                rows &= inside(_ordinal(xr.DataArray(stamps.values).dt), _ordinal(edge))
            else:
                rows &= inside(
                    stamps.values, float(given) * (1 + 1e-12 * np.sign(float(given)) * (-1) ** (name == "start"))
                )
        except ValueError as error:
            kind = "a year or a date such as 2001-03-31" if stamps.dtype.kind in "MO" else "a number"
            raise DataError(f"The {name} of the time range, {given!r}, must be {kind}.") from error
    if rows.all():
        return EVERY_ROW
    first, count = int(rows.argmax()), int(rows.sum())
    return slice(first, first + count) if rows[first : first + count].all() else np.flatnonzero(rows)


def cut(series: xr.DataArray, stamps: xr.Variable, account: Account) -> xr.DataArray:
    rows = in_range(stamps, account)
    return series if rows is EVERY_ROW else series[rows]


def _ordinal(date: object) -> np.ndarray:
    """A number that orders the dates of any calendar."""
    total = np.int64(0)
    for field in ("year", "month", "day", "hour", "minute", "second"):
        total = 100 * total + np.asarray(getattr(date, field))
    return np.asarray(total)
