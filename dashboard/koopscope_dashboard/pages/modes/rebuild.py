"""The field rebuilt from chosen modes, beside the data."""

from functools import partial
from typing import NamedTuple

import numpy as np
import panel as pn
from bokeh import events

import koopscope as ks
from koopscope.forecasting.timing import label as time_name
from koopscope_dashboard import analyses
from koopscope_dashboard.pages.base import columns, stretching
from koopscope_dashboard.pages.cells import Cells, arrows
from koopscope_dashboard.pages.modes.findings import Findings, Host
from koopscope_dashboard.pages.sections import OnScreen, Section
from koopscope_dashboard.parts import (
    Button,
    Buttons,
    MultiChoice,
    Slider,
    Text,
    stacked,
    wrapping,
)
from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.chart import Curves
from koopscope_dashboard.plots.drawing import measured, room
from koopscope_dashboard.plots.field_map import FieldMap, Scale
from koopscope_dashboard.plots.names import mode_names
from koopscope_dashboard.work import cache
from koopscope_dashboard.work.jobs import Work

SHORTCUTS = {
    "All verified": ("mean", "seasonal", "slowly decaying", "other verified"),
    "Mean and cycle": ("mean", "seasonal"),
    "Mean and decay": ("mean", "slowly decaying"),
}
RANKED_WITHOUT_VERDICTS = 10
MOST_ADDED = 400
LINES = {"data": {"line_color": style.GREY, "line_width": 1}, "rebuilt": {"line_color": style.BLUE, "line_width": 1.3}}


class Sum(NamedTuple):
    field: ks.fields.Reconstruction
    scale: Scale
    explained: float
    cells: Cells
    liveliest: int

    @classmethod
    def of(cls, model: ks.Model, labels: tuple[int, ...]) -> "Sum":
        field, cells = ks.fields.Reconstruction(model, list(labels)), Cells(model.data)
        liveliest = cells.nearest(*map(field.liveliest_cell().__getitem__, cells.axes))
        return cls(field, Scale.of_data(model.data), field.explained, cells, liveliest)


class Rebuild(Section[Findings]):
    title = "Rebuild"
    follows = ("added", "time", "x", "y")

    def __init__(self, page: Host) -> None:
        super().__init__(page)
        self.choice = page.control(MultiChoice, "added", self._choose, value=[], margin=(4, 0))
        self.step = page.control(Slider, "time", value=0, margin=(10, 0, 0, 0))
        shortcuts = [
            Button(label, partial(self._shortcut, groups), f"Add up these groups: {', '.join(groups)}")
            for label, groups in SHORTCUTS.items()
        ]
        self.note, self.cell_note = Text("caption"), Text("caption", align="center")
        size = room(less=460, least=320), "max(50cqw - 10px, 300px)"
        self.maps = {name: FieldMap(f"{name} map", *size) for name in ("observed", "rebuilt")}
        for chart in self.maps.values():
            chart.figure.on_event(events.Tap, lambda tap: self.options.param.update(x=tap.x, y=tap.y))
        self.series = Curves("cell", 200, LINES)
        self._frames, self._trace = OnScreen(), OnScreen()
        self._marked: tuple[Cells, int] | None = None
        controls = stretching(self.choice, wrapping(*shortcuts, gap="6px", margin=(2, 0, 8, 0)), self.note, basis=380)
        maps = wrapping(*(chart.view for chart in self.maps.values()), gap="8px 20px")
        maps.styles = maps.styles | {"flex": "0 1 auto", "width": "max-content"}
        cell = pn.Row(self.cell_note, Buttons(*arrows(self._move)), sizing_mode="stretch_width", margin=0)
        self.view = stacked(self.step, measured(columns(maps, controls)), cell, self.series.view)

    def work(self, findings: Findings) -> Work:
        assert findings.geography is not None
        options, names = self.options, mode_names(findings.pairs)
        labels = [label for label in names if str(label) in options.added.split()]
        labels = labels if options.added else findings.leading(RANKED_WITHOUT_VERDICTS)
        yield partial(self.choice.show, labels, options={f"{name} (#{label})": label for label, name in names.items()})
        ks.progress.report("Rebuilding the field", 0, 0)
        total = cache.shared(analyses.of_model, findings.analysis.recipe, Sum.of, tuple(labels))
        yield partial(self.note.say, f"These modes account for {total.explained:.1%} of the variance about the mean.")
        for chart in self.maps.values():
            yield partial(chart.place, findings.geography)
        last = len(total.field.times) - 1
        row = max(last - 3, 0) if options.time is None else min(options.time, last)
        cell = total.liveliest if None in (options.x, options.y) else total.cells.nearest(options.x, options.y)
        yield from self._frames.renewed((total.field, row), self._draw_frames(total, row))
        yield from self._trace.renewed((total.field, cell), self._draw_cell(total, cell))

    def _shortcut(self, groups: tuple[str, ...]) -> None:
        if self.page.subject is not None:
            pairs = self.page.subject.pairs
            self._choose(pairs["mode"].values[np.isin(pairs["group"], groups)].tolist())

    def _choose(self, labels: list[int]) -> None:
        self.options.added = " ".join(map(str, sorted(labels)[:MOST_ADDED])) or "none"

    def _move(self, way: np.ndarray) -> None:
        if self._marked is not None:
            cells, cell = self._marked
            self._marked = cells, cells.beside(cell, way)
            x, y = cells.positions[self._marked[1]].tolist()
            self.options.param.update(x=x, y=y)

    def _draw_frames(self, total: Sum, row: int) -> Work:
        data, frame = total.field.data, total.field.frames(row).isel(time=0)
        when = time_name(data, total.field.rows[row])
        yield partial(self.step.show, row, end=len(total.field.times) - 1, reading=when)
        titles = ("Simulated", "Rebuilt from simulated data") if data.about.simulated else ("Observed", "Rebuilt")
        for (name, chart), title in zip(self.maps.items(), titles, strict=True):
            yield partial(chart.show, frame[name].real, total.scale, f"{title}, {when}")

    def _draw_cell(self, total: Sum, cell: int) -> Work:
        data, cells = total.field.data, total.cells
        series = total.field.series(**dict(zip(cells.axes, cells.positions[cell], strict=True)))
        times, across = style.time_axis(series["time"].values, data.time_unit)
        curves = [series[name].values.real for name in self.maps]
        yield partial(setattr, self, "_marked", (cells, cell))
        for chart in self.maps.values():
            yield partial(chart.put, "cell", *cells.positions[cell, :, None])
        lead = f"The cell at {cells.name(cell)}{' (simulated)' * data.about.simulated}."
        yield partial(self.cell_note.say, "Click either map for another cell.", lead)
        yield partial(self.series.show, times, curves, across, data.layout.units)
