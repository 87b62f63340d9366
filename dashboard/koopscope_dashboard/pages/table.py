"""A table of modes, whose selected row is linked to a plot."""

from collections.abc import Callable
from functools import partial

import xarray as xr

from koopscope.results.summary import plural
from koopscope_dashboard.parts import Action, Buttons, Table, stacked
from koopscope_dashboard.wording import group_name, number

STEADY = 1e6  # steps; a longer decay time is shown as none


class ModeTable:
    def __init__(self, on_pick: Callable[[int], None], *more: Action) -> None:
        self._on_pick = on_pick
        self.grid = Table(lambda row: on_pick(self._labels[row]))
        steps = Action("↑", "Previous mode", partial(self._step, -1)), Action("↓", "Next mode", partial(self._step, 1))
        buttons = Buttons(*steps, *more, margin=(-23, 0, 2, 0))  # in the table's footer, opposite its pages
        self.view = stacked(self.grid, buttons)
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
        self.grid.show(rows, tips)
        self.select(selected)

    def _step(self, by: int) -> None:
        if self._labels:
            row = 0 if self.grid.selected is None else self.grid.selected + by
            self._on_pick(self._labels[row % len(self._labels)])

    def select(self, label: int | None) -> None:
        self.grid.selected = self._labels.index(label) if label in self._labels else None
