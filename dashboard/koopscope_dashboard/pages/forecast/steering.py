"""The controls whose ranges and labels depend on the source."""

from collections.abc import Callable
from functools import partial
from typing import Any

import panel as pn
import panel_material_ui as pmui

import koopscope as ks
from koopscope.forecasting import METHODS
from koopscope.forecasting.timing import label
from koopscope.results.summary import duration
from koopscope_dashboard.controls import Control
from koopscope_dashboard.pages.forecast import choices
from koopscope_dashboard.pages.forecast.choices import AUTOMATIC, ForecastOptions, Request


class Steering:
    def __init__(self, options: ForecastOptions) -> None:
        self.options = options
        self._data: ks.Snapshots | None = None
        slider = partial(pmui.IntSlider, start=1, end=2, show_value=False, tooltips=False, margin=(2, 10))
        select = partial(pmui.Select, margin=(6, 10))
        self.start = self._control("start", slider, 170, self._move_start)
        self.horizon, self.lead = self._control("horizon", slider, 150), self._control("lead", slider, 130)
        self.method = self._control("method", select, 180)
        self.variable, self.third_map = self._control("variable", select, 150), self._control("third_map", select, 170)
        self.cut = self._control("cut", partial(pmui.FloatSlider, end=1, step=0.01, margin=(2, 10)), 190)
        self.partial = self._control("partial", partial(pmui.Switch, margin=10), 180)
        for control in (self.variable, self.third_map, self.cut, self.partial):
            control.widget.visible = False
        widgets = (
            control.widget for control in (self.start, self.horizon, self.lead, self.method, self.cut, self.third_map)
        )
        self.view = pn.FlexBox(*widgets, align_items="center", sizing_mode="stretch_width", margin=(4, 0, 0, -10))

    def _control(self, name: str, kind: Callable[..., Any], width: int, on_change: Any = None) -> Control:
        parameter = self.options.param[name]
        room = {"sizing_mode": "stretch_width", "max_width": 280, "styles": {"flex": f"1 1 {width}px"}}
        widget = kind(label=parameter.label, description=parameter.doc, size="small", **room)
        return Control(widget, on_change or partial(setattr, self.options, name))

    def _move_start(self, row: int) -> None:
        if self._data is not None:
            self.options.start = choices.start_text(self._data, min(row, len(self._data.states) - 1))

    def show(self, data: ks.Snapshots, request: Request) -> None:
        self._data, options, last = data, self.options, len(data.states) - 1
        lead = choices.lead_of(options, request.horizon)

        def span(steps: int) -> str:
            return duration(steps * data.dt, data.time_unit)

        where = label(data, request.row)
        self.start.show(request.row, start=min(choices.earliest_row(data), last - 1), end=last, label=f"Start: {where}")
        longest = max(choices.longest_horizon(data, request.row), 2)
        self.horizon.show(request.horizon, end=longest, label=f"Horizon: {span(request.horizon)}")
        self.lead.show(lead, end=max(request.horizon, 2), label=f"Lead: {span(lead)}")
        self.cut.show(options.cut)
        self.third_map.widget.visible = is_map = choices.is_map(data)
        if not is_map:
            column = choices.column_of(options, data)
            self.variable.show(data.layout.names[column], options=choices.listed(data, column))
        self.variable.widget.visible = has_choice = data.variables > 1 and not is_map
        self.partial.show(options.partial, visible=has_choice and not data.layout.is_gridded)

    def offer(self, methods: list[str]) -> None:
        """Only the methods that suit the data."""
        method = self.options.method if self.options.method in methods else AUTOMATIC
        self.method.show(
            method, options={"Best in a backtest": AUTOMATIC} | {METHODS[key].title: key for key in methods}
        )
        self.cut.widget.visible = method == "koopman-modes"
