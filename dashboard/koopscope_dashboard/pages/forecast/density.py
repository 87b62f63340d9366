"""A series' whole forecast density, over the states that the record has visited."""

from functools import partial

import numpy as np
import xarray as xr

from koopscope.forecasting.choice import overall
from koopscope_dashboard.pages.base import stretching
from koopscope_dashboard.pages.forecast.choices import title_of
from koopscope_dashboard.pages.forecast.findings import Findings, densities_of
from koopscope_dashboard.parts import Text
from koopscope_dashboard.plots.forecast import DensityChart
from koopscope_dashboard.work import cache
from koopscope_dashboard.work.jobs import Work

FAR_WORSE = 5  # times the error of the method on show


class Density:
    def __init__(self, height: str) -> None:
        self.chart, self.note = DensityChart(height), Text("small")
        self.view = stretching(self.chart.view, self.note, basis=340)
        self._placed: xr.Dataset | None = None

    def draw(self, findings: Findings, lead: int) -> Work:
        densities = cache.shared(densities_of, findings.source, findings.request)
        yield partial(self._show, findings, densities, lead)

    def _show(self, findings: Findings, densities: xr.Dataset | None, lead: int) -> None:
        self.view.visible = densities is not None
        if densities is None:
            return
        data, request = findings.data, findings.request
        # The plane is of the first variable and the last. A lone variable is set against its own past.
        first, last = title_of(data, 0), title_of(data, -1)
        lag = 0 if data.variables > 1 else max(request.horizon // 20, 1)

        def plane(rows: np.ndarray) -> np.ndarray:
            return np.c_[data.states[rows, 0], data.states[(rows - lag).clip(min=0), -1]].real

        if densities is not self._placed:
            self._placed = densities
            earlier = f", {findings.after(lag)} earlier" * (lag > 0)
            self.chart.place(plane(densities["row"].values), first, last + earlier)
        seen = f" from {request.alone} alone" * bool(request.alone)
        delays = f", through {densities.attrs['delays']} delays" * (densities.attrs["delays"] > 1)
        self.note.say(f"A diffusion forecast{seen}{delays}. Grey: earlier states. Red: the outcome.{_doubt(findings)}")
        rows = np.arange(request.row, min(request.row + lead + 1, len(data.states)))
        title = f"Where the state may be {findings.after(lead)} ahead"
        self.chart.show(densities["density"].values[lead], plane(rows), len(rows) > lead, title)


def _doubt(findings: Findings) -> str:
    errors = overall(findings.skill["error"]).to_series()
    if errors.get("diffusion", 0) > FAR_WORSE * errors[findings.outlook.method]:
        return " It can only revisit earlier states, and did far worse in tests than the fan chart's method."
    return ""
