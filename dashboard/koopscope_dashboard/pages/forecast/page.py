"""The Forecast page: a forecast with its spread, beside what plain methods would have scored."""

from functools import partial

import numpy as np
import panel as pn
import xarray as xr

import koopscope as ks
from koopscope.fields.sea_ice import is_sea_ice
from koopscope.forecasting.past import FEWEST_ROWS
from koopscope.lazy import lazy
from koopscope.records import RECORDS
from koopscope_dashboard import analyses, cache
from koopscope_dashboard.jobs import Work
from koopscope_dashboard.pages.base import Page, Suggestion, columns
from koopscope_dashboard.pages.forecast import choices
from koopscope_dashboard.pages.forecast.cell import place_of
from koopscope_dashboard.pages.forecast.choices import ForecastOptions
from koopscope_dashboard.pages.forecast.density import Density
from koopscope_dashboard.pages.forecast.findings import Findings, findings_of, headline
from koopscope_dashboard.pages.forecast.maps import Maps
from koopscope_dashboard.pages.forecast.scores import Scores, framed
from koopscope_dashboard.pages.forecast.steering import Steering
from koopscope_dashboard.plots.forecast import FanChart
from koopscope_dashboard.recipes import Source
from koopscope_dashboard.store import Store
from koopscope_dashboard.text import Text

OBSERVED, SIMULATED, SERIES = "sea-ice", "simulated-arctic", "lorenz"
STEADY_AFTER = 0.25  # seconds; a slider that is still moving starts no backtest
SHORTEST_HISTORY = 24  # steps before the start, in the fan chart


class ForecastPage(Page):
    options_kind = ForecastOptions
    uses = ("source", "count")

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.options = options = store.options(ForecastOptions)
        self.findings: Findings | None = None
        self._forecasting, self._drawing = self.new_job(), self.new_job()
        self.suggestion, self.steering, self.scores = Suggestion(store), Steering(options), Scores()
        self.fan, self.caption = FanChart("fan", 330), Text("caption")
        self._variables = pn.Row(self.steering.variable.widget, self.steering.partial.widget, margin=(4, 0, 0, -10))
        self._fan_view = framed(self.fan.figure, self._variables, self.caption, basis=340)
        self._charts = pn.Column(sizing_mode="stretch_width", margin=0)
        self._arranged: list[pn.viewable.Viewable] = []
        parts = (self.headline, self.steering.view, self._charts, self.method)
        self._body = pn.Column(*parts, sizing_mode="stretch_width", margin=0)
        self.view = pn.Column(self.suggestion.view, self._body, sizing_mode="stretch_width", margin=0)
        self.set_theme(store.dark)
        options.on_change(lambda: self._react(anew=True), "start", "horizon", "method", "cut", "partial")
        options.on_change(lambda: self._react(anew=False), "lead", "third_map", "cell")
        options.on_change(lambda: self._react(anew=options.partial), "variable")

    @lazy
    def maps(self) -> Maps:
        return Maps(self.steering)

    @lazy
    def density(self) -> Density:
        return Density()

    @staticmethod
    def default_source() -> str:
        return OBSERVED if RECORDS[OBSERVED].at_hand() else SIMULATED

    @staticmethod
    def suits(store: Store) -> bool:
        return store.opened is None or not _objection(store.opened)

    def set_theme(self, dark: bool) -> None:
        self.fan.set_theme(dark)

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

    def _react(self, anew: bool) -> None:
        if self.shown:
            (self.refresh if anew else self._redraw)()

    def _forecast(self, source: Source) -> Work:
        data = cache.shared(analyses.load, source)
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
        column = self.maps.picker.chosen(findings) if is_map else choices.column_of(self.options, data)
        track = findings.outlook.track(0 if findings.request.alone else column, history)
        yield partial(self._show, findings, track, column, lead)
        yield from (self.maps if is_map else self.density).draw(findings, lead)

    def _arrange(self, data: ks.Snapshots) -> None:
        charts: list[pn.viewable.Viewable] = [
            self._fan_view,
            self.scores.error_view,
            *self.scores.accuracy_views * is_sea_ice(data),
        ]
        if choices.is_map(data):
            charts[:0] = self.maps.views
        else:
            charts.insert(1, self.density.view)
        if charts != self._arranged:
            self._fan_view[1] = self.maps.picker.view if choices.is_map(data) else self._variables
            # Figures that join a FlexBox already on screen would miss the theme.
            self._arranged, self._charts.objects = charts, [columns(*charts)]
        self._charts.visible = True

    def _show(self, findings: Findings, track: xr.Dataset, column: int | None, lead: int) -> None:
        data, units, hint = findings.data, findings.data.layout.units, ""
        if column is None:
            name, subject, units, hint = "extent", "the extent", "million km²", "Click a map for one cell."
        elif choices.is_map(data):
            name, subject = str(data.layout.grid.attrs.get("long_name", "value")), "the marked cell"
            hint = f"The cell at {place_of(data, column)}. Click a map for another."
        else:
            name = subject = "the value at " * choices.is_profile(data) + choices.title_of(data, column)
        if np.iscomplexobj(data.states):
            name, subject = f"Re {name}", f"the real part of {subject}"
        self.headline.say(headline(findings, track, subject, units, lead), lead=f"{data.about.title}.")
        self.caption.say(
            "On the maps, the forecast's ice edge is orange and the data's is pink. " * is_sea_ice(data) + hint
        )
        self.fan.show(track, data.time_unit, f"{name} ({units})" if units else name, lead)
        self.scores.show(findings, lead)


def _objection(data: ks.Snapshots) -> str:
    if not data.is_series:
        return "This source is many short trajectories, and a forecast needs one long one."
    if len(data.states) < FEWEST_ROWS - 1:
        return f"This source has {len(data.states)} snapshots, which is too few to test a forecast on."
    return ""
