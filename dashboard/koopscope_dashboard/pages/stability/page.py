"""The Stability page: from which states does the system return to rest?"""

from collections.abc import Callable
from functools import partial

import numpy as np
import panel as pn
import xarray as xr
from bokeh import events

import koopscope as ks
from koopscope.zubov.frame import SIZES
from koopscope_dashboard.island import Island
from koopscope_dashboard.jobs import Work
from koopscope_dashboard.pages.base import Page, Suggestion, columns, stretching
from koopscope_dashboard.pages.deck import Deck
from koopscope_dashboard.pages.stability import words
from koopscope_dashboard.pages.stability.cards import Count, Distance, Powers, Trajectory
from koopscope_dashboard.pages.stability.form import Form
from koopscope_dashboard.pages.stability.options import StabilityOptions
from koopscope_dashboard.pages.stability.study import Request, Study, Subject
from koopscope_dashboard.plots.basin_map import BasinMap
from koopscope_dashboard.store import Store
from koopscope_dashboard.turns import current_run

CARDS = {"trajectory": Trajectory, "distance": Distance, "count": Count, "operator": Powers}
REFITTING = ("samples", "step", "cost", "width", "ridge", "scattered", "equilibrium", "plane", "offset", "last_offset")
PICTURE = {"flex": "9 1 480px", "min-width": "0", "max-width": "max(100vh - 165px, 480px)"}  # never below the fold


class StabilityPage(Page):
    options_kind = StabilityOptions
    uses = ("source",)

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.options = options = store.options(StabilityOptions)
        self.study: Study | None = None
        self.trajectory: xr.Dataset | None = None
        self._fitting, self._launching = self.new_job(), self.new_job()
        self.map, self.form, self.suggestion = BasinMap(store.dark), Form(options), Suggestion(store)
        self.controls = self.form.view
        self.tabs = Deck(CARDS, self, options.tab, variant="scrollable", margin=0)
        self.tabs.follow(options, "tab")
        picture = Island(pn.pane.Bokeh(self.map.figure, sizing_mode="scale_width", margin=0), styles=PICTURE)
        self._body = pn.Column(
            self.method,
            columns(picture, stretching(self.tabs.menu, self.tabs.view, basis=350)),
            sizing_mode="stretch_width",
            margin=0,
        )
        self.view = pn.Column(self.suggestion.view, self.headline, self._body, sizing_mode="stretch_width", margin=0)
        self.map.figure.on_event(events.Tap, lambda tap: self.pick(tap.x, tap.y))
        for react, names in (
            (self.refresh, REFITTING),
            (self._draw_level, ("level",)),
            (self._draw_samples, ("show_samples",)),
            (self._launch, ("launch_across", "launch_up")),
        ):
            options.on_change(partial(self._while_shown, react), *names)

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
            self._fitting.start(self._fit(subject))

    def pick(self, across: float, up: float) -> None:
        if self.study is not None:
            frame, view = self.study.basin.frame, self.study.view
            across, up = np.array(frame.rounded(view.state(np.array([across, up]))))[view.plane].tolist()
            self.options.param.update(launch_across=across, launch_up=up)

    def set_theme(self, dark: bool) -> None:
        self.map.set_theme(dark)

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

    def _while_shown(self, react: Callable[[], None]) -> None:
        if self.shown:
            with pn.io.hold():
                react()

    def _fit(self, subject: Subject) -> Work:
        is_suitable = False
        try:
            equilibria, is_suitable = subject.equilibria(), True
            study = Study.begin(Request.of(subject, len(equilibria), self.options))
        except ks.DataError as error:
            yield partial(self._refuse, subject, str(error), is_suitable)
            return
        yield partial(self._adopt, study)
        study = study.with_truth()
        yield partial(self._complete, study)
        yield partial(self._complete, study.with_safety())

    def _refuse(self, subject: Subject, reason: str, is_suitable: bool) -> None:
        """The last picture goes too, since it would be taken for this setting's."""
        self.study = self.trajectory = None
        self._body.visible = False
        self.headline.say(reason, lead=f"{subject.title}.")
        self.suggestion.withdraw()
        if not is_suitable:
            other = "damped-duffing" if subject.source.key == "duffing" else self.default_source()
            self.suggestion.offer("This page needs two to four variables that come to rest.", other)

    def _adopt(self, study: Study) -> None:
        self.study, self.trajectory, self._body.visible = study, None, True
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
            self._launch()
            self.tabs.card.refresh()

    def _draw_level(self) -> None:
        if self.study is not None:
            self.map.show_level(self.level)
            self.headline.say(words.headline(self.study, self.level), lead=f"{self.study.request.subject.title}.")
            if self.options.tab == "trajectory":
                self.tabs.card.refresh()

    def _draw_samples(self) -> None:
        if self.study is not None:
            samples = self.study.view.samples(self.study.basin)
            self.map.show_samples(samples if self.options.show_samples else samples[:0])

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
