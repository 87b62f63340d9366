"""The controls whose ranges and labels depend on the source."""

import koopscope as ks
from koopscope.forecasting import METHODS
from koopscope.forecasting.timing import label
from koopscope.results.summary import duration
from koopscope_dashboard.pages.base import Page
from koopscope_dashboard.pages.forecast import choices
from koopscope_dashboard.pages.forecast.choices import AUTOMATIC, Request
from koopscope_dashboard.parts import Select, Slider, Switch, stacked


class Steering:
    def __init__(self, page: Page) -> None:
        self.options, control = page.options, page.control
        self._data: ks.Snapshots | None = None
        self.start = control(Slider, "start", self._move_start, value=0, reading="…")
        self.horizon, self.lead = (control(Slider, name, value=1, start=1, end=2) for name in ("horizon", "lead"))
        self.method, self.cut = control(Select, "method"), control(Slider, "cut", value=0, step=0.01, visible=False)
        self.variable, self.third_map = (control(Select, name, visible=False) for name in ("variable", "third_map"))
        self.partial = control(Switch, "partial", visible=False)
        times = self.start, self.horizon, self.lead
        self.view = stacked(*times, self.method, self.cut, self.variable, self.partial, self.third_map)
        self.offer(list(METHODS))

    def _move_start(self, row: int) -> None:
        if self._data is not None:
            self.options.start = choices.start_text(self._data, min(row, len(self._data.states) - 1))

    def show(self, data: ks.Snapshots, request: Request) -> None:
        self._data, options, last = data, self.options, len(data.states) - 1
        lead = choices.lead_of(options, request.horizon)

        def span(steps: int) -> str:
            return duration(steps * data.dt, data.time_unit)

        where = label(data, request.row)
        self.start.show(request.row, start=min(choices.earliest_row(data), last - 1), end=last, reading=where)
        longest = max(choices.longest_horizon(data, request.row), 2)
        self.horizon.show(request.horizon, end=longest, reading=span(request.horizon))
        self.lead.show(lead, end=max(request.horizon, 2), reading=span(lead))
        self.cut.show(options.cut)
        self.third_map.visible = is_map = choices.is_map(data)
        if not is_map:
            column = choices.column_of(options, data)
            self.variable.show(data.layout.names[column], options=choices.listed(data, column))
        self.variable.visible = has_choice = data.variables > 1 and not is_map
        self.partial.show(options.partial, visible=has_choice and not data.layout.is_gridded)

    def offer(self, methods: list[str]) -> None:
        """Only the methods that suit the data."""
        method = self.options.method if self.options.method in methods else AUTOMATIC
        self.method.show(
            method, options={"Best in a backtest": AUTOMATIC} | {METHODS[key].title: key for key in methods}
        )
        self.cut.visible = method == "koopman-modes"
