"""The smoothed spectral measure, its lines, and their eigenfunctions."""

from functools import partial

import numpy as np
import panel as pn
import xarray as xr

import koopscope as ks
from koopscope.results.summary import duration, plural
from koopscope.spectral.series import Series
from koopscope.spectral.wording import combination
from koopscope_dashboard.options import OptionsForm
from koopscope_dashboard.pages.base import columns, stretching
from koopscope_dashboard.pages.sections import OnScreen, Section
from koopscope_dashboard.pages.spectral_type.subject import Host, Subject
from koopscope_dashboard.parts import Slider, Table, Text, stacked
from koopscope_dashboard.plots import coherent, spectral_measure
from koopscope_dashboard.plots.drawing import room
from koopscope_dashboard.plots.live import LiveChart
from koopscope_dashboard.wording import number
from koopscope_dashboard.work.jobs import Work

TABLE_ROWS = 4


def portrait(found: "ks.spectral.SpectralType", line: int) -> tuple[xr.Dataset, xr.DataArray | None] | None:
    """States with a line's eigenfunction on them; without the line, a series' bare attractor."""
    if line < found.lines.sizes["line"]:
        mode = found.eigenfunction(line)
        return mode, mode["eigenfunction"]
    return (found.attractor(), None) if isinstance(found.signal, Series) else None


class SmoothedMeasure(Section[Subject]):
    title = "Spectral measure"
    follows = ("smoothing", "order", "whole_range", "line")

    def __init__(self, page: Host) -> None:
        super().__init__(page)
        self.caption = Text("caption", margin=(8, 0), min_height=22)
        self.density, self.stems = (LiveChart(room(less=325, share=share)) for share in (0.66, 0.34))
        self.attractor = LiveChart(room(less=500, least=220))
        self.table = Table(lambda row: setattr(self.options, "line", row + 1), page_rows=TABLE_ROWS)
        self.legend, self._line = Text("small", align="center"), page.control(Slider, "line", start=1, width=130)
        above = pn.Row(self.legend, self._line, sizing_mode="stretch_width", margin=0)
        self._beside = stretching(above, self.attractor.view, self.table, basis=340)
        self._beside.visible = False
        self._painted = OnScreen()
        form = OptionsForm(self.options, "smoothing", "order", "whole_range", width=170)
        charts = stretching(form.view, self.density.view, self.stems.view, basis=620)
        self.view = stacked(columns(charts, self._beside), self.caption)

    def work(self, subject: Subject) -> Work:
        found, options = subject.found, self.options
        smoothed = found.measure.smoothed(options.smoothing * found.measure.finest, options.order)
        line = max(min(options.line, found.lines.sizes["line"]) - 1, 0)
        highest = np.inf if options.whole_range else found.measure.extent(smoothed.attrs["smoothing"])
        yield partial(self._show, subject, found.lines, smoothed, highest, line)
        yield from self._painted.renewed((subject, line), self._paint(found, line))

    def _paint(self, found: "ks.spectral.SpectralType", line: int) -> Work:
        picture, any_lines = portrait(found, line), found.lines.sizes["line"] > 0
        if picture is not None:
            yield partial(self.attractor.show, coherent.painted(*picture, key=any_lines), any_lines)
        yield partial(setattr, self._beside, "visible", picture is not None)
        yield partial(self._list, found.lines, line)

    def _show(self, subject: Subject, lines: xr.Dataset, smoothed: xr.DataArray, highest: float, line: int) -> None:
        curve = spectral_measure.density(smoothed, highest)
        self.density.show(curve)
        self.stems.show(spectral_measure.stems(lines, curve.opts.get().kwargs["xlim"], line))
        self.stems.view.visible = lines.sizes["line"] > 0
        width, order = smoothed.attrs["smoothing"], smoothed.attrs["order"]
        self.caption.say(
            f"The measure spreads the variance over frequency, here through a kernel of order {order} and width "
            f"ε = {number(width, 2)} radians a step. Reduce the smoothing: the peak of an eigenvalue keeps growing, "
            f"while a continuous spectrum only gets rougher."
            + " Dips below zero run along the foot of the axis."
            * (order > 2)
        )
        self.result = lines.rename(frequency="line_frequency").assign(density=smoothed)
        self.script = (
            f"found = {subject.call(ks.spectral.analyse)}\n"
            f"density = found.measure.smoothed({width!r}, order={order})\n"
            'result = found.lines.rename(frequency="line_frequency").assign(density=density)'
        )

    def _list(self, lines: xr.Dataset, line: int) -> None:
        unit, count = lines.attrs["time_unit"], lines.sizes["line"]
        self._line.show(line + 1, end=max(count, 2), visible=count > 1)
        self.table.visible = count > 0
        if not count:
            self.legend.say("No eigenvalue was found, so there is no eigenfunction to paint.")
            return
        self.legend.say(f"The eigenfunction of period {duration(lines['period'].values[line], unit)}.")
        rows = {
            "Frequency": [number(value, 4) for value in lines["frequency"].values],
            "Period": [number(value, 4) for value in lines["period"].values],
            "Share": [f"{number(100 * value, 2)}%" for value in lines["weight"].values],
            "Made of": [combination(orders) for orders in lines["order"].values],
        }
        tips = {
            "Frequency": f"In cycles per {unit}",
            "Period": f"In {plural(unit)}",
            "Share": "Of the variance",
            "Made of": "As a combination of the basic frequencies",
        }
        self.table.show(rows, tips)
        self.table.selected = line
