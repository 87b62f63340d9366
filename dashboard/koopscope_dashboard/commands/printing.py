"""Findings for the terminal, as a table or as JSON."""

import json
import math
from typing import Any

import numpy as np
import xarray as xr
from rich.console import Console
from rich.table import Table

import koopscope as ks
from koopscope import storage
from koopscope.advice import Trial
from koopscope.results.summary import plural
from koopscope.storage.parts import split
from koopscope_dashboard.exports.report import excerpt

ROWS = 20
JSON_FIELDS = (
    "residual",
    "verdict",
    "verified",
    "frequency",
    "period",
    "energy",
    "decay_time",
    "sampling_error",
    "noise_floor",
    "harmonic",
)


def as_json(model: ks.Model, tolerance: float) -> dict[str, Any]:
    """Infinite and undefined numbers become null, since JSON has neither."""
    data, table = model.data, split(model.eigenpairs(tolerance)).to_dataframe()
    rows = table[["re", "im", *JSON_FIELDS, *table.columns.intersection(["dual_residual"])]].to_dict("records")
    return {
        "source": data.about.title,
        "samples": len(data.states) if data.is_series else len(data),
        "variables": data.variables,
        "dt": data.dt,
        "time_unit": data.time_unit,
        "dictionary": model.description,
        "tolerance": tolerance,
        "summary": model.summary(tolerance),
        "notes": list(data.about.notes),
        "eigenpairs": [{name: _finite(value) for name, value in row.items()} for row in rows],
    }


def print_model(model: ks.Model, tolerance: float) -> None:
    pairs, unit = model.eigenpairs(tolerance), model.data.time_unit
    distinct = model.distinct(pairs).to_dataframe()
    table = _table("eigenvalue", "residual", "verdict", "period", "ang. freq.", "energy", "harmonic")
    sign = "±" if model.estimate.operator.is_real else "+"
    for mode in distinct.head(ROWS).itertuples():
        table.add_row(
            f"{mode.eigenvalue.real:.4f}{sign if mode.eigenvalue.imag >= 0 else '-'}{abs(mode.eigenvalue.imag):.4f}i",
            f"{mode.residual:.2g}",
            mode.verdict,
            f"{mode.period:.4g}" if mode.oscillating else "-",
            f"{2 * np.pi * mode.frequency:.4f}",
            f"{mode.energy:.1%}",
            str(mode.harmonic or ""),
            style="bold" if mode.verified else None,
        )
    console = plain_console()
    console.print(f"{model.data.about.title}: {model.description}.", soft_wrap=True)
    console.print(model.summary(tolerance), end="\n\n", style="bold", soft_wrap=True)
    console.print(table)
    rest = f" {len(distinct) - ROWS:,} more rows are in --json." * (len(distinct) > ROWS)
    console.print(
        f"\nPeriods are in {plural(unit)}, and angular frequencies in radians per {unit}.{rest}", soft_wrap=True
    )
    for note in model.data.about.notes:
        console.print(note, soft_wrap=True)


def print_trials(trials: list[Trial]) -> None:
    if trials:
        table = _table("dictionary", "residual", "verified", "variance")
        for trial in trials:
            cells = trial.description, f"{trial.residual:.2g}", str(trial.verified), f"{trial.verified_energy:.0%}"
            table.add_row(*cells, style="bold" if trial is trials[0] else None)
        plain_console().print(table, end="\n\n")


def print_saved(result: xr.Dataset, as_object: bool) -> None:
    """A result as it was saved, with nothing computed again."""
    tables = [table for table in storage.tables(result) if len(table.dims) == 1]
    if as_object:
        saved: dict[str, Any] = {name: _finite(np.asarray(value).tolist()) for name, value in result.attrs.items()}
        for table in tables:
            rows = json.loads(split(table).to_dataframe().reset_index().to_json(orient="records", double_precision=15))
            saved["eigenpairs" if "verdict" in table else str(next(iter(table.dims)))] = rows
        print(json.dumps(saved))
        return
    console = plain_console()
    console.print(f"{result.attrs.get('source', '')}, as saved. {result.attrs.get('summary', '')}\n", soft_wrap=True)
    for shown in map(excerpt, tables[:1]):
        print_rows(shown["header"][:6], [row[:6] for row in shown["rows"]])


def print_rows(header: list[str], rows: list[list[str]]) -> None:
    table = _table(*header)
    for row in rows:
        table.add_row(*row)
    plain_console().print(table)


def as_list(values: xr.DataArray) -> list[Any]:
    """For JSON, in which a complex number is [re, im]."""
    return [[one.real, one.imag] if isinstance(one, complex) else _finite(one) for one in values.values.tolist()]


def plain_console() -> Console:
    return Console(markup=False, highlight=False, emoji=False)


def _table(*headings: str) -> Table:
    table = Table(box=None, header_style="bold", pad_edge=False)
    for heading in headings:
        table.add_column(heading, justify="right", no_wrap=True)
    return table


def _finite(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value
