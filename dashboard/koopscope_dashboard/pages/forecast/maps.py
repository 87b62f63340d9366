"""A field's forecast beside the data and a third map."""

from functools import partial

import numpy as np
from bokeh import events

from koopscope.fields.sea_ice import is_sea_ice
from koopscope_dashboard.pages.cells import Cells, arrows
from koopscope_dashboard.pages.forecast.findings import Findings
from koopscope_dashboard.pages.forecast.steering import Steering
from koopscope_dashboard.parts import Action, Buttons
from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.field_map import FieldMap, Scale
from koopscope_dashboard.plots.forecast import EdgedMap
from koopscope_dashboard.plots.geography import Geography
from koopscope_dashboard.plots.names import with_units
from koopscope_dashboard.work import cache
from koopscope_dashboard.work.jobs import Work

THIRD = "max(100cqw / 3 - 14px, 205px)"


class Maps:
    def __init__(self, steering: Steering, height: str) -> None:
        self.options, self._third = steering.options, steering.third_map
        self._edged = [EdgedMap(f"{name} map", height, THIRD) for name in ("forecast", "outcome")]
        self.maps = [*self._edged, FieldMap("third map", height, THIRD)]
        for chart in self.maps:
            chart.figure.on_event(events.Tap, lambda tap: self.pick(tap.x, tap.y))
        back = Action(
            "↺", "Back to the default: the extent, or the least certain cell", partial(self.options.reset, "cell")
        )
        self.buttons = Buttons(*arrows(self.move), back, align="center")
        self._findings: Findings | None = None

    def chosen(self, findings: Findings) -> int | None:
        """The cell in the fan chart; None for the extent of sea ice."""
        if self.options.cell is not None and self.options.cell < findings.data.variables:
            return self.options.cell
        return None if is_sea_ice(findings.data) else int(findings.outlook.std[-1].argmax())

    def pick(self, x: float, y: float) -> None:
        if self._findings is not None:
            self.options.cell = self._cells.nearest(x, y)

    def move(self, way: np.ndarray) -> None:
        if self._findings is None:
            return
        if (cell := self.chosen(self._findings)) is None:
            self.pick(*self._cells.positions.mean(axis=0))
        else:
            self.options.cell = self._cells.beside(cell, way)

    def draw(self, findings: Findings, lead: int) -> Work:
        data, outlook = findings.data, findings.outlook
        future, observed = outlook.dataset(lead).isel(lead=0), outlook.observed(lead).isel(lead=0).real
        mean, units, is_known = future["mean"].real, data.layout.units, bool(observed.notnull().any())
        named = partial(with_units, units=units)
        scale, limit = cache.shared(Scale.of_data, data), float(np.quantile(outlook.std[-1], 0.995)) or 1.0
        when, ahead = findings.when(lead), findings.after(lead)
        thirds = {"spread": (future["std"], Scale(style.AMPLITUDE, 0, limit, named("standard deviation")), "Spread")}
        if is_sea_ice(data):
            chance = Scale(style.RESIDUAL, 0, 1, "probability of at least 15% ice")
            thirds = {"probability": (future["probability"], chance, "Probability of ice")} | thirds
        if is_known:
            errors = Scale.about_zero(2 * limit, named("forecast − data"))
            thirds = {"error": (mean - observed, errors, "Error")} | thirds
        third = self.options.third_map if self.options.third_map in thirds else next(iter(thirds))
        origin = "Simulated" if data.about.simulated else "Observed"
        pictures = [
            (mean, scale, f"Forecast {ahead} ahead" + " (simulated)" * data.about.simulated),
            (observed, scale, f"{origin}, {when}")
            if is_known
            else (outlook.observed(0).isel(lead=0).real, scale, f"Last {origin.lower()}, {findings.when(0)}"),
            thirds[third],
        ]
        edges = ({"forecast": mean} | ({"observed": observed} if is_known else {})) if is_sea_ice(data) else {}
        geography, cells = cache.shared(Geography, data), cache.shared(Cells, data)
        for chart, picture in zip(self.maps, pictures, strict=True):
            yield partial(chart.place, geography)
            yield partial(chart.show, *picture)
        for edged in self._edged:
            yield partial(edged.show_edges, **edges)
        yield partial(self._mark, findings, cells)
        yield partial(self._third.show, third, options={title: key for key, (*_, title) in thirds.items()})

    def _mark(self, findings: Findings, cells: Cells) -> None:
        self._findings, self._cells, cell = findings, cells, self.chosen(findings)
        for chart in self.maps:
            chart.put("cell", *cells.positions[[] if cell is None else [cell]].T)
