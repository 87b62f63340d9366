"""The Forecast page: a forecast with its spread, beside what plain methods would have scored."""

from functools import partial

import numpy as np
import panel as pn
import xarray as xr

import koopscope as ks
from koopscope.fields.sea_ice import is_sea_ice
from koopscope.forecasting.past import FEWEST_ROWS
from koopscope.lazy import lazy
from koopscope_dashboard import analyses
from koopscope_dashboard.pages.arctic import arctic
from koopscope_dashboard.pages.base import Page, Suggestion, columns, stretching
from koopscope_dashboard.pages.cells import Cells
from koopscope_dashboard.pages.forecast import choices
from koopscope_dashboard.pages.forecast.choices import ForecastOptions
from koopscope_dashboard.pages.forecast.density import Density
from koopscope_dashboard.pages.forecast.findings import Findings, findings_of, headline
from koopscope_dashboard.pages.forecast.maps import Maps
from koopscope_dashboard.pages.forecast.scores import Accuracy, Errors
from koopscope_dashboard.pages.forecast.steering import Steering
from koopscope_dashboard.parts import Text, stacked
from koopscope_dashboard.plots.drawing import measured, room
from koopscope_dashboard.plots.forecast import FanChart
from koopscope_dashboard.plots.names import with_units
from koopscope_dashboard.recipes import Source
from koopscope_dashboard.store import Store
from koopscope_dashboard.work import cache
from koopscope_dashboard.work.jobs import Work

SERIES = "lorenz"
STEADY_AFTER = 0.25  # seconds; a slider that is still moving starts no backtest
SHORTEST_HISTORY = 24  # steps before the start, in the fan chart
HEIGHT, MAP_HEIGHT = room(less=270, share=0.58, least=250), room(less=335, share=0.58, least=268)


class ForecastPage(Page):
    options_kind = ForecastOptions
    uses = ("source", "count")
    default_source = staticmethod(arctic)

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.findings: Findings | None = None
        self._forecasting, self._drawing = self.new_job(), self.new_job()
        self.suggestion, self.steering, self.errors = Suggestion(store), Steering(self), Errors()
        self.controls = self.steering.view
        self.fan, self.caption = self.themed(FanChart(HEIGHT)), Text("small", align="center")
        self._foot = pn.Row(self.caption, sizing_mode="stretch_width", margin=0)
        self._fan_view = stretching(self.fan.view, self._foot, basis=330)
        self._charts = measured(columns())
        self._body = stacked(self.headline, self._charts, self.method)
        self.view = stacked(self.suggestion.view, self._body)
        self.on_change(self.refresh, "start", "horizon", "method", "cut", "partial")
        self.on_change(self._redraw, "lead", "third_map", "cell")
        self.on_change(lambda: self.refresh() if self.options.partial else self._redraw(), "variable")

    @lazy
    def maps(self) -> Maps:
        return Maps(self.steering, MAP_HEIGHT)

    @lazy
    def density(self) -> Density:
        return Density(HEIGHT)

    @lazy
    def accuracy(self) -> Accuracy:
        return Accuracy()

    @staticmethod
    def suits(store: Store) -> bool:
        return store.opened is None or not _objection(store.opened)

    def refresh(self) -> None:
        self.pause()
        if self.store.recipe is None:
            return
        objection = "" if self.store.opened is None else _objection(self.store.opened)
        source = self.store.recipe.source
        if self.findings is not None and self.findings.source.key != source.key:
            self.findings, self._charts.visible = None, False  # another source's picture would mislead
            self.headline.say("")
            self.method.say("")
        self._body.visible = not objection
        self.store.activity.problem = ""
        if objection:
            self.suggestion.offer(objection, SERIES)
        else:
            self.suggestion.withdraw()
            self._forecasting.start(self._forecast(source))

    def result(self) -> xr.Dataset | None:
        return None if self.findings is None else self.findings.outlook.dataset()

    def script(self) -> str:
        assert self.findings is not None
        row, horizon, alone = self.findings.request
        forced = "".join(f", {name}={value!r}" for name, value in self.findings.forced.items())
        return f"result = ks.forecast(data{f'.variable({alone!r})' * bool(alone)}, {horizon}, start={row}{forced})"

    def _forecast(self, source: Source) -> Work:
        data = analyses.load(source)
        request = choices.request_of(self.options, data)
        yield partial(self.steering.show, data, request)
        if self.findings is not None and self.findings.request != request:
            yield STEADY_AFTER
        yield partial(self._adopt, findings_of(source, request, self.options.method, self.options.cut))

    def _adopt(self, findings: Findings) -> None:
        self.findings = findings
        self.steering.offer(findings.skill["forecaster"].values.tolist())
        self.method.say(
            f"{findings.outlook.summary} Nothing after the start went into the choice, the forecast or its band."
        )
        self._redraw()

    def _redraw(self) -> None:
        if self.findings is not None:
            self._drawing.start(self._draw(self.findings))

    def _draw(self, findings: Findings) -> Work:
        data, lead = findings.data, choices.lead_of(self.options, findings.request.horizon)
        is_map, history = choices.is_map(data), max(findings.request.horizon, SHORTEST_HISTORY)
        yield partial(self.steering.show, data, choices.request_of(self.options, data))
        yield partial(self._arrange, data)
        column = self.maps.chosen(findings) if is_map else choices.column_of(self.options, data)
        track = findings.outlook.track(0 if findings.request.alone else column, history)
        place = cache.shared(Cells, data).name(column) if is_map and column is not None else ""
        yield partial(self._show, findings, track, column, place, lead)
        yield from (self.maps if is_map else self.density).draw(findings, lead)

    def _arrange(self, data: ks.Snapshots) -> None:
        if choices.is_map(data):
            charts = [*(chart.view for chart in self.maps.maps), self._fan_view, self.errors.view]
        else:
            charts = [self._fan_view, self.density.view, self.errors.view]
        charts += self.accuracy.views if is_sea_ice(data) else []
        self.errors.level_with(HEIGHT if choices.is_map(data) and not is_sea_ice(data) else None)
        if charts != self._charts.objects:
            self._foot.objects = [self.caption, self.maps.buttons] if choices.is_map(data) else [self.caption]
            self._charts.objects = charts
        self._charts.visible = True

    def _show(self, findings: Findings, track: xr.Dataset, column: int | None, place: str, lead: int) -> None:
        data, units, hint = findings.data, findings.data.layout.units, ""
        if column is None:
            name, subject, units, hint = "extent", "the extent", "million km²", "Click a map for one cell."
        elif choices.is_map(data):
            name, subject = str(data.layout.grid.attrs.get("long_name", "value")), "the marked cell"
            hint = f"The cell at {place}. Click a map for another."
        else:
            name = subject = "the value at " * choices.is_profile(data) + choices.title_of(data, column)
        if np.iscomplexobj(data.states):
            name, subject = f"Re {name}", f"the real part of {subject}"
        self.headline.say(headline(findings, track, subject, units, lead), lead=f"{data.about.title}.")
        self.caption.say("Ice edges: orange is the forecast's, pink the data's. " * is_sea_ice(data) + hint)
        self.fan.show(track, data.time_unit, with_units(name, units), lead)
        self.errors.show(findings)
        if "accuracy" in findings.skill:
            self.accuracy.show(findings, lead)


def _objection(data: ks.Snapshots) -> str:
    if not data.is_series:
        return "This source is many short trajectories, and a forecast needs one long one."
    if len(data.states) < FEWEST_ROWS - 1:
        return f"This source has {len(data.states)} snapshots, which is too few to test a forecast on."
    return ""
