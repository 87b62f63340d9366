"""The Stability page: from which states does the system return to rest?"""

from functools import partial

import numpy as np
import xarray as xr
from bokeh import events

import koopscope as ks
from koopscope.zubov import Basin
from koopscope.zubov.frame import SIZES
from koopscope_dashboard.pages import Entry
from koopscope_dashboard.pages.base import Suggestion, columns, stretching
from koopscope_dashboard.pages.deck import Tab
from koopscope_dashboard.pages.sections import SectionedPage
from koopscope_dashboard.pages.stability import words
from koopscope_dashboard.pages.stability.form import Form
from koopscope_dashboard.pages.stability.options import LAUNCH, StabilityOptions
from koopscope_dashboard.pages.stability.study import Request, Study, Subject
from koopscope_dashboard.pages.stability.trajectory import Trajectory
from koopscope_dashboard.parts import stacked
from koopscope_dashboard.plots.basin_map import BasinMap
from koopscope_dashboard.plots.drawing import measured
from koopscope_dashboard.store import Store
from koopscope_dashboard.work.cache import shared
from koopscope_dashboard.work.jobs import Work
from koopscope_dashboard.work.turns import current_run

TABS: dict[str, Tab] = {
    "trajectory": Trajectory,
    "distance": Entry("Distance", "stability.diagnostics:Distance"),
    "count": Entry("Sample count", "stability.diagnostics:Count"),
    "operator": Entry("Operator", "stability.diagnostics:Powers"),
}
REFITTING = ("samples", "step", "cost", "width", "ridge", "scattered", "equilibrium", "plane", "offset", "last_offset")


class StabilityPage(SectionedPage[Basin]):
    options_kind = StabilityOptions
    uses = ("source",)

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.study: Study | None = None
        self.trajectory: xr.Dataset | None = None
        self._fitting, self._launching = self.new_job(), self.new_job()
        self.map, self.form, self.suggestion = self.themed(BasinMap()), Form(self), Suggestion(store)
        self.controls = self.form.view
        self.add_sections(TABS, "tab")
        tabs = stretching(self.sections.menu, self.sections.view, basis=370)
        self._body = stacked(self.method, measured(columns(self.map.view, tabs)))
        self.view = stacked(self.suggestion.view, self.headline, self._body)
        self.map.figure.on_event(events.Tap, lambda tap: self.pick(tap.x, tap.y))
        self.on_change(self.refresh, *REFITTING)
        self.on_change(self._draw_level, "level")
        self.on_change(self._draw_samples, "show_samples")
        self.on_change(self._launch, *LAUNCH)

    @staticmethod
    def default_source() -> str:
        return "van-der-pol"

    @staticmethod
    def suits(store: Store) -> bool:
        """Nothing attracts where a measure is preserved. Inside a job there is also time to look for a rest state."""
        if (subject := Subject.of(store)) is None:
            return not store.is_gridded
        if subject.variables not in SIZES or (subject.system is not None and subject.system.preserves_measure):
            return False
        return current_run.get() is None or subject.comes_to_rest()

    @property
    def level(self) -> float:
        return self.options.level or (self.study.basin.level if self.study else 0.0)

    def refresh(self) -> None:
        self.pause()
        if (subject := Subject.of(self.store)) is not None:
            self.store.activity.problem = ""
            self._fitting.start(self._fit(subject))

    def pick(self, across: float, up: float) -> None:
        if self.study is not None:
            frame, view = self.study.basin.frame, self.study.view
            across, up = np.array(frame.rounded(view.state(np.array([across, up]))))[view.plane].tolist()
            self.options.param.update(launch_across=across, launch_up=up)

    def result(self) -> xr.Dataset | None:
        if self.study is None or "safe_margin" not in self.study.picture:
            return None
        return self.study.picture.assign(inside=self.study.picture["zeta"] > self.level)

    def script(self) -> str:
        assert self.study is not None
        request, source = self.study.request, "system" if self.study.basin.model else "data"
        keywords = "".join(f", {name}={value!r}" for name, value in request.keywords)
        lines = [
            f"rest = ks.zubov.equilibria({source})[{request.equilibrium}]",
            f"basin = ks.zubov.fit({source}, equilibrium=rest{keywords})",
            f"plane = ks.zubov.Slice(basin.frame, {request.plane}, {request.offsets})",
            "result = plane.picture(basin)",
            *(['result["returns"] = plane.truth(basin.model)'] if self.study.basin.model else []),
            f'result["inside"] = result["zeta"] > {self.options.level or "basin.level"}',
        ]
        return "\n".join(lines)

    def _fit(self, subject: Subject) -> Work:
        is_suitable = False
        try:
            equilibria, is_suitable = subject.equilibria(), True
            study = shared(Study.begin, request := Request.of(subject, len(equilibria), self.options))
        except ks.DataError as error:
            yield partial(self._refuse, subject, str(error), is_suitable)
            return
        yield partial(self._adopt, study)
        yield partial(self._complete, shared(Study.with_truth, request))
        yield partial(self._complete, shared(Study.with_safety, request))

    def _refuse(self, subject: Subject, reason: str, is_suitable: bool) -> None:
        """The last picture goes too, since it would be taken for this setting's."""
        self.study = self.subject = self.trajectory = None
        self._body.visible = False
        self.headline.say(reason, lead=f"{subject.title}.")
        self.suggestion.withdraw()
        if not is_suitable:
            other = "damped-duffing" if subject.source.key == "duffing" else self.default_source()
            self.suggestion.offer("This page needs two to four variables that come to rest.", other)

    def _adopt(self, study: Study) -> None:
        self.study, self.subject, self.trajectory, self._body.visible = study, None, None, True
        self._launching.cancel()
        self.suggestion.withdraw()
        self.method.say(words.method(study))
        self.form.follow(study)
        self.map.show(
            study.picture, study.flow, study.basin.equilibrium[study.view.plane], study.basin.model is not None
        )
        self._draw_samples()
        self._draw_level()

    def _complete(self, study: Study) -> None:
        self.study = study
        self.map.show_checks(study.picture)
        self._draw_level()
        if "safe_margin" in study.picture:
            self.subject = study.basin
            self._launch()
            self.section.refresh()

    def _draw_level(self) -> None:
        if self.study is not None:
            self.map.show_level(self.level)
            self.headline.say(words.headline(self.study, self.level), lead=f"{self.study.request.subject.title}.")
            if self.options.tab == "trajectory":
                self.section.refresh()

    def _draw_samples(self) -> None:
        if self.study is not None:
            samples = self.study.view.samples(self.study.basin)
            self.map.put("samples", *(samples if self.options.show_samples else samples[:0]).T)

    def _launch(self) -> None:
        if self.study is not None and "safe_margin" in self.study.picture:
            start = np.array([self.options.launch_across, self.options.launch_up], float)
            self._launching.start(self._follow(self.study, start))

    def _follow(self, study: Study, start: np.ndarray) -> Work:
        yield partial(self._draw_trajectory, study.trajectory(start), study.view.plane)

    def _draw_trajectory(self, trajectory: xr.Dataset, plane: list[int]) -> None:
        self.trajectory = trajectory
        self.map.show_trajectory(trajectory["state"].values[:, plane])
        self._draw_level()
