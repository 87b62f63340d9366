"""EDMD on an expanding circle map, where eigenvalues with large residuals converge to something real."""

from functools import partial
from itertools import zip_longest
from typing import Any

import panel_material_ui as pmui

from koopscope.limits import ExpandingMap, Region, ResonanceStudy
from koopscope_dashboard.cache import shared
from koopscope_dashboard.controls import Control
from koopscope_dashboard.jobs import Work
from koopscope_dashboard.options import OptionsForm, folded
from koopscope_dashboard.pages.base import columns, stretching
from koopscope_dashboard.pages.limits.options import TOPICS as TOPIC_NAMES
from koopscope_dashboard.pages.limits.topics import TOPICS
from koopscope_dashboard.pages.limits.view import CONTROL_WIDTH, Host, View, framed
from koopscope_dashboard.plots.answers import AnswerPlane
from koopscope_dashboard.plots.backend import hv
from koopscope_dashboard.plots.live import LiveChart

EXPERT = ("degree", "sine_wave", "cosine_wave")

Values = tuple[tuple[str, Any], ...]


def study_of(values: Values, bunching: float | None) -> ResonanceStudy:
    return ResonanceStudy(ExpandingMap(**dict(values)), bunching)


class Resonances(View):
    title = "Resonances"
    names = ("wavenumber", "sine", "cosine", "sampling", "bunching")
    other_names = ("topic", *EXPERT)

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        expert = OptionsForm(self.options, *EXPERT, width=CONTROL_WIDTH - 30)
        self.controls.append(folded("Shape of the map", expert.view, margin=(4, 14)))
        self.plane = AnswerPlane("resonances", "resonances", edmd="EDMD, with infinite data")
        self.charts = LiveChart(height=215), LiveChart(height=215)
        buttons = pmui.RadioButtonGroup(
            options=TOPIC_NAMES, description=self.options.param.topic.doc, size="small", margin=(0, 0, 4, 62)
        )
        self.topic = Control(buttons, lambda topic: setattr(self.options, "topic", topic or self.options.topic))
        beside = stretching(buttons, *(chart.view for chart in self.charts), basis=490)
        self.view = columns(framed(self.plane.figure), beside)
        self._topics_drawn = ["", ""]

    def work(self) -> Work:
        options, invariant = self.options, self.options.sampling == "invariant"
        self.hide_controls(["bunching"] * invariant)
        self.topic.show(options.topic)
        if options.topic != self._topics_drawn[1] and len(TOPICS[options.topic].stages) > 1:
            self.charts[1].view.visible = False  # its successor takes a second
        values = tuple((name, getattr(options, name)) for name in ExpandingMap.declared())
        return self._compute(values, None if invariant else options.bunching, options.wavenumber, options.topic)

    def set_theme(self, dark: bool) -> None:
        self.plane.set_theme(dark)

    def _compute(self, values: Values, bunching: float | None, wavenumber: int, key: str) -> Work:
        study, topic = shared(study_of, values, bunching), TOPICS[key]
        pairs = shared(ResonanceStudy.eigenpairs, study, wavenumber)
        yield partial(
            self.plane.show, 1.1, Region(points=tuple(pairs["resonance"].values)), edmd=pairs["eigenvalue"].values
        )
        arguments, result = (wavenumber,) * topic.takes_wavenumber, pairs
        setup = f"study = ks.limits.ResonanceStudy(ks.limits.{study.sampled.system!r}, bunching={bunching})"
        script = f"result = study.eigenpairs({wavenumber})"
        for index, (draw, stage) in enumerate(zip_longest(topic.charts, topic.stages)):
            if stage is not None:
                result = result.merge(shared(stage, study, *arguments))
                script += f".merge(study.{stage.__name__}({', '.join(map(str, arguments))}))"
                lead = f"x → {study.sampled.system.formula}."
                yield partial(self.publish, lead, topic.headline(result), topic.method, result, setup, script)
            yield partial(self._show_chart, index, key, draw(result))

    def _show_chart(self, index: int, topic: str, picture: hv.Overlay) -> None:
        chart = self.charts[index]
        chart.show(picture) if topic == self._topics_drawn[index] else chart.replace(picture)
        self._topics_drawn[index] = topic
        chart.view.visible = True
