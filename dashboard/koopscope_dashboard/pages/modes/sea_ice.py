"""The sections that only sea ice has."""

from functools import partial

import panel as pn
import xarray as xr

import koopscope as ks
from koopscope.fields import sea_ice
from koopscope_dashboard.island import Island
from koopscope_dashboard.jobs import Work
from koopscope_dashboard.pages.base import columns, stretching
from koopscope_dashboard.pages.modes.section import Findings, Host, Section
from koopscope_dashboard.plots import fields, style
from koopscope_dashboard.plots.field_map import FieldMap, Scale, robust_limit
from koopscope_dashboard.plots.live import LiveChart
from koopscope_dashboard.text import Text

MOST_SHARED_MODES = 14


class Seas(Section):
    title = "Extent and seas"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.extent_note, self.share_note = (
            Text("caption", margin=(10, 0, 0, 0)),
            Text("caption", margin=(10, 0, 4, 0)),
        )
        self.extent, self.shares = LiveChart(height=280), LiveChart(height=420)
        self.view = pn.Column(
            self.extent_note, self.extent.view, self.share_note, self.shares.view, sizing_mode="stretch_width", margin=0
        )

    def work(self, findings: Findings) -> Work:
        data = findings.model.data
        words = "Extent is the area of cells with at least 15% ice; the pole hole counts as ice."
        yield partial(self.extent_note.say, words, f"{data.about.title}.")
        yield partial(self.extent.replace, fields.extent(sea_ice.extent(data)))
        modes = findings.trusted if findings.pairs.attrs["held_out_pairs"] else findings.pairs
        modes = modes.isel(mode=slice(MOST_SHARED_MODES)).sortby(["group", "frequency"])
        names = [f"{fields.mode_name(modes.sel(mode=label))} (#{label})" for label in modes["mode"].values]
        yield partial(
            self.share_note.say,
            "Percent of each mode's area-weighted squared amplitude that lies in each sea.",
            "Where each mode lives.",
        )
        yield partial(self.shares.replace, fields.shares(sea_ice.share_by_sea(findings.model, modes["mode"]), names))


class Decades(Section):
    title = "Decades"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.note, self._maps = (Text("caption", margin=(10, 0)), pn.Column(sizing_mode="stretch_width", margin=0))
        self.view = pn.Column(self.note, self._maps, sizing_mode="stretch_width", margin=0)

    def work(self, findings: Findings) -> Work:
        ks.progress.report("Fitting each decade", 0, 0)
        try:
            decades = findings.shared(sea_ice.by_decade)
        except ks.DataError as error:
            yield partial(self.note.say, str(error))
            yield self._maps.clear
        else:
            yield partial(self._show, findings, decades)

    def _show(self, findings: Findings, decades: xr.Dataset) -> None:
        assert findings.geography is not None
        data, names = findings.model.data, decades["decade"].values
        scales = {
            "mean": Scale.of_data(data)._replace(title=f"mean ({data.layout.units})"),
            "annual": Scale(
                style.AMPLITUDE, 0, robust_limit(decades["annual"]), f"annual amplitude ({data.layout.units})"
            ),
        }
        rows = []
        for part, scale in scales.items():
            maps = [FieldMap(f"{part} {name}", (min(980 // len(names), 300), 380), small=True) for name in names]
            for chart, name in zip(maps, names, strict=True):
                chart.place(findings.geography)
                chart.show(decades[part].sel(decade=name), scale, name + " (simulated)" * data.about.simulated)
            rows.append(columns(*(Island(pn.pane.Bokeh(chart.figure, margin=0)) for chart in maps)))
        verified = int((decades["verdict"] == "verified").sum())
        worst = decades["residual"].max().item()
        check = f"The annual mode is verified in {verified} of {len(names)}, with residuals up to {worst:.2g}."
        check = check if findings.pairs.attrs["held_out_pairs"] else "Nothing is held out, so none is verified."
        self.note.say(
            f"The mean (top) and the annual cycle's amplitude (bottom), from a separate fit to each decade. {check}",
            lead=f"{data.about.title}.",
        )
        self._maps.objects = rows


class Reemergence(Section):
    title = "Reemergence"

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self.note, self._charts = (Text("caption", margin=(10, 0)), pn.Column(sizing_mode="stretch_width", margin=0))
        self.view = pn.Column(self.note, self._charts, sizing_mode="stretch_width", margin=0)

    def work(self, findings: Findings) -> Work:
        ks.progress.report("Correlating anomalies", 0, 0)
        yield partial(self._show, findings.model.data.about.title, findings.shared(sea_ice.lagged_correlations))

    def _show(self, title: str, table: xr.DataArray) -> None:
        charts = [LiveChart(height=420) for _ in table]
        for chart, part in zip(charts, table, strict=True):
            chart.show(fields.lagged_correlations(part))
        self._charts.objects = [columns(*(stretching(chart.view, basis=300) for chart in charts))]
        self.note.say(
            "How closely each month's pattern of anomalies matches the one some months later. Read along a row: "
            "where the correlation fades and then returns, an anomaly has reemerged.",
            lead=f"{title}.",
        )
