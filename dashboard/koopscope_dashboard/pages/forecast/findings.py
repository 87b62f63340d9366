"""The forecasts behind the page, shared by all visitors, and the sentences that describe them."""

from typing import Any, NamedTuple

import numpy as np
import xarray as xr

import koopscope as ks
from koopscope.forecasting import METHODS, Outlook, choice
from koopscope.forecasting.timing import label
from koopscope.results.summary import duration
from koopscope_dashboard import analyses
from koopscope_dashboard.pages.forecast.choices import AUTOMATIC, Request
from koopscope_dashboard.recipes import Source
from koopscope_dashboard.wording import number
from koopscope_dashboard.work import cache


class Findings(NamedTuple):
    source: Source
    data: ks.Snapshots  # with every variable, even those hidden from the forecast
    request: Request
    outlook: Outlook
    skill: xr.Dataset  # of every method that suits the data
    forced: dict[str, Any]  # keywords of ks.forecast

    def after(self, lead: int) -> str:
        return duration(lead * self.data.dt, self.data.time_unit)

    def when(self, lead: int) -> str:
        return label(self.data, self.request.row, lead)


def findings_of(source: Source, request: Request, method: str, cut: float) -> Findings:
    outlook = cache.shared(_outlook, source, request, None, None)
    skill, forced = outlook.skill, {}
    if method != AUTOMATIC and method in skill["forecaster"]:
        tolerance = cut if cut and method == "koopman-modes" else None
        forced = {"method": method} | ({"tolerance": tolerance} if tolerance else {})
        outlook = cache.shared(_outlook, source, request, method, tolerance)
        skill = outlook.skill.combine_first(skill).sel(forecaster=skill["forecaster"].values)
    return Findings(source, analyses.load(source), request, outlook, skill, forced)


def densities_of(source: Source, request: Request) -> xr.Dataset | None:
    try:
        return ks.forecasting.densities(_observed(source, request), request.horizon, start=request.row)
    except ks.DataError:
        return None  # too short or too wide a record; the fan chart stands alone


def _observed(source: Source, request: Request) -> ks.Snapshots:
    data = analyses.load(source)
    return data.variable(request.alone) if request.alone else data


def _outlook(source: Source, request: Request, method: str | None, tolerance: float | None) -> Outlook:
    return Outlook(_observed(source, request), request.horizon, start=request.row, method=method, tolerance=tolerance)


def headline(findings: Findings, track: xr.Dataset, subject: str, units: str, lead: int) -> str:
    mean, lower, upper, observed = (
        track[name].sel(lead=lead).item() for name in ("mean", "lower", "upper", "observed")
    )
    digits = int(np.clip(1 - np.floor(np.log10(max((upper - lower) / 2, 1e-4 * abs(mean), 1e-12))), 0, 12))

    def figure(value: float) -> str:
        return f"{value:z,.{digits}f}".replace("-", "−")

    outcome = "" if np.isnan(observed) else f"; it turned out to be {figure(observed)}"
    errors = findings.skill["error"].sel(lead=lead, method="nearest")
    key, unit = findings.outlook.method, f" {units}" * (units not in ("", "1", "fraction"))
    own, rival = (number(errors.sel(forecaster=name).item(), 2) for name in (key, choice.best_baseline(errors, key)))
    return (
        f"{findings.after(lead)} ahead ({findings.when(lead)}), {subject} is forecast to be {figure(mean)}{unit} "
        f"(90% band: {figure(lower)} to {figure(upper)}){outcome}. In tests, {choice.name_of(key)} had {own} of "
        f"climatology's error, and the best {'other ' * METHODS[key].is_baseline}baseline {rival}."
    )
