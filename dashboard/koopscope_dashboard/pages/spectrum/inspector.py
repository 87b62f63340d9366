"""The eigenfunction at the chosen point of the plane."""

from functools import partial
from typing import Any

import panel as pn
import xarray as xr

import koopscope as ks
from koopscope.results.summary import duration
from koopscope_dashboard import analyses
from koopscope_dashboard.analyses import Analysis
from koopscope_dashboard.pages.spectrum.options import SpectrumOptions
from koopscope_dashboard.parts import Segments, Text, stacked
from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.chart import Curves
from koopscope_dashboard.plots.painting import PaintedStates, Painting, in_time
from koopscope_dashboard.wording import complex_text
from koopscope_dashboard.work import cache
from koopscope_dashboard.work.jobs import Job, Work

COHERENCE = {
    "measured": "Along the record it stays coherent for {}",
    "at least": "It stays coherent for all of the {} tried",
    "worst case": "It stays coherent for about {}, even if every step adds that error in full",
}
FOREVER = 1e9  # steps
IN_TIME: dict[str, dict[str, Any]] = {
    "Re φ": {"line_color": style.BLUE, "line_width": 1.2},
    "|φ|": {"line_color": style.ORANGE},
}
HEIGHT = 270
SAMPLES = 60_000
SAMPLED_VALUES = 3e7  # a cap on samples × functions, so that a click stays quick at any N


class Inspector:
    def __init__(self, job: Job, options: SpectrumOptions) -> None:
        self._job, self._options = job, options
        self._shown: tuple[xr.Dataset, Painting, bool] | None = None
        self.caption = Text("caption", min_height=60)
        self.choice = Segments(
            "Draw it against",
            partial(setattr, options, "against"),
            "Draw the eigenfunction over the states, or along the record.",
            options={"State space": "states", "Time": "time"},
            visible=False,
        )
        options.on_change(self._draw, "against")
        self._charts: dict[str, Any] = {}  # each built when first needed
        title = Text("heading", "Eigenfunction", align="center")
        heading = pn.Row(title, self.choice, sizing_mode="stretch_width", height=30, margin=0)
        self._slot = stacked(height=HEIGHT)
        self.view = stacked(heading, self.caption, self._slot)

    def inspect(self, analysis: Analysis, z: complex, label: int | None) -> None:
        """Show EDMD's own eigenfunction for a `label`, and otherwise the best function at `z`."""
        self._job.start(self._compute(analysis, z, label))

    def _compute(self, analysis: Analysis, z: complex, label: int | None) -> Work:
        ks.progress.report("Finding the eigenfunction", 0, 0)
        mode, painting = cache.shared(analyses.of_model, analysis.recipe, _found, z, label)
        yield partial(self._adopt, analysis.model, mode, painting, label is not None)

    def _adopt(self, model: ks.Model, mode: xr.Dataset, painting: Painting, is_eigenvalue: bool) -> None:
        self._shown = mode, painting, model.data.is_series
        self._describe(mode, is_eigenvalue, model.estimate.held_out is not None)
        self._draw()

    @pn.io.hold()
    def _draw(self) -> None:
        if self._shown is None:
            return
        mode, painting, is_series = self._shown
        name = "time" if is_series and self._options.against != "states" else "states"
        self.choice.show(name, visible=is_series)
        if name not in self._charts:
            self._charts[name] = Curves(name, HEIGHT, IN_TIME) if name == "time" else PaintedStates(name, HEIGHT)
            self._slot.append(self._charts[name].view)
        for other, chart in self._charts.items():
            chart.view.visible = other == name
        self._charts[name].show(*in_time(mode) if name == "time" else [painting])

    def _describe(self, mode: xr.Dataset, is_eigenvalue: bool, held_out: bool) -> None:
        z, time = mode["z"].item(), mode["coherence_time"].item()
        lasts = COHERENCE[mode.attrs["coherence"]].format(duration(time, mode.attrs["time_unit"], 2))
        if not mode.attrs["dt"] <= time < FOREVER * mode.attrs["dt"]:
            lasts = "It loses coherence within one step" if time < mode.attrs["dt"] else "It stays coherent for good"
        self.caption.say(
            f"has residual {mode['residual'].item():.2g} on the {'held-out' if held_out else 'fitted'} pairs. {lasts}.",
            lead=f"{'The eigenfunction of λ' if is_eigenvalue else 'The best function at z'} = {complex_text(z)}",
        )


def _found(model: ks.Model, z: complex, label: int | None) -> tuple[xr.Dataset, Painting]:
    samples = min(SAMPLES, int(SAMPLED_VALUES / model.estimate.operator.basis.size))
    mode = model.pseudomode(z, samples) if label is None else model.eigenmode(label, samples)
    return mode, Painting.of(mode)
