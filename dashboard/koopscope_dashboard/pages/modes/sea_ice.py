"""The sections that only sea ice has."""

from functools import partial

import xarray as xr

import koopscope as ks
from koopscope.fields import sea_ice
from koopscope_dashboard.pages.base import columns, stretching
from koopscope_dashboard.pages.modes.findings import Findings, Host
from koopscope_dashboard.pages.sections import Section
from koopscope_dashboard.parts import Text, stacked
from koopscope_dashboard.plots import fields, style
from koopscope_dashboard.plots.drawing import measured
from koopscope_dashboard.plots.field_map import FieldMap, Scale, robust_limit
from koopscope_dashboard.plots.live import LiveChart
from koopscope_dashboard.plots.names import mode_names
from koopscope_dashboard.work.jobs import Work

MOST_SHARED_MODES = 14


class Seas(Section[Findings]):
    def __init__(self, page: Host) -> None:
        super().__init__(page)
        self.extent_note, self.share_note = (Text("caption", margin=(10, 0, 4, 0)) for _ in range(2))
        self.extent, self.shares = LiveChart("280px"), LiveChart("420px")
        self.view = stacked(self.extent_note, self.extent.view, self.share_note, self.shares.view)

    def work(self, findings: Findings) -> Work:
        data = findings.model.data
        words = "Extent is the area of cells with at least 15% ice; the pole hole counts as ice."
        yield partial(self.extent_note.say, words, f"{data.about.title}.")
        yield partial(self.extent.replace, fields.extent(sea_ice.extent(data)))
        modes = findings.pairs.sel(mode=findings.leading(MOST_SHARED_MODES)[:MOST_SHARED_MODES])
        modes = modes.sortby(["group", "frequency"])
        names = [f"{name} (#{label})" for label, name in mode_names(modes).items()]
        words = "Percent of each mode's area-weighted squared amplitude that lies in each sea."
        yield partial(self.share_note.say, words, "Where each mode lives.")
        yield partial(self.shares.replace, fields.shares(sea_ice.share_by_sea(findings.model, modes["mode"]), names))


class Decades(Section[Findings]):
    def __init__(self, page: Host) -> None:
        super().__init__(page)
        self.note, self._maps = Text("caption", margin=(10, 0)), measured(stacked())
        self.view = stacked(self.note, self._maps)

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
            maps = [FieldMap(f"{part} {name}", "380px", f"max(100cqw / {len(names)} - 20px, 170px)") for name in names]
            for chart, name in zip(maps, names, strict=True):
                chart.place(findings.geography)
                chart.show(decades[part].sel(decade=name), scale, name + " (simulated)" * data.about.simulated)
            rows.append(columns(*(chart.view for chart in maps)))
        verified = int((decades["verdict"] == "verified").sum())
        worst = decades["residual"].max().item()
        check = f"The annual mode is verified in {verified} of {len(names)}, with residuals up to {worst:.2g}."
        check = check if findings.pairs.attrs["held_out_pairs"] else "Nothing is held out, so none is verified."
        self.note.say(
            f"The mean (top) and the annual cycle's amplitude (bottom), from a separate fit to each decade. {check}",
            lead=f"{data.about.title}.",
        )
        self._maps.objects = rows


class Reemergence(Section[Findings]):
    def __init__(self, page: Host) -> None:
        super().__init__(page)
        self.note, self._charts = Text("caption", margin=(10, 0)), columns()
        self.view = stacked(self.note, self._charts)

    def work(self, findings: Findings) -> Work:
        ks.progress.report("Correlating anomalies", 0, 0)
        yield partial(self._show, findings.model.data.about.title, findings.shared(sea_ice.lagged_correlations))

    def _show(self, title: str, table: xr.DataArray) -> None:
        charts = [LiveChart("420px") for _ in table]
        for chart, part in zip(charts, table, strict=True):
            chart.show(fields.lagged_correlations(part))
        self._charts.objects = [stretching(chart.view, basis=300) for chart in charts]
        self.note.say(
            "How closely each month's pattern of anomalies matches the one some months later. Read along a row: "
            "where the correlation fades and then returns, an anomaly has reemerged.",
            lead=f"{title}.",
        )
