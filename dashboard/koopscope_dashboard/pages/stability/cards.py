"""The tabs beside the picture, each computed only while it is open."""

from functools import partial
from typing import TYPE_CHECKING, ClassVar

import numpy as np
import panel as pn
import panel_material_ui as pmui
import xarray as xr

import koopscope as ks
from koopscope.zubov import Basin
from koopscope.zubov.diagnostics import COUNTS
from koopscope_dashboard.cache import shared
from koopscope_dashboard.controls import SLIDER, Control
from koopscope_dashboard.jobs import Work
from koopscope_dashboard.options import OptionsForm
from koopscope_dashboard.pages.deck import Card
from koopscope_dashboard.pages.stability import words
from koopscope_dashboard.pages.stability.study import Study
from koopscope_dashboard.pages.table import number
from koopscope_dashboard.plots import stability
from koopscope_dashboard.plots.live import LiveChart
from koopscope_dashboard.text import Text

if TYPE_CHECKING:
    from koopscope_dashboard.pages.stability.page import StabilityPage

POWERS = 12
LAUNCH = ("launch_across", "launch_up")


class Diagnostic(Card):
    view: pn.Column
    heights: ClassVar[tuple[int, ...]] = (300,)  # of its charts

    def __init__(self, page: "StabilityPage") -> None:
        self.page, self.job = page, page.new_job()
        self.caption, self.note = Text("caption", margin=(8, 0), min_height=44), Text("small", margin=(4, 0))
        self.charts = [LiveChart(height=height) for height in self.heights]
        charts = (chart.view for chart in self.charts)
        self.view = pn.Column(self.caption, *charts, self.note, sizing_mode="stretch_width", margin=0)

    def work(self, basin: Basin) -> Work:
        raise NotImplementedError

    def refresh(self) -> None:
        if self.page.study is not None:
            self.job.start(self.work(self.page.study.basin))

    def pause(self) -> None:
        self.job.cancel()


class Trajectory(Diagnostic):
    """The page draws the trajectory whichever tab is open, so it does the work."""

    title = "Trajectory"
    heights = (250,)

    def __init__(self, page: "StabilityPage") -> None:
        super().__init__(page)
        look = SLIDER | {"show_value": False, "tooltips": False}
        self.sliders = [
            Control(pmui.FloatSlider(description=page.options.param[name].doc, **look), self._move) for name in LAUNCH
        ]
        self.view.insert(-1, pn.Row(*(slider.widget for slider in self.sliders), sizing_mode="stretch_width", margin=0))

    def refresh(self) -> None:
        study, trajectory, level = self.page.study, self.page.trajectory, self.page.level
        if study is not None and trajectory is not None:
            self.caption.say(*words.verdict(trajectory, level, study))
            self.charts[0].show(stability.along(trajectory, level))
            self.note.say(f"A click on the picture moves the start too. {study.basin.safety.guarantee}")
            self._show_start(study, trajectory["state"].values[0, study.view.plane])

    def _move(self, _: float) -> None:
        self.page.pick(*(slider.widget.value for slider in self.sliders))

    def _show_start(self, study: Study, start: np.ndarray) -> None:
        """As it was asked for: a slider that snapped to the nearest recorded state could not be stepped away."""
        for slider, name, axis, actual in zip(self.sliders, LAUNCH, ("across", "up"), start.tolist(), strict=True):
            asked, places = getattr(self.page.options, name), study.picture[axis]
            low, high = places.values[[0, -1]].tolist()
            value = asked if asked is not None and low <= asked <= high else float(np.clip(actual, low, high))
            label = f"Start in {places.attrs['long_name']}: {number(value)}"
            slider.show(value, start=low, end=high, step=(high - low) / 100, label=label)


class Distance(Diagnostic):
    title = "Distance"

    def work(self, basin: Basin) -> Work:
        yield partial(self._show, shared(ks.zubov.against_distance, basin))

    def _show(self, table: xr.Dataset) -> None:
        errors, worst = table["rms_error"].values, int(np.argmax(table["rms_error"].values))
        self.caption.say(
            f"The {table.attrs['measure']} is {errors[0]:.2g} next to the equilibrium, in root mean square, and peaks "
            f"at {errors[worst]:.2g}, {table['distance'].values[worst]:.2f} half-widths of the box away."
        )
        self.charts[0].replace(stability.against_distance(table))
        self.note.say(
            "The method's theorem claims an error at most proportional to the distance, like the dashed line."
        )


class Sweep(Diagnostic):
    """The same fit from more and more samples, drawn as they come."""

    powers = 0

    def __init__(self, page: "StabilityPage") -> None:
        super().__init__(page)
        self.view.append(OptionsForm(page.options, "sweep").view)
        page.options.on_change(lambda: self.refresh() if self.shown and page.shown else None, "sweep")

    def show(self, table: xr.Dataset) -> None:
        raise NotImplementedError

    def work(self, basin: Basin) -> Work:
        counts = tuple(count for count in COUNTS if count <= self.page.options.sweep)
        finished = shared(_finished_sweeps, basin)
        if (key := (counts, self.powers)) not in finished:
            for table in ks.zubov.sweep(basin, counts, self.powers):
                yield partial(self.show, table)
            finished[key] = table
        else:
            yield partial(self.show, finished[key])


class Count(Sweep):
    title = "Sample count"

    def show(self, table: xr.Dataset) -> None:
        first, last = table["rms_error"].values[[0, -1]]
        self.caption.say(f"{_span(table)}, the {table.attrs['measure']} goes from {first:.2g} to {last:.2g}.")
        self.charts[0].replace(stability.against_count(table))
        self.note.say("Each fit has the same step and cost, and is checked on states that it never saw.")


class Powers(Sweep):
    title = "Operator"
    heights = (165, 205)
    powers = POWERS

    def show(self, table: xr.Dataset) -> None:
        radii, sums = table["spectral_radius"].values, table["partial_sum"].values[:, -1]
        self.caption.say(
            f"{_span(table)}, the spectral radius is at most {radii.max():.2f}, and the sum of ‖Zᵐ‖ up to "
            f"m = {POWERS} goes from {sums[0]:,.1f} to {sums[-1]:,.1f}."
        )
        self.charts[0].replace(stability.spectral_radius(table))
        self.charts[1].replace(stability.partial_sums(table))
        self.note.say(
            "The method's error theorem assumes that the radius stays below 1 and the sum stays bounded, however many "
            "samples there are. The norms are estimates from below."
        )


def _finished_sweeps(basin: Basin) -> dict[object, xr.Dataset]:
    """A place to keep a basin's sweeps, which cannot be cached as calls because they are drawn while they run."""
    return {}


def _span(table: xr.Dataset) -> str:
    first, last = table["samples"].values[[0, -1]]
    return f"From {first:,} to {last:,} samples"
