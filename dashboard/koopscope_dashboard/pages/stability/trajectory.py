"""The tab that follows one trajectory. The map draws it whichever tab is open, so the page does the work."""

from typing import TYPE_CHECKING

import numpy as np

from koopscope_dashboard.pages.deck import Card
from koopscope_dashboard.pages.stability import words
from koopscope_dashboard.pages.stability.options import LAUNCH
from koopscope_dashboard.pages.stability.study import Study
from koopscope_dashboard.parts import Slider, Text, stacked, wrapping
from koopscope_dashboard.plots.basin_map import Course
from koopscope_dashboard.wording import number

if TYPE_CHECKING:
    from koopscope_dashboard.pages.stability.page import StabilityPage


class Trajectory(Card):
    title = "Trajectory"

    def __init__(self, page: "StabilityPage") -> None:
        self.page, self.chart = page, Course()
        self.caption, self.note = Text("caption", margin=(10, 0, 4, 0), min_height=44), Text("small", margin=(4, 0))
        half = {"styles": {"flex": "1 1 130px"}, "margin": (5, 0)}
        self.sliders = [page.control(Slider, name, self._move, **half) for name in LAUNCH]
        self.view = stacked(self.caption, self.chart.view, wrapping(*self.sliders, gap="0 24px"), self.note)

    def refresh(self) -> None:
        study, trajectory, level = self.page.study, self.page.trajectory, self.page.level
        if study is not None and trajectory is not None:
            self.caption.say(*words.verdict(trajectory, level, study))
            self.chart.show(trajectory, level)
            self.note.say(f"A click on the picture moves the start too. {study.basin.safety.guarantee}")
            self._show_start(study, trajectory["state"].values[0, study.view.plane])

    def pause(self) -> None:
        pass

    def _move(self, _: float) -> None:
        self.page.pick(*(slider.value for slider in self.sliders))

    def _show_start(self, study: Study, start: np.ndarray) -> None:
        """As it was asked for: a slider that snapped to the nearest recorded state could not be stepped away."""
        for slider, name, axis, actual in zip(self.sliders, LAUNCH, ("across", "up"), start.tolist(), strict=True):
            asked, places = getattr(self.page.options, name), study.picture[axis]
            low, high = places.values[[0, -1]].tolist()
            value = asked if asked is not None and low <= asked <= high else float(np.clip(actual, low, high))
            label = f"Start in {places.attrs['long_name']}"
            slider.show(value, start=low, end=high, step=(high - low) / 100, label=label, reading=number(value))
