"""The map of the chosen mode."""

import calendar
from functools import partial

import numpy as np
import pandas as pd
import panel as pn
import panel_material_ui as pmui
import xarray as xr

import koopscope as ks
from koopscope.results.summary import duration, plural, reason
from koopscope_dashboard import analyses, cache
from koopscope_dashboard.controls import Control
from koopscope_dashboard.island import Island
from koopscope_dashboard.jobs import Job, Work
from koopscope_dashboard.pages.modes.options import ModesOptions
from koopscope_dashboard.pages.modes.section import Findings
from koopscope_dashboard.plots import fields, style
from koopscope_dashboard.plots.field_map import FieldMap, Scale, robust_limit
from koopscope_dashboard.plots.live import LiveChart
from koopscope_dashboard.plots.profile import profile
from koopscope_dashboard.recipes import Recipe
from koopscope_dashboard.text import Text

WaveRequest = tuple[Recipe, tuple[int, ...], float | None]

WIDTH = 500
FAINT = 0.08  # of the colour scale's top; the phase of a fainter cell is noise, and is left blank


class Viewer:
    def __init__(self, job: Job, options: ModesOptions) -> None:
        self._job, self._options = job, options
        self._shown: tuple[Findings, xr.Dataset, xr.Dataset] | None = None
        self._answered: WaveRequest | None = None
        self.map = FieldMap("mode map", (WIDTH - 75, 530))
        self.caption = Text("caption", min_height=42)
        buttons = pmui.RadioButtonGroup(
            options={"Amplitude": "amplitude"}, description=options.param["show"].doc, size="small", margin=(0, 0, 4, 0)
        )
        box = pmui.Checkbox(label="With its twin", description=options.param["twin"].doc, size="small", margin=(0, 12))
        self.choice = Control(buttons, partial(setattr, options, "show"))
        self.together = Control(box, lambda together: setattr(options, "twin", "yes" if together else "no"))
        options.on_change(self._draw, "show")
        options.on_change(self._combine, "twin")
        self._chart, self.profile = Island(pn.pane.Bokeh(self.map.figure, margin=0)), LiveChart(420, visible=False)
        self.view = pn.Column(
            pn.Row(buttons, box, height=40, margin=0),
            self.caption,
            self._chart,
            self.profile.view,
            width=WIDTH,
            margin=0,
        )

    def show(self, findings: Findings, label: int) -> None:
        """The cycle is shown whole, with any twin that shares it; the twin itself is shown alone."""
        mode = findings.pairs.sel(mode=label)
        has_twin = len(_with_twins(findings, mode)) > 1
        wanted = {"auto": mode["group"].item() == "seasonal", "yes": True, "no": False}[self._options.twin]
        self.together.show(has_twin and wanted, visible=has_twin)
        self._request(findings, mode, has_twin and wanted)

    def _combine(self) -> None:
        if self._shown is not None:
            self.show(self._shown[0], self._shown[1]["mode"].item())

    def _request(self, findings: Findings, mode: xr.Dataset, together: bool) -> None:
        """A new tolerance usually asks for the map on screen, which is not worth another pass over the cells."""
        order, cycle = mode["order"].item(), mode.attrs["cycle"]
        is_calendar = 0 < order <= 6 and mode.attrs["time_unit"] == "month" and cycle == 12
        labels = _with_twins(findings, mode) if together else [mode["mode"].item()]
        request = findings.analysis.recipe, tuple(labels), cycle / order if is_calendar else None
        if self._shown is not None and request == self._answered:
            self._job.cancel()
            self._adopt(findings, mode, request, self._shown[2])
        else:
            self._job.start(self._compute(findings, mode, request))

    def _compute(self, findings: Findings, mode: xr.Dataset, request: WaveRequest) -> Work:
        wave = cache.shared(analyses.of_model, request[0], ks.fields.wave, *request[1:])
        yield partial(self._adopt, findings, mode, request, wave)

    def _adopt(self, findings: Findings, mode: xr.Dataset, request: WaveRequest, wave: xr.Dataset) -> None:
        self._shown, self._answered = (findings, mode, wave), request
        self._chart.visible, self.profile.view.visible = findings.geography is not None, findings.geography is None
        if findings.geography is not None:
            self.map.place(findings.geography)
        decay, unit = mode["decay_time"].item(), mode.attrs["time_unit"]
        words = f"It {'decays' if decay > 0 else 'grows'} over {duration(abs(decay), unit)}; {reason(mode)}."
        if abs(decay) > 100 * findings.model.data.longest * mode.attrs["dt"]:
            words = f"It holds steady; {reason(mode)}."
        self.caption.say(
            "The average of the record." if mode["group"] == "mean" else words,
            lead=f"{mode['verdict'].item().capitalize()}.",
        )
        self._draw()

    @pn.io.hold()
    def _draw(self) -> None:
        if self._shown is None:
            return
        findings, mode, wave = self._shown
        data, limit = findings.model.data, robust_limit(wave["amplitude"])
        name = fields.mode_name(mode)
        name += ", with its twin" * self.together.widget.value
        title = name[0].upper() + name[1:] + " (simulated)" * data.about.simulated
        grid = data.layout.grid
        quantity = str(grid.attrs.get("long_name", "")).lower() or str(grid.name or "the data")
        units = f" ({data.layout.units})" * bool(data.layout.units)
        shows = self._options.param["show"].objects[: 2 if findings.geography is None else 3]
        shown = self._options.show if self._options.show in shows else shows[-1]
        self.choice.show(shown, disabled="peak" not in wave, options={name.capitalize(): name for name in shows})
        if findings.geography is None:
            labels = {"amplitude": f"amplitude{units}", "peak": f"time of the peak ({plural(data.time_unit)})"}
            part = "pattern" if "peak" not in wave else "amplitude" if self._options.show == "amplitude" else "peak"
            self.profile.replace(profile(wave[part], labels.get(part, f"{quantity}{units}")).opts(title=title))
        elif mode["group"] == "mean":
            self.map.show(wave["pattern"], Scale.of_data(data), title)
        elif "peak" not in wave:
            self.map.show(
                wave["pattern"], Scale.about_zero(limit, f"{quantity}{units}, per standard deviation of φ"), title
            )
        elif self._options.show == "amplitude":
            self.map.show(wave["amplitude"], Scale(style.AMPLITUDE, 0, limit, f"amplitude of {quantity}{units}"), title)
        elif self._options.show == "phase":
            scale = Scale(
                style.PHASE,
                0,
                wave.attrs["period"],
                f"time of the peak ({plural(data.time_unit)} after {_start(data)})",
            )
            self.map.show(wave["peak"].where(wave["amplitude"] > FAINT * limit), scale, title)
        else:
            self.map.play(
                wave["pattern"],
                Scale.about_zero(limit, f"{quantity} anomaly{units}"),
                title,
                _captions(data, wave.attrs["period"]),
            )


def _with_twins(findings: Findings, mode: xr.Dataset) -> list[int]:
    """This mode's label, then those of the other verified modes at the same harmonic."""
    pairs, label = findings.pairs, mode["mode"].item()
    alike = pairs["verified"].values & (pairs["order"].values == mode["order"].item())
    alike &= np.isclose(pairs["frequency"].values, mode["frequency"].item(), rtol=0.03, atol=0)
    twins = pairs["mode"].values[alike & (mode["verified"].item() and mode["order"].item() > 0)]
    return [label, *(int(twin) for twin in twins if twin != label)]


def _has_months(data: ks.Snapshots) -> bool:
    return data.time_unit == "month" and data.timeline.dtype.kind == "M"


def _start(data: ks.Snapshots) -> str:
    return f"{pd.Timestamp(data.timeline[0]):%B}" if _has_months(data) else "the start"


def _captions(data: ks.Snapshots, period: float) -> list[str]:
    if _has_months(data) and period in (12, 6, 4, 3, 2):
        first = pd.Timestamp(data.timeline[0]).month - 1
        return [calendar.month_name[(first + step) % 12 + 1] for step in range(int(period))]
    return [f"t = {duration(time, data.time_unit, 2)}" for time in np.arange(12) * period / 12]
