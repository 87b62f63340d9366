"""The eigenfunction at the chosen point of the plane."""

from functools import partial

import panel as pn
import panel_material_ui as pmui
import xarray as xr

import koopscope as ks
from koopscope.results.summary import duration
from koopscope_dashboard.controls import Control
from koopscope_dashboard.jobs import Job, Work
from koopscope_dashboard.pages.spectrum.options import SpectrumOptions
from koopscope_dashboard.plots.live import LiveChart
from koopscope_dashboard.text import Text, complex_text

VIEWS = ("states", "time")
COHERENCE = {
    "measured": "Along the record it stays coherent for {}",
    "at least": "It stays coherent for all of the {} tried",
    "worst case": "It stays coherent for about {}, even if every step adds that error in full",
}
FOREVER = 1e9  # steps
SAMPLES = 60_000
SAMPLED_VALUES = 3e7  # a cap on samples × functions, so that a click stays quick at any N


class Inspector:
    def __init__(self, job: Job, options: SpectrumOptions) -> None:
        self._job, self._options = job, options
        self._mode: xr.Dataset | None = None
        self._is_series: bool | None = None
        self.caption = Text("caption", min_height=60)
        buttons = pmui.RadioButtonGroup(
            options={"State space": "states", "Time": "time"},
            description="Draw the eigenfunction over the states, or along the record.",
            size="small",
            margin=0,
            visible=False,
        )
        self.choice = Control(buttons, partial(setattr, options, "against"))
        options.on_change(lambda: None if self._mode is None else job.start(self._draw(self._mode)), "against")
        self._charts = {name: LiveChart(height=270, visible=False) for name in VIEWS}
        heading = pn.Row(
            Text("heading", "Eigenfunction", align="center"),
            buttons,
            sizing_mode="stretch_width",
            height=34,
            margin=0,
        )
        charts = pn.Column(
            *(chart.view for chart in self._charts.values()), sizing_mode="stretch_width", height=270, margin=0
        )
        self.view = pn.Column(heading, self.caption, charts, sizing_mode="stretch_width", margin=0)

    def inspect(self, model: ks.Model, z: complex, label: int | None) -> None:
        """Show EDMD's own eigenfunction for a `label`, and otherwise the best function at `z`."""
        if model.data.is_series != self._is_series:
            self._mode, self._is_series = None, model.data.is_series
        self._job.start(self._compute(model, z, label))

    def _compute(self, model: ks.Model, z: complex, label: int | None) -> Work:
        ks.progress.report("Finding the eigenfunction", 0, 0)
        samples = min(SAMPLES, int(SAMPLED_VALUES / model.estimate.operator.basis.size))
        mode = model.pseudomode(z, samples) if label is None else model.eigenmode(label, samples)
        yield partial(self._describe, mode, label is not None, model.estimate.held_out is not None)
        yield from self._draw(mode)

    def _draw(self, mode: xr.Dataset) -> Work:
        from koopscope_dashboard.plots.eigenfunction import in_time, on_states

        name = "time" if self._is_series and self._options.against != "states" else "states"
        yield partial(self._show, name, in_time(mode) if name == "time" else on_states(mode))

    def _show(self, name: str, picture: object) -> None:
        self.choice.show(name, visible=bool(self._is_series))
        for other, chart in self._charts.items():
            chart.view.visible = other == name
        self._charts[name].show(picture)

    def _describe(self, mode: xr.Dataset, is_eigenvalue: bool, held_out: bool) -> None:
        self._mode = mode
        z, time = mode["z"].item(), mode["coherence_time"].item()
        lasts = COHERENCE[mode.attrs["coherence"]].format(duration(time, mode.attrs["time_unit"], 2))
        if not mode.attrs["dt"] <= time < FOREVER * mode.attrs["dt"]:
            lasts = "It loses coherence within one step" if time < mode.attrs["dt"] else "It stays coherent for good"
        self.caption.say(
            f"has residual {mode['residual'].item():.2g} on the {'held-out' if held_out else 'fitted'} pairs. {lasts}.",
            lead=f"{'The eigenfunction of λ' if is_eigenvalue else 'The best function at z'} = {complex_text(z)}",
        )
