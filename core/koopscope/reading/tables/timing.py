"""Which columns of a table tell the time."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from koopscope.data.units import plain_unit
from koopscope.errors import DataError
from koopscope.reading.account import Account, name_and_unit
from koopscope.reading.choices import NONE
from koopscope.reading.stamps import TIME_NAME
from koopscope.reading.tables import dates
from koopscope.reading.tables.cells import CLOCK, MONTHS, numbers
from koopscope.reading.tables.table import Table

PARTS = {
    "year": r"years?|yr|yyyy|jahr|ann[ée]e|año",
    "month": r"months?|mon?|mm|mth|monat|mois|mes",
    "day": r"days?|dd|dy|tag|jour|día",
    "hour": r"hours?|hr|hh",
    "minute": r"minutes?|min|mn",
    "second": r"seconds?|sec|ss",
}
WRAPPING = re.compile(r"(?i)month|day|hour|minute|second")  # alone, such a column starts again and again
DAY_OF_YEAR = re.compile(r"(?i)doy|day[ _]?of[ _]?year|yday|jday")
COUNTER_NAME = re.compile(r"(?i)index|idx|step|frame|sample|iter(ation)?|row|unnamed: 0")
MONTH_NUMBERS = {name: number for number, name in enumerate(MONTHS, 1)}
SAMPLE_ROWS = 5_000


class Timing(NamedTuple):
    columns: list[str]
    stamps: np.ndarray | None = None
    unit: str = ""


def timing(table: Table, kinds: dict[str, str], account: Account) -> Timing:
    """`kinds` has the kind of each of the columns that are examined."""
    parts, dated = _parts(table, kinds), [name for name, kind in kinds.items() if kind == "date"]
    clocks = [name for name in dated if _is_clock(table.columns[name])]
    days = [name for name in dated if name not in clocks]
    groups = [days[:1] + clocks[:1]] * bool(days and clocks) + [[name] for name in days]
    groups += [list(parts.values())] * (len(parts) > 1) + [[name] for name in clocks]
    likely = [name for name, kind in kinds.items() if kind == "number" and _is_time(table, name)]
    groups += [[name] for name in sorted(likely, key=lambda name: not re.search("(?i)time|date", name))]
    groups += [
        [name] for name in kinds if COUNTER_NAME.fullmatch(name) and kinds[name] == "number" and _rises(table, name)
    ]
    options = {" + ".join(group): group for group in groups}
    guess = next(iter(options), NONE)
    options |= {name: [name] for name, kind in kinds.items() if kind in ("number", "date")}
    if (choice := account.pick("time_column", guess, [*options, NONE])) == NONE:
        return Timing(options.get(guess, []) if len(options.get(guess, [])) > 1 or guess in dated else [])
    columns = options[choice]
    account.say("Time axis", f"Times come from {', '.join(columns)}.")
    if kinds[columns[0]] == "date":
        stamps = sum(
            (dates.dates(table, name, account) for name in columns[1:]), dates.dates(table, columns[0], account)
        )
        if stamps.dtype.kind != "m":
            return Timing(columns, stamps)
        seconds = pd.Series(stamps / np.timedelta64(1, "s"))
        midnights = (seconds.ffill().diff() < -43_200).cumsum()
        return Timing(columns, (seconds + 86_400 * midnights).to_numpy(), "s")
    if len(columns) > 1:
        return Timing(columns, _assembled(table, parts))
    values, (label, unit) = numbers(table, choice).real, name_and_unit(choice)
    if (found := dates.from_numbers(values, label, account)) is not None:
        return Timing(columns, found)
    return Timing(columns, values, _unit(label, unit or table.units.get(choice, ""), values))


def _is_clock(column: pd.Series) -> bool:
    if column.dtype.kind in "Mm":
        return False
    return re.fullmatch(CLOCK, str(column[:SAMPLE_ROWS].dropna().head(1).squeeze()).strip()) is not None


def _unit(label: str, unit: str, values: np.ndarray) -> str:
    if unit.strip("-"):
        return plain_unit(unit)
    for word in re.split(r"[_ /]", label)[::-1]:
        if plain_unit(word) in (*PARTS, "s", "ms", "µs", "ns", "week"):
            return plain_unit(word)
    return "year" if re.search("(?i)date", label) and 1000 < np.fmin.reduce(values) < 2300 else ""


def _sample(table: Table, name: str) -> np.ndarray:
    try:
        values = numbers(table, name, count=SAMPLE_ROWS).real
    except DataError:
        values = pd.to_numeric(table.columns[name][:SAMPLE_ROWS], errors="coerce").to_numpy(float)
    return values[np.isfinite(values)]


def _rises(table: Table, name: str) -> bool:
    return bool(np.all(np.diff(_sample(table, name)) > 0))


def _is_time(table: Table, name: str) -> bool:
    """By its name, if it could be; and the first column also by running evenly."""
    label = name_and_unit(name)[0]
    if TIME_NAME.fullmatch(label) and label != "T":
        if re.fullmatch("(?i)time|date|timestamp|datetime", label) or len(values := _sample(table, name)) < 3:
            return True
        gaps = np.diff(values)
        if WRAPPING.fullmatch(label) and gaps.min() < 0 < gaps.max():
            return False
        moving = gaps[gaps != 0]
        is_stepped = len(moving) > 2 and np.all(moving == moving[0]) and label != "t"
        is_ordered = max(np.mean(gaps > 0), np.mean(gaps < 0)) > 0.85
        return bool(is_ordered or is_stepped or _is_even(np.diff(np.sort(values))))
    if name != next(iter(table.columns)) or len(table.columns) == 1:
        return False
    values = _sample(table, name)
    gaps = np.diff(values)
    is_counter = len(gaps) > 0 and values[0] in (0, 1) and np.all(gaps == 1)
    return not is_counter and (_is_even(gaps) or _is_even(-gaps))


def _is_even(gaps: np.ndarray) -> bool:
    if len(gaps) < 3 or not (usual := np.median(gaps)) > 0:
        return False
    close = np.abs(gaps - usual) < 0.45 * usual
    if close.mean() < 0.8 or np.mean(gaps < 0) > 0.1:
        return False
    early, late = (half.mean() for half in np.array_split(gaps[close], 2))
    # Smooth growth also has like gaps, but they drift by more than they scatter from one to the next.
    return bool(abs(early - late) <= 1e-6 * usual + np.abs(np.diff(gaps[close])).mean())


def is_year(table: Table, name: str) -> bool:
    values = _sample(table, name)
    return len(values) > 0 and bool(np.all((values % 1 == 0) & (values >= 1000) & (values <= 2500)))


def _parts(table: Table, kinds: dict[str, str]) -> dict[str, str]:
    """The columns of a date that is spread over several, by name or else by their place and values."""
    names = list(kinds)
    found: dict[str, str] = {}
    for position, (part, pattern) in enumerate(PARTS.items()):
        named = [name for name in names if re.fullmatch(pattern, name, re.IGNORECASE) and name not in found.values()]
        unnamed = [name for name in names[position : position + 1] if name == f"column {position + 1}"]
        if (
            named
            and kinds[named[0]] in ("number", "text" if part == "month" else "number")
            and (position or is_year(table, named[0]))
        ):
            found[part] = named[0]
        elif (
            unnamed and kinds[unnamed[0]] == "number" and _fits_part(table, unnamed[0], position, list(found.values()))
        ):
            found[part] = unnamed[0]
        else:
            break
    if list(found) == ["year"] and (days := list(filter(DAY_OF_YEAR.fullmatch, names))):
        found["day of year"] = days[0]
    return found


def _fits_part(table: Table, name: str, position: int, earlier: list[str]) -> bool:
    if position == 0:
        return is_year(table, name)
    values, (low, high) = _sample(table, name), ((1, 12), (1, 31), (0, 24), (0, 59), (0, 59))[position - 1]
    is_needed = pd.DataFrame({part: table.columns[part][:SAMPLE_ROWS] for part in earlier}).duplicated().mean() > 0.3
    return bool(is_needed and np.all((values % 1 == 0) & (values >= low) & (values <= high)))


def _assembled(table: Table, parts: dict[str, str]) -> np.ndarray:
    fields = {}
    for part, name in parts.items():
        column = table.columns[name]
        by_name = (
            None
            if column.dtype.kind in "iuf"
            else column.astype(str).str.strip().str[:3].str.lower().map(MONTH_NUMBERS)
        )
        fields[part] = (
            by_name.to_numpy(float) if by_name is not None and by_name.notna().any() else numbers(table, name)
        )
    known = np.isfinite(sum(fields.values()))
    year, month, day = (np.where(known, fields.get(part, 1), 1).astype(int) for part in ("year", "month", "day"))
    months = (12 * (year - 1970) + month - 1).astype("M8[M]")
    days = months.astype("M8[D]") + (day - 1)
    for part, wrong in (("month", (month < 1) | (month > 12)), ("day", days.astype("M8[M]") != months)):
        if wrong.any():
            raise table.complaint(parts[part], wrong.argmax(), f"is not a {part} of that year. Correct it.")
    lengths = {"day of year": 86_400, "hour": 3_600, "minute": 60, "second": 1}
    seconds = sum(
        length * (fields[part] - (part == "day of year")) for part, length in lengths.items() if part in fields
    )
    return np.where(
        known, days + np.rint(1000 * np.where(known, seconds, 0)).astype("m8[ms]"), np.datetime64("NaT", "ms")
    )
