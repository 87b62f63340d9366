"""The tabs that test what the method's theorem claims and assumes."""

from functools import partial
from typing import ClassVar

import xarray as xr

import koopscope as ks
from koopscope.zubov import Basin
from koopscope.zubov.diagnostics import COUNTS
from koopscope_dashboard.options import OptionsForm
from koopscope_dashboard.pages.sections import Section, SectionedPage
from koopscope_dashboard.parts import Text, stacked
from koopscope_dashboard.plots import stability
from koopscope_dashboard.plots.drawing import room
from koopscope_dashboard.plots.live import LiveChart
from koopscope_dashboard.wording import number
from koopscope_dashboard.work.cache import shared
from koopscope_dashboard.work.jobs import Work

POWERS = 12


class Diagnostic(Section[Basin]):
    shares: ClassVar[tuple[float, ...]] = (0.85,)  # of the height, one for each chart

    def __init__(self, page: SectionedPage[Basin]) -> None:
        super().__init__(page)
        self.caption, self.note = Text("caption", margin=(10, 0, 4, 0), min_height=44), Text("small", margin=(4, 0))
        self.charts = [LiveChart(room(less=410, share=share)) for share in self.shares]
        form = OptionsForm(self.options, *self.follows)
        self.view = stacked(self.caption, *(chart.view for chart in self.charts), self.note, form.view)


class Distance(Diagnostic):
    def work(self, basin: Basin) -> Work:
        yield partial(self._show, shared(ks.zubov.against_distance, basin))

    def _show(self, table: xr.Dataset) -> None:
        errors, distances = table["rms_error"].values, table["distance"].values
        self.caption.say(
            f"The {table.attrs['measure']} is {number(errors[0], 2)} next to the equilibrium, in root mean square, and "
            f"peaks at {number(errors.max(), 2)}, {distances[errors.argmax()]:.2f} half-widths of the box away."
        )
        self.charts[0].replace(stability.against_distance(table))
        self.note.say(
            "The method's theorem claims an error at most proportional to the distance, like the dashed line."
        )


class Sweep(Diagnostic):
    """The same fit from more and more samples, drawn as they come."""

    follows = ("sweep",)
    powers = 0

    def show(self, table: xr.Dataset) -> None:
        raise NotImplementedError

    def work(self, basin: Basin) -> Work:
        counts = tuple(count for count in COUNTS if count <= self.options.sweep)
        finished = shared(_finished_sweeps, basin)
        if (key := (counts, self.powers)) not in finished:
            for table in ks.zubov.sweep(basin, counts, self.powers):
                yield partial(self.show, table)
            finished[key] = table
        else:
            yield partial(self.show, finished[key])


class Count(Sweep):
    def show(self, table: xr.Dataset) -> None:
        first, last = table["rms_error"].values[[0, -1]]
        self.caption.say(
            f"{_span(table)}, the {table.attrs['measure']} goes from {number(first, 2)} to {number(last, 2)}."
        )
        self.charts[0].show(stability.against_count(table), kind=table.attrs["measure"])
        self.note.say("Each fit has the same step and cost, and is checked on states that it never saw.")


class Powers(Sweep):
    shares = (0.42, 0.58)
    powers = POWERS

    def show(self, table: xr.Dataset) -> None:
        radii, sums = table["spectral_radius"].values, table["partial_sum"].values[:, -1]
        self.caption.say(
            f"{_span(table)}, the spectral radius is at most {radii.max():.2f}, and the sum of ‖Zᵐ‖ up to "
            f"m = {POWERS} goes from {sums[0]:,.1f} to {sums[-1]:,.1f}."
        )
        self.charts[0].show(stability.spectral_radius(table))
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
