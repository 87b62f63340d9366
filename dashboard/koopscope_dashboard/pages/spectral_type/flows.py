"""Four flows side by side, from periodic to chaotic: the lid-driven cavity, or simulated stand-ins without it."""

from functools import partial
from typing import NamedTuple

import xarray as xr

import koopscope as ks
from koopscope.records import RECORDS
from koopscope.records.signals import CAVITY_VARIABLES
from koopscope.spectral.wording import percent
from koopscope_dashboard.options import OptionsForm
from koopscope_dashboard.pages.base import Suggestion, columns, stretching
from koopscope_dashboard.pages.sections import Section
from koopscope_dashboard.pages.spectral_type.measure import portrait
from koopscope_dashboard.pages.spectral_type.subject import Host, Subject
from koopscope_dashboard.parts import Text, stacked
from koopscope_dashboard.plots import coherent, eigenvalue_share, spectral_measure
from koopscope_dashboard.plots.drawing import room
from koopscope_dashboard.plots.live import LiveChart
from koopscope_dashboard.recipes import Source
from koopscope_dashboard.work.jobs import Work

CAVITY = "cavity-16000"
DELAYS, STRIDE, COUNT = (1, 10, 20), 10, 19_999


class Flow(NamedTuple):
    name: str
    source: Source
    code: str


CAVITIES = [Flow(f"Re {re:,}", Source(f"cavity-{re}"), f"ks.records.cavity({re})") for re in CAVITY_VARIABLES]
STAND_INS = [
    Flow(name, Source(key, values, COUNT), f"ks.systems.{call}.sample({COUNT})")
    for name, key, values, call in (
        ("Rössler c = 4", "rossler", (("c", 4),), "Rossler(c=4)"),
        ("Torus", "torus", (), "Torus()"),
        ("Rössler c = 14", "rossler", (), "Rossler()"),
        ("Lorenz", "lorenz", (), "Lorenz()"),
    )
]


class Column:
    """One flow's column."""

    def __init__(self) -> None:
        self.flow: Flow | None = None
        self.words, self.note = Text("caption", min_height=22), Text("small", min_height=20)
        self.attractor, self.density, self.share = (
            LiveChart(room(less=330, share=share, least=130)) for share in (0.4, 0.3, 0.3)
        )
        self.view = stretching(
            self.words, self.attractor.view, self.note, self.density.view, self.share.view, basis=225
        )

    def show(self, flow: Flow, found: "ks.spectral.SpectralType", averages: xr.DataArray, line: int) -> None:
        picture, lines = portrait(found, line), found.lines
        assert picture is not None
        self.attractor.replace(coherent.painted(*picture, key=False).opts(xticks=2))
        period = f"period {lines['period'].values[line]:.3g}" if picture[1] is not None else ""
        self.note.say(f"Eigenfunction of {period}" if period else "No such line, so nothing to paint")
        if flow != self.flow:
            self.flow, smoothed = flow, found.measure.smoothed()
            self.words.say(f"{found.kind.capitalize()}, {percent(found.shares['lines'])} lines.", lead=f"{flow.name}.")
            curve = spectral_measure.density(smoothed, found.measure.extent(smoothed.attrs["smoothing"]))
            self.density.replace(
                curve.opts(xticks=3, yticks=[1e-4, 1e-1, 1e2], ylabel="density", xlabel="frequency", backend_opts={})
            )
            self.share.replace(eigenvalue_share.against_lag(averages, ticks=3).opts(show_legend=False, ylabel="RAGE"))


class Flows(Section[Subject]):
    title = "Four flows"
    follows = ("flow_line",)

    def __init__(self, page: Host) -> None:
        super().__init__(page)
        self.caption = Text("caption", margin=(8, 0), min_height=22)
        self.panels, self.suggestion = [Column() for _ in CAVITIES], Suggestion(page.store)
        self.view = stacked(
            self.suggestion.view,
            columns(
                stretching(self.caption, basis=600), stretching(OptionsForm(self.options, "flow_line").view, basis=240)
            ),
            columns(*(panel.view for panel in self.panels)),
        )

    def work(self, subject: Subject) -> Work:
        flows, line, averages = CAVITIES if RECORDS[CAVITY].at_hand() else STAND_INS, self.options.flow_line, []
        yield partial(self._introduce, flows is CAVITIES)
        for panel, flow in zip(self.panels, flows, strict=True):
            each = Subject(flow.source)
            averages.append(each.compute(ks.spectral.rage, delays=DELAYS, stride=STRIDE))
            yield partial(panel.show, flow, each.found, averages[-1], line - 1)
        yield partial(self._record, flows, averages)

    def _introduce(self, observed: bool) -> None:
        subject = (
            "Kinetic energy of a lid-driven cavity, as the Reynolds number rises"
            if observed
            else "Four simulated systems"
        )
        self.caption.say(
            f"{subject}. Top: the attractor, coloured by an eigenfunction's real part, from blue to red. Middle: the "
            f"spectral measure, in cycles per time unit. Bottom: the RAGE average "
            "for 1, 10 and 20 delays, from light to dark."
        )
        if observed:
            self.suggestion.withdraw()
        else:
            reason = f"Simulated systems stand in for the four cavity flows. {RECORDS[CAVITY].first_use}"
            self.suggestion.offer(reason, CAVITY, "Get the cavity flows")

    def _record(self, flows: list[Flow], averages: list[xr.DataArray]) -> None:
        self.result = xr.Dataset({flow.name: share for flow, share in zip(flows, averages, strict=True)})
        self.script = "\n".join(
            [
                "import xarray as xr\n\nflows = {",
                *(f"    {flow.name!r}: {flow.code}," for flow in flows),
                "}",
                f"shares = {{name: ks.spectral.rage(flow, {DELAYS}, stride={STRIDE}) for name, flow in flows.items()}}",
                "result = xr.Dataset(shares)",
            ]
        )
