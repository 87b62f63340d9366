"""How every method did before the start."""

import calendar

import xarray as xr

from koopscope.results.summary import plural
from koopscope_dashboard.pages.base import stretching
from koopscope_dashboard.pages.forecast.findings import Findings
from koopscope_dashboard.plots.drawing import room
from koopscope_dashboard.plots.skill import ErrorChart, SkillChart

HEIGHT = room(less=200, share=0.42, least=235)


class Errors:
    def __init__(self) -> None:
        self.chart = ErrorChart(HEIGHT)
        self.view = stretching(self.chart.view, basis=500)

    def level_with(self, height: str | None) -> None:
        """Take the height of the chart beside it, or else its own."""
        self.chart.figure.styles = self.chart.figure.styles | {"height": height or HEIGHT}

    def show(self, findings: Findings) -> None:
        errors, across = _timed(findings, "error")
        title = f"Error in tests from {findings.skill.sizes['start']:,} earlier starts"
        self.chart.show_errors(errors, findings.outlook.method, across, title)


class Accuracy:
    """For sea ice: the share of cells on the right side of its edge."""

    def __init__(self) -> None:
        self.by_lead, self.by_month = (
            SkillChart(f"accuracy by {name}", HEIGHT, "accuracy (%)") for name in ("lead", "month")
        )
        self.by_month.ticks(0, {month: calendar.month_abbr[month] for month in range(1, 13, 2)})
        self.views = [stretching(chart.view, basis=240) for chart in (self.by_lead, self.by_month)]

    def show(self, findings: Findings, lead: int) -> None:
        shown, (accuracy, across) = findings.outlook.method, _timed(findings, "accuracy")
        by_lead, now = accuracy.mean("start"), findings.skill["accuracy"].sel(lead=lead, method="nearest")
        by_month = now.groupby(now["time"].dt.month).mean().transpose("forecaster", "month")
        self.by_lead.show(by_lead, shown, across, "Cells on the right side of the edge", _limits(by_lead))
        title = f"By month, {findings.after(int(now['lead']))} ahead"
        self.by_month.show(by_month, shown, "month forecast", title, _limits(by_month))


def _timed(findings: Findings, score: str) -> tuple[xr.DataArray, str]:
    """With its leads in units of time, and their label."""
    scores, data = findings.skill[score], findings.data
    return scores.assign_coords(lead=scores["lead"] * data.dt), f"lead ({plural(data.time_unit)})"


def _limits(scores: xr.DataArray) -> tuple[float, float]:
    return scores.min().item() - 0.5, scores.max().item() + 0.5
