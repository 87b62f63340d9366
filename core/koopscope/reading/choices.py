"""Everything that reading guesses, declared once so that each guess can be corrected."""

from typing import Any

import param

from koopscope.settings import Settings

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
NONE = "none"  # as a column or a list of codes: there is none, so do not guess one


class Choices(Settings):
    """None, "" and "auto" leave a choice to be guessed."""

    variable = param.String("", label="Variables", doc="The variable to analyse, or several separated by commas.")
    sheet = param.String("", label="Sheet", doc="The sheet of a workbook, or the group of a NetCDF file.")
    level = param.String("", label="Level", doc="One level of a three-dimensional field, by its coordinate; or 'all'.")
    time_column = param.String(
        "", label="Time", doc="The column, vector or dimension that holds the time; 'none' to count rows."
    )
    trial_column = param.String(
        "", label="Trials", doc="The column or dimension that tells trials apart; 'none' for a single one."
    )
    dt = param.Number(
        None,
        bounds=(0, None),
        inclusive_bounds=(False, True),
        label="Time step",
        doc="The time between snapshots, where the file does not give it or gives it wrongly.",
    )
    time_unit = param.String("", label="Time unit", doc="The unit of the time step, such as s or day.")
    orientation: Any = param.Selector(
        objects=["auto", "rows", "columns", "files"],
        label="Snapshots are",
        doc="Whether each row (the first axis), each column (the last) or each file is one time.",
    )
    missing = param.String(
        "", label="Missing-value codes", doc="Numbers or words that stand for no value, separated by spaces; or 'none'."
    )
    longest_gap = param.Integer(
        None,
        bounds=(0, 1000),
        label="Longest gap to fill",
        doc="Gaps of up to this many steps are interpolated; longer ones split the record.",
    )
    resample = param.Number(
        None, bounds=(0, None), inclusive_bounds=(False, True), label="Resample to", doc="Interpolate to this step."
    )
    average: Any = param.Selector(
        objects=["auto", NONE, "daily", "monthly"],
        label="Average",
        doc="Replace dated values by daily or monthly means.",
    )
    start = param.String("", label="From", doc="The first time to use: a year, a date or a number.")
    end = param.String("", label="To", doc="The last time to use: a year, a date or a number.")
    remove: Any = param.Selector(
        objects=["nothing", "mean", "trend", "season", "trend-and-season"],
        label="Remove",
        doc="Subtract each variable's mean, linear trend or seasonal cycle.",
    )
    season = param.Number(
        None,
        bounds=(0, None),
        inclusive_bounds=(False, True),
        label="Length of the seasonal cycle",
        doc="In the data's time unit. For dated data it is a year.",
    )
    separator: Any = param.Selector(
        objects=["auto", *SEPARATORS], label="Separator", doc="What stands between columns."
    )
    decimal: Any = param.Selector(objects=["auto", "point", "comma"], label="Decimal mark", doc="1.5 or 1,5.")
    date_order: Any = param.Selector(
        objects=["auto", "day-first", "month-first"],
        label="Date order",
        doc="Whether 01/02/2024 is in February or January.",
    )
    header_row = param.Integer(
        None, bounds=(0, None), label="Header row", doc="The line that names the columns, from 1; 0 if none does."
    )
    encoding = param.String("", label="Text encoding", doc="Such as utf-8, cp1252 or shift-jis.")

    def __init__(self, **values: Any) -> None:
        given = {name: value for name, value in values.items() if value is not None}
        for name, value in given.items():
            if isinstance(self.declared().get(name), param.String):
                given[name] = ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
        super().__init__(**given)

    def given(self, name: str) -> Any:
        """The value of a choice, or None where it is left to be guessed."""
        value = getattr(self, name)
        return None if value in ("", "auto") else value
