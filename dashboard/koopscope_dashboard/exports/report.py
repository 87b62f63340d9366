"""A report in one HTML file, which opens offline and runs no script."""

import base64
from importlib.metadata import version
from importlib.resources import files
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl

import numpy as np
import xarray as xr

from koopscope import storage

if TYPE_CHECKING:
    from koopscope_dashboard.exports.takeaway import Takeaway

MOST_ROWS, MOST_COLUMNS = 20, 10
LEADING = ("verdict", "eigenvalue", "residual", "period", "frequency", "decay_time", "energy", "noise_floor")


def write(takeaway: "Takeaway") -> str:
    import jinja2

    template = jinja2.Template((files("koopscope_assets") / "report.html").read_text("utf-8"), autoescape=True)
    return template.render(
        takeaway=takeaway,
        time_unit=takeaway.result.attrs.get("time_unit"),
        figures=[base64.b64encode(figure.encode()).decode() for figure in takeaway.figures],
        tables=[excerpt(table) for table in storage.tables(takeaway.result) if len(table.dims) <= 1],
        settings=[entry for entry in parse_qsl(takeaway.link) if entry[0] not in ("theme", "lesson")],
        version=version("koopscope"),
    )


def table_name(table: xr.Dataset) -> str:
    names = [_spoken(name) for name in _columns(table)]
    by = f" by {' and '.join(map(_spoken, table.dims))}" * bool(table.dims)
    return ", ".join(names[:3]) + ", …" * (len(names) > 3) + by


def excerpt(table: xr.Dataset) -> dict[str, Any]:
    """The first rows of a table with one dimension or none, as text."""
    names = [*(name for name in table.dims if name in table.coords), *_columns(table)[:MOST_COLUMNS]]
    columns = [np.atleast_1d(table[name].values) for name in names]
    rows = [[cell(value) for value in row] for row in zip(*(column[:MOST_ROWS] for column in columns), strict=True)]
    return {"header": [_spoken(name) for name in names], "rows": rows, "more": len(columns[0]) - len(rows)}


def _columns(table: xr.Dataset) -> list[Any]:
    return sorted(table.data_vars, key=lambda name: LEADING.index(name) if name in LEADING else len(LEADING))


def _spoken(name: Any) -> str:
    return str(name).replace("_", " ")


def cell(value: Any, digits: int = 4) -> str:
    if isinstance(value, np.datetime64):
        return str(np.datetime_as_string(value, "auto"))
    if isinstance(value, float | complex | np.inexact):
        return f"{value:.{digits}g}".replace("j", "i").replace("-", "−") if np.isfinite(value) else "–"
    return str(value)
