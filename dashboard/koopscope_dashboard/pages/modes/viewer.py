"""The map of the chosen mode."""

import calendar
from functools import partial

import numpy as np
import pandas as pd
import panel as pn
import xarray as xr

import koopscope as ks
from koopscope.fields.twins import with_twins
from koopscope.results.summary import duration, plural, reason
from koopscope_dashboard import analyses
from koopscope_dashboard.pages.base import stretching
from koopscope_dashboard.pages.modes.findings import Findings, Host
from koopscope_dashboard.parts import Segments, Switch, Text
from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.drawing import measured, room
from koopscope_dashboard.plots.field_map import ModeMap, Scale, robust_limit
from koopscope_dashboard.plots.names import mode_names, with_units
from koopscope_dashboard.recipes import Recipe
from koopscope_dashboard.work import cache
from koopscope_dashboard.work.jobs import Work

WaveRequest = tuple[Recipe, tuple[int, ...], float | None]

FAINT = 0.08  # of the colour scale's top; the phase of a fainter cell is noise, and is left blank


class Viewer:
    def __init__(self, page: Host) -> None:
        self._job, self._options = page.new_job(), page.options
        self._shown: tuple[Findings, int, xr.Dataset] | None = None
        self._answered: WaveRequest | None = None
        self.map, self.caption = ModeMap("mode map", room(less=335, least=340)), Text("caption", min_height=42)
        self.choice = page.control(Segments, "show", value="amplitude", options={"Amplitude": "amplitude"})
        self.together = page.control(Switch, "twin", self._combine, value=False, width=150, margin=(4, 18))
        page.on_change(self._draw, "show")
        controls = pn.Row(self.choice, self.together, height=36, margin=0)
        self.view = measured(stretching(controls, self.caption, self.map.view, basis=410))

    def show(self, findings: Findings, label: int) -> None:
        """The cycle is shown whole, with any twin that shares it; the twin itself is shown alone."""
        mode, twins = findings.pairs.sel(mode=label), with_twins(findings.pairs, label)
        wanted = {"auto": mode["group"].item() == "seasonal", "yes": True, "no": False}[self._options.twin]
        self.together.show(wanted and len(twins) > 1, visible=len(twins) > 1)
        order, cycle = mode["order"].item(), mode.attrs["cycle"]
        is_calendar = 0 < order <= 6 and mode.attrs["time_unit"] == "month" and cycle == 12
        request = findings.analysis.recipe, tuple(twins if wanted else [label]), cycle / order if is_calendar else None
        self._job.cancel()
        if self._shown is not None and request == self._answered:  # as after most changes of the tolerance
            self._adopt(findings, request, self._shown[2])
        else:
            self._job.start(self._compute(findings, request))

    def _combine(self, together: bool) -> None:
        self._options.twin = "yes" if together else "no"

    def _compute(self, findings: Findings, request: WaveRequest) -> Work:
        wave = cache.shared(analyses.of_model, request[0], ks.fields.wave, *request[1:])
        yield partial(self._adopt, findings, request, wave)

    def _adopt(self, findings: Findings, request: WaveRequest, wave: xr.Dataset) -> None:
        label = request[1][0]
        self._shown, self._answered, mode = (findings, label, wave), request, findings.pairs.sel(mode=label)
        self.caption.say(_fate(mode, findings.model.data), lead=f"{mode['verdict'].item().capitalize()}.")
        self._draw()

    def _draw(self) -> None:
        if self._shown is None:
            return
        findings, label, wave = self._shown
        data, name = findings.model.data, mode_names(findings.pairs)[label]
        title = name[0].upper() + name[1:] + ", with its twin" * self.together.value
        title += " (simulated)" * data.about.simulated
        shows = self._options.param["show"].objects[: 2 if findings.geography is None else 3]
        shown = self._options.show if self._options.show in shows else shows[-1]
        self.choice.show(shown, disabled="peak" not in wave, options={one.capitalize(): one for one in shows})
        if findings.geography is None:
            self._draw_profile(wave, shown, data, title)
        else:
            self.view[-1] = self.map.view
            self.map.place(findings.geography)
            self._draw_map(wave, "mean" if name == "mean" else shown if "peak" in wave else "pattern", data, title)

    def _draw_profile(self, wave: xr.Dataset, shown: str, data: ks.Snapshots, title: str) -> None:
        from koopscope_dashboard.plots.live import LiveChart  # only this needs HoloViews
        from koopscope_dashboard.plots.profile import profile

        part = "pattern" if "peak" not in wave else "amplitude" if shown == "amplitude" else "peak"
        label = with_units(_quantity(data) if part == "pattern" else part, data.layout.units)
        label = f"time of the peak ({plural(data.time_unit)})" if part == "peak" else label
        chart = LiveChart("420px")
        chart.show(profile(wave[part], label).opts(title=style.literal(title)))
        self.view[-1] = chart.view

    def _draw_map(self, wave: xr.Dataset, shown: str, data: ks.Snapshots, title: str) -> None:
        limit, quantity, units = robust_limit(wave["amplitude"]), _quantity(data), data.layout.units
        if shown == "mean":
            self.map.show(wave["pattern"], Scale.of_data(data), title)
        elif shown == "pattern":
            scale = Scale.about_zero(limit, f"{with_units(quantity, units)}, per standard deviation of φ")
            self.map.show(wave["pattern"], scale, title)
        elif shown == "amplitude":
            scale = Scale(style.AMPLITUDE, 0, limit, with_units(f"amplitude of {quantity}", units))
            self.map.show(wave["amplitude"], scale, title)
        elif shown == "phase":
            label = f"time of the peak ({plural(data.time_unit)} after {_start(data)})"
            scale = Scale(style.PHASE, 0, wave.attrs["period"], label)
            self.map.show(wave["peak"].where(wave["amplitude"] > FAINT * limit), scale, title)
        else:
            scale = Scale.about_zero(limit, with_units(f"{quantity} anomaly", units))
            self.map.play(wave["pattern"], scale, title, _captions(data, wave.attrs["period"]))


def _fate(mode: xr.Dataset, data: ks.Snapshots) -> str:
    decay = mode["decay_time"].item()
    if mode["group"] == "mean":
        return "The average of the record."
    if abs(decay) > 100 * data.longest * data.dt:
        return f"It holds steady; {reason(mode)}."
    return f"It {'decays' if decay > 0 else 'grows'} over {duration(abs(decay), data.time_unit)}; {reason(mode)}."


def _quantity(data: ks.Snapshots) -> str:
    return str(data.layout.grid.attrs.get("long_name", "")).lower() or str(data.layout.grid.name or "the data")


def _has_months(data: ks.Snapshots) -> bool:
    return data.time_unit == "month" and data.timeline.dtype.kind == "M"


def _start(data: ks.Snapshots) -> str:
    return f"{pd.Timestamp(data.timeline[0]):%B}" if _has_months(data) else "the start"


def _captions(data: ks.Snapshots, period: float) -> list[str]:
    if _has_months(data) and period in (12, 6, 4, 3, 2):
        first = pd.Timestamp(data.timeline[0]).month - 1
        return [calendar.month_name[(first + step) % 12 + 1] for step in range(int(period))]
    return [f"t = {duration(time, data.time_unit, 2)}" for time in np.arange(12) * period / 12]
