"""A table of modes, whose selected row is linked to a plot."""

from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

import pandas as pd
import panel as pn
import xarray as xr

from koopscope.results.summary import plural
from koopscope_dashboard.buttons import Action, Buttons
from koopscope_dashboard.island import Island
from koopscope_dashboard.text import asset, group_name

STYLES = asset("table.css")
PAGE_ROWS = 7
STEADY = 1e6  # steps; a longer decay time is shown as none


def number(value: float, digits: int = 3) -> str:
    if pd.isna(value) or abs(value) == float("inf"):
        return "–"
    rounded = float(f"{value:.{digits}g}")
    return (
        (f"{rounded:,.0f}" if 100 <= abs(rounded) < 1e6 else f"{rounded:g}")
        .replace("-", "−")
        .replace("e−0", "e−")
        .replace("e+0", "e")
    )


def plain_table(**options: object) -> pn.widgets.Tabulator:
    """Cells are text, never markup."""
    return pn.widgets.Tabulator(
        disabled=True,
        show_index=False,
        theme="simple",
        stylesheets=[STYLES],
        layout="fit_columns",
        sortable=False,
        sizing_mode="stretch_width",
        margin=0,
        configuration={"columnDefaults": {"headerSort": False, "resizable": False}},
        **options,
    )


def fill(table: pn.widgets.Tabulator, columns: dict[str, Any], tips: dict[str, str], widths: dict[str, int]) -> None:
    """Tabulator reads titles and tips as HTML, and they may hold a user's unit of time."""
    table.param.update(
        value=pd.DataFrame({escape(name): list(cells) for name, cells in columns.items()}),
        header_tooltips={escape(name): escape(tip) for name, tip in tips.items()},
        widths={escape(name): width for name, width in widths.items()},
    )


class ModeTable:
    def __init__(self, on_pick: Callable[[int], None], *more: Action) -> None:
        self._on_pick = on_pick
        self.grid = plain_table(pagination="remote", page_size=PAGE_ROWS, selectable=1)
        steps = Action("↑", "Previous mode", partial(self._step, -1)), Action("↓", "Next mode", partial(self._step, 1))
        buttons = Buttons(*steps, *more, margin=(-24, 0, 2, 0))  # in the table's footer, opposite its pages
        self.view = pn.Column(
            Island(self.grid, sizing_mode="stretch_width"), buttons, sizing_mode="stretch_width", margin=0
        )
        self.grid.on_click(lambda event: on_pick(self._labels[event.row]))
        self._labels: list[int] = []

    def show(self, pairs: xr.Dataset, selected: int | None) -> None:
        table, unit = pairs.to_dataframe(), plural(pairs.attrs["time_unit"])
        self._labels = table.index.tolist()
        errors = zip(table["residual"], table["sampling_error"], strict=True)
        measured = "Residual" if pairs.attrs["held_out_pairs"] else "In-sample"
        rows = {
            "Verdict": [group_name(word, pairs) for word in table.get("group", table["verdict"])],
            measured: [f"{number(value, 2)} ± {number(error, 1)}" for value, error in errors],
            "Period": table["period"].map(number),
            "Decay": table["decay_time"].where(table["decay_time"].abs() < STEADY * pairs.attrs["dt"]).map(number),
            "Energy": table["energy"].map("{:.1%}".format),
            "k": table.get("order", table["harmonic"]).map(lambda order: str(order) if order > 0 else ""),
        }
        if "dual_residual" in table:
            rows["Dual"] = table["dual_residual"].map(lambda value: number(value, 2))
        tips = {
            measured: "The residual, with one standard error",
            "Period": f"In {unit}",
            "Decay": f"Time to shrink by a factor e, in {unit}; negative if it grows",
            "Energy": "Share of the variance, for one of a conjugate pair",
            "k": "Which harmonic of the fundamental it is",
            "Dual": "The paper's dual residual; it decides no verdict",
        }
        widths = {measured: 104, "Verdict": 104 if "group" in table else 68, "k": 22, "Dual": 46}
        fill(self.grid, rows, tips, widths)
        self.select(selected)

    def _step(self, by: int) -> None:
        if self._labels:
            row = self.grid.selection[0] + by if self.grid.selection else 0
            self._on_pick(self._labels[row % len(self._labels)])

    def select(self, label: int | None) -> None:
        rows = [self._labels.index(label)] if label in self._labels else []
        self.grid.param.update(selection=rows, page=1 + (rows[0] // PAGE_ROWS if rows else 0))
