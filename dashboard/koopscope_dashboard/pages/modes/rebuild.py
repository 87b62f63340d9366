"""The field rebuilt from chosen modes, beside the data."""

from functools import partial

import numpy as np
import pandas as pd
import panel as pn
import panel_material_ui as pmui
import xarray as xr
from bokeh import events

import koopscope as ks
from koopscope_dashboard import analyses, cache
from koopscope_dashboard.buttons import Action, Buttons
from koopscope_dashboard.controls import Control
from koopscope_dashboard.exports import report
from koopscope_dashboard.island import Island
from koopscope_dashboard.jobs import Work
from koopscope_dashboard.pages.base import columns
from koopscope_dashboard.pages.modes.section import Findings, Host, Section
from koopscope_dashboard.plots import fields
from koopscope_dashboard.plots.field_map import FieldMap, Scale
from koopscope_dashboard.plots.live import LiveChart
from koopscope_dashboard.text import Text

SHORTCUTS = {
    "All verified": ("mean", "seasonal", "slowly decaying", "other verified"),
    "Mean and cycle": ("mean", "seasonal"),
    "Mean and decay": ("mean", "slowly decaying"),
}
RANKED_WITHOUT_VERDICTS = 10
MOST_ADDED = 400
STRIDES = 40  # presses of an arrow that cross the map


