"""How every method did before the start."""

import calendar

import panel as pn
import xarray as xr
from bokeh.plotting import figure

from koopscope.results.summary import plural
from koopscope_dashboard.island import Island
from koopscope_dashboard.pages.base import stretching
from koopscope_dashboard.pages.forecast.findings import Findings
from koopscope_dashboard.plots.skill import ErrorChart, SkillChart


def framed(plot: figure, *others: pn.viewable.Viewable, basis: int) -> pn.Column:
    pane = pn.pane.Bokeh(plot, sizing_mode="stretch_width", margin=0)
    return stretching(Island(pane, sizing_mode="stretch_width", height=plot.height), *others, basis=basis)


class Scores:
    def __init__(self) -> None:
        self.error = ErrorChart("error", 330)
        self.by_lead, self.by_month = (
            SkillChart(f"accuracy by {name}", 270, "accuracy (%)") for name in ("lead", "month")
        )
        months = dict(enumerate(calendar.month_abbr[1:], 1))
        self.by_month.figure.xaxis.update(ticker=list(months), major_label_overrides=months)
        self.error_view = framed(self.error.figure, basis=560)
        self.accuracy_views = [framed(chart.figure, basis=400) for chart in (self.by_lead, self.by_month)]

    def show(self, findings: Findings, lead: int) -> None:
        skill, shown, data = findings.skill, findings.outlook.method, findings.data
        across, timed = f"lead ({plural(data.time_unit)})", skill.assign_coords(lead=skill["lead"] * data.dt)
        title = f"Error in tests from {skill.sizes['start']:,} earlier starts"
        self.error.show_errors(timed["error"], shown, across, title)
        if "accuracy" in skill:
            by_lead = timed["accuracy"].mean("start")
            self.by_lead.show(by_lead, shown, across, "Cells on the right side of the ice edge", _limits(by_lead))
            now = skill["accuracy"].sel(lead=lead, method="nearest")
            by_month = now.groupby(now["time"].dt.month).mean().transpose("forecaster", "month")
            title = f"The same by calendar month, {findings.after(int(now['lead']))} ahead"
            self.by_month.show(by_month, shown, "month forecast", title, _limits(by_month))


def _limits(scores: xr.DataArray) -> tuple[float, float]:
    return scores.min().item() - 0.5, scores.max().item() + 0.5
