import json
from typing import Any
from urllib.parse import urlencode

import numpy as np
import xarray as xr

import koopscope as ks
from koopscope_dashboard import analyses
from koopscope_dashboard.commands import printing
from koopscope_dashboard.commands.arguments import Arguments
from koopscope_dashboard.commands.common import Common, progress_bar
from koopscope_dashboard.exports.report import cell
from koopscope_dashboard.exports.takeaway import SUFFIXES, Takeaway

MOST_PRINTED = 3  # variables in the table; --json and --out have them all


def forecast(
    *source: str,
    common: Common = Common(),
    steps: int = 12,
    method: str | None = None,
    after: str | None = None,
    **settings: str,
) -> None:
    """Forecast a series or field, with the method that does best in a backtest on it.

    Parameters
    ----------
    source
        Files, a folder, equations in quotes, or a name from `koopscope list`.
    steps
        How many time steps ahead.
    method
        Use this method, in place of the best.
    after
        The last date, or row number, that the forecast may see; by default the record's end.
    settings
        Any option of the system, or for reading files; `koopscope list` names them.
    """
    if any(path.suffix.lower() not in SUFFIXES for path in common.out):
        raise ks.DataError(f"A forecast is written as {', '.join(SUFFIXES)}. The dashboard exports its figures.")
    arguments = Arguments(settings)
    chosen = common.source(source, arguments)
    arguments.finish()
    with progress_bar():
        data = analyses.load(chosen)
        is_row = after is not None and after.isdecimal() and data.timeline.dtype.kind != "M"
        given = {"start": int(str(after)) if is_row else after, "method": method}
        keywords: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
        result = ks.forecast(data, steps, **keywords)

    call = f"result = ks.forecast(data, {steps}{''.join(f', {name}={value!r}' for name, value in keywords.items())})"
    view = {"view.start": after or "end", "view.horizon": steps, "view.method": method}
    link = urlencode({"page": "forecast"} | chosen.entries() | {name: value for name, value in view.items() if value})
    described = data.about.title, result.attrs["summary"], f"From {result.attrs['start']}.", data.about
    for path in common.out:  # before printing, which a closed pipe would end
        Takeaway(result, chosen, 0.1, call, link, *described).write(path, common.overwrite)

    columns = _columns(result, data)
    if common.json:
        about = {"source": data.about.title, "dt": data.dt, "time_unit": data.time_unit} | result.attrs
        times = [cell(time) if time.dtype.kind == "M" else float(time) for time in result["time"].values]
        series = {name: {part: printing.as_list(values[part]) for part in values} for name, values in columns.items()}
        print(json.dumps(about | {"lead": result["lead"].values.tolist(), "time": times, "series": series}))
    else:
        _print(data, result, dict(list(columns.items())[:MOST_PRINTED]))


def _columns(result: xr.Dataset, data: ks.Snapshots) -> dict[str, xr.Dataset]:
    """A series for each variable of a table. A field has its extent, if it is sea ice, or else its plain average."""
    parts = result[[name for name in ("mean", "std", "lower", "upper") if name in result]]
    if "extent" in result:
        return {"extent (million km²)": xr.Dataset({"mean": result["extent"], "std": result["extent_std"]})}
    grid = data.layout.grid
    if data.layout.is_gridded:
        return {"average over the cells": parts[["mean", "std"]].mean(grid.dims)}
    if grid.ndim == 0:
        return {data.layout.names[0]: parts}
    places = np.flatnonzero(grid.values)
    return {name: parts.isel({grid.dims[0]: place}) for name, place in zip(data.layout.names, places, strict=True)}


def _print(data: ks.Snapshots, result: xr.Dataset, columns: dict[str, xr.Dataset]) -> None:
    console = printing.plain_console()
    console.print(f"{data.about.title}, from {result.attrs['start']}.", soft_wrap=True)
    console.print(result.attrs["summary"], end="\n\n", style="bold", soft_wrap=True)
    rows = [
        [
            str(lead),
            cell(time),
            *(f"{cell(one['mean'].values[row], 5)} ± {cell(one['std'].values[row], 2)}" for one in columns.values()),
        ]
        for row, (lead, time) in enumerate(zip(result["lead"].values, result["time"].values, strict=True))
    ]
    printing.print_rows(["lead", "time", *columns], rows)
    rest = " --json and --out have every variable." * (not data.layout.is_gridded and data.variables > MOST_PRINTED)
    console.print(f"\n± is one standard deviation.{rest}", soft_wrap=True)