class Rebuild(Section):
    title = "Rebuild"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._findings: Findings | None = None
        self._rebuilt: ks.fields.Reconstruction | None = None
        self._options = options = host.options
        self._framing, self._tracing = host.new_job(), host.new_job()  # lazy data is read from disk
        self.choice = Control(
            pmui.MultiChoice(
                label="Modes to add up",
                description="The rebuilt field is the sum of these modes.",
                sx={"& .MuiChip-root": {"height": "24px"}},
                sizing_mode="stretch_width",
                margin=(10, 0, 4, 0),
            ),
            self._choose,
        )
        self.step = Control(
            pmui.IntSlider(
                label="Time",
                description=options.param["time"].doc,
                show_value=False,
                size="small",
                sizing_mode="stretch_width",
                margin=(0, 10),
            ),
            partial(setattr, options, "time"),
        )
        shortcuts = [
            pmui.Button(label=label, variant="text", size="small", margin=0, on_click=partial(self._shortcut, groups))
            for label, groups in SHORTCUTS.items()
        ]
        self.note, self.cell_note = Text("caption", align="center"), Text("caption", margin=(6, 0, 0, 0))
        self.maps = {name: FieldMap(f"{name} map", (455, 600)) for name in ("observed", "rebuilt")}
        for chart in self.maps.values():
            chart.figure.on_event(events.Tap, lambda tap: options.param.update(x=tap.x, y=tap.y))
        options.on_change(self._show_frame, "time")
        options.on_change(self._show_cell, "x", "y")
        options.on_change(self._add_up, "added")
        self.series = LiveChart(height=230)
        moves = {"←": ("left", -1, 0), "→": ("right", 1, 0), "↑": ("up", 0, 1), "↓": ("down", 0, -1)}
        arrows = (
            Action(arrow, f"Move the cell {way}", partial(self._move, *by)) for arrow, (way, *by) in moves.items()
        )
        self.view = pn.Column(
            self.choice.widget,
            pn.Row(self.note, *shortcuts, sizing_mode="stretch_width", margin=0),
            self.step.widget,
            columns(*(Island(pn.pane.Bokeh(chart.figure, margin=0)) for chart in self.maps.values())),
            pn.Row(self.cell_note, Buttons(*arrows, align="end"), sizing_mode="stretch_width", margin=0),
            self.series.view,
            sizing_mode="stretch_width",
            margin=0,
        )

    def work(self, findings: Findings) -> Work:
        pairs = findings.pairs
        names = {
            f"{fields.mode_name(pairs.sel(mode=label))} (#{label})": label for label in pairs["mode"].values.tolist()
        }
        yield partial(self._offer, findings, names)
        yield from self._rebuild(findings)

    def _offer(self, findings: Findings, names: dict[str, int]) -> None:
        self._findings, self._rebuilt = findings, None
        self.choice.show(self._labels(findings), options=names)

    def _labels(self, findings: Findings) -> list[int]:
        pairs = findings.pairs
        if self._options.added:
            return [label for label in pairs["mode"].values.tolist() if str(label) in self._options.added.split()]
        chosen = findings.trusted if pairs.attrs["held_out_pairs"] else pairs.isel(mode=slice(RANKED_WITHOUT_VERDICTS))
        return chosen["mode"].values.tolist()

    def _shortcut(self, groups: tuple[str, ...], _: object) -> None:
        if self._findings is not None:
            pairs = self._findings.pairs
            self._choose(pairs["mode"].values[np.isin(pairs["group"], groups)].tolist())

    def _choose(self, labels: list[int]) -> None:
        self._options.added = " ".join(map(str, sorted(labels)[:MOST_ADDED])) or "none"

    def _add_up(self) -> None:
        if self._findings is not None:
            self.choice.show(self._labels(self._findings))
            self.job.start(self._rebuild(self._findings))

    def _rebuild(self, findings: Findings) -> Work:
        ks.progress.report("Rebuilding the field", 0, 0)
        labels = tuple(self._labels(findings))
        yield partial(
            self._adopt, findings, *cache.shared(analyses.of_model, findings.analysis.recipe, _added_up, labels)
        )

    def _adopt(
        self,
        findings: Findings,
        rebuilt: ks.fields.Reconstruction,
        scale: Scale,
        explained: float,
        cell: dict[str, float],
    ) -> None:
        assert findings.geography is not None
        up, across = findings.geography.grid.dims
        self._rebuilt, self._scale = rebuilt, scale
        self._liveliest = float(cell[str(across)]), float(cell[str(up)])
        self.note.say(f"These modes account for {explained:.1%} of the variance about the mean.")
        for chart in self.maps.values():
            chart.place(findings.geography)
        self._show_frame()
        self._show_cell()

    @property
    def _position(self) -> tuple[float, float]:
        x, y = self._options.x, self._options.y
        return self._liveliest if x is None or y is None else (x, y)

    def _move(self, across: int, up: int) -> None:
        if self._rebuilt is not None and (geography := self.maps["rebuilt"].geography) is not None:
            left, right, bottom, top = geography.extent
            x, y = self._position
            self._options.param.update(x=x + across * (right - left) / STRIDES, y=y + up * (top - bottom) / STRIDES)

    def _show_frame(self) -> None:
        if self._rebuilt is None:
            return
        last = len(self._rebuilt.times) - 1
        self.step.show(max(last - 3, 0) if self._options.time is None else min(self._options.time, last), end=last)
        self._framing.start(self._frame(self._rebuilt, self.step.widget.value))

    def _frame(self, rebuilt: ks.fields.Reconstruction, row: int) -> Work:
        data, frame = rebuilt.data, rebuilt.frames(row).isel(time=0)
        time = frame["time"].values
        if time.dtype.kind != "M":
            when = f"t = {time:g} {data.time_unit}"
        else:
            when = f"{pd.Timestamp(time):%B %Y}" if data.time_unit == "month" else report.cell(time)
        titles = {
            "observed": "Simulated" if data.about.simulated else "Observed",
            "rebuilt": "Rebuilt" + " from simulated data" * data.about.simulated,
        }
        for name, chart in self.maps.items():
            yield partial(chart.show, frame[name], self._scale, f"{titles[name]}, {when}")

    def _show_cell(self) -> None:
        if self._rebuilt is not None:
            self._tracing.start(self._trace(self._rebuilt, self._position))

    def _trace(self, rebuilt: ks.fields.Reconstruction, position: tuple[float, float]) -> Work:
        up, across = map(str, rebuilt.data.layout.grid.dims)
        try:
            series = rebuilt.series(**{across: position[0], up: position[1]})
        except ks.DataError as error:
            yield partial(self.cell_note.say, str(error))
        else:
            yield partial(self._draw_cell, rebuilt.data, series)

    def _draw_cell(self, data: ks.Snapshots, series: xr.Dataset) -> None:
        up, across = map(str, data.layout.grid.dims)
        for chart in self.maps.values():
            chart.mark_cell((series[across].item(), series[up].item()))
        north, east = (
            series[name].item() for name in (("latitude", "longitude") if "latitude" in series.coords else (up, across))
        )
        where = f"{across} = {east:.2f}, {up} = {north:.2f}"
        if {"latitude", "lat"} & set(series.coords):
            east = (east + 180) % 360 - 180
            where = f"{abs(north):.1f}°{'N' if north >= 0 else 'S'}, {abs(east):.1f}°{'E' if east >= 0 else 'W'}"
        self.cell_note.say(
            "Click either map for another cell.", lead=f"The cell at {where}{' (simulated)' * data.about.simulated}."
        )
        self.series.show(fields.cell_series(series, data.time_unit))


def _added_up(
    model: ks.Model, labels: tuple[int, ...]
) -> tuple[ks.fields.Reconstruction, Scale, float, dict[str, float]]:
    rebuilt = ks.fields.Reconstruction(model, list(labels))
    return rebuilt, Scale.of_data(model.data), rebuilt.explained, rebuilt.liveliest_cell()
