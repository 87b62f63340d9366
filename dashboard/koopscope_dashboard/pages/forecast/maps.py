"""A field's forecast beside the data and a third map."""

from functools import partial

import numpy as np
import panel as pn
import xarray as xr
from bokeh import events

import koopscope as ks
from koopscope.fields.sea_ice import is_sea_ice
from koopscope_dashboard import cache
from koopscope_dashboard.island import Island
from koopscope_dashboard.jobs import Work
from koopscope_dashboard.pages.forecast.cell import CellPicker, position_of
from koopscope_dashboard.pages.forecast.findings import Findings
from koopscope_dashboard.pages.forecast.steering import Steering
from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.field_map import FieldMap, Scale
from koopscope_dashboard.plots.forecast import IceEdges
from koopscope_dashboard.plots.geography import Geography

TALL, WIDE = (305, 430), (430, 260)  # three in a row, or two
WIDE_ASPECT = 1.3


class Maps:
    def __init__(self, steering: Steering) -> None:
        self.options, self._third = steering.options, steering.third_map
        self.picker = CellPicker(self.options)
        self.maps = [FieldMap(f"{name} map", TALL, named=name == "third") for name in ("forecast", "outcome", "third")]
        self._edges = [IceEdges(chart, observed=style.PURPLE, forecast=style.ORANGE) for chart in self.maps[:2]]
        for chart in self.maps:
            chart.figure.on_event(events.Tap, lambda tap: self.picker.pick(tap.x, tap.y))
        self.views = [Island(pn.pane.Bokeh(chart.figure, margin=0)) for chart in self.maps]

    def draw(self, findings: Findings, lead: int) -> Work:
        data, outlook = findings.data, findings.outlook
        future, observed = outlook.dataset(lead).isel(lead=0), outlook.observed(lead).isel(lead=0).real
        mean, units, is_known = future["mean"].real, data.layout.units, bool(observed.notnull().any())
        named = (lambda name: f"{name} ({units})") if units else str
        scale, limit = cache.shared(_scale, data), float(np.quantile(outlook.std[-1], 0.995)) or 1.0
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
        edges = {"forecast": mean, "observed": observed if is_known else None} if is_sea_ice(data) else {}
        yield partial(self._show, findings, cache.shared(Geography, data), pictures, edges)
        yield partial(self._third.show, third, options={title: key for key, (*_, title) in thirds.items()})

    def _show(
        self,
        findings: Findings,
        geography: Geography,
        pictures: list[tuple[xr.DataArray, Scale, str]],
        edges: dict[str, xr.DataArray | None],
    ) -> None:
        cell = self.picker.chosen(findings)
        self.picker.show(findings.data, cell)
        for chart, picture in zip(self.maps, pictures, strict=True):
            chart.place(geography, WIDE if geography.aspect > WIDE_ASPECT else TALL)
            chart.show(*picture)
            chart.mark_cell(None if cell is None else position_of(findings.data, cell))
        for lines in self._edges:
            lines.show(**edges)


def _scale(data: ks.Snapshots) -> Scale:
    if np.iscomplexobj(data.states):
        return Scale.about_zero(float(np.abs(data.states[-1]).max()), "real part")
    return Scale.of_data(data)
