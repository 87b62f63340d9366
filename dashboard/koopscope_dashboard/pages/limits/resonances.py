"""EDMD on an expanding circle map, where eigenvalues with large residuals converge to something real."""

from functools import partial
from itertools import zip_longest

from koopscope.limits import ExpandingMap, Region, ResonanceStudy
from koopscope_dashboard.options import OptionsForm
from koopscope_dashboard.pages.base import columns, stretching
from koopscope_dashboard.pages.limits.options import LimitsOptions
from koopscope_dashboard.pages.limits.topics import TOPICS
from koopscope_dashboard.pages.limits.view import CONTROL_WIDTH, Host, View
from koopscope_dashboard.parts import Fold, Segments
from koopscope_dashboard.plots.answers import AnswerPlane
from koopscope_dashboard.plots.backend import hv
from koopscope_dashboard.plots.drawing import measured, room
from koopscope_dashboard.plots.live import LiveChart
from koopscope_dashboard.recipes import Values
from koopscope_dashboard.work.cache import shared
from koopscope_dashboard.work.jobs import Work

EXPERT = ("degree", "sine_wave", "cosine_wave")


def study_of(values: Values, bunching: float | None) -> ResonanceStudy:
    return ResonanceStudy(ExpandingMap(**dict(values)), bunching)


class Resonances(View):
    title = "Resonances"
    listed = ("wavenumber", "sine", "cosine", "sampling", "bunching")
    follows = (*listed, "topic", *EXPERT)

    def __init__(self, page: Host) -> None:
        super().__init__(page)
        expert = OptionsForm(self.options, *EXPERT, width=CONTROL_WIDTH - 30)
        self.controls.append(Fold("Shape of the map", *expert.controls.values(), margin=(6, 14)).view)
        self.plane = page.themed(AnswerPlane("resonances", "resonances", edmd="EDMD, with infinite data"))
        self.charts = [LiveChart(room(less=280, share=0.5, least=200)) for _ in range(2)]
        self._topic_below = ""
        self.topic = page.control(
            Segments, "topic", options=self.options.param.topic.names, margin=(0, 0, 4, 0), align="center"
        )
        self.view = measured(columns(self.plane.view, stretching(self.topic, *(chart.view for chart in self.charts))))

    def work(self, options: LimitsOptions) -> Work:
        key, topic, wavenumber = options.topic, TOPICS[options.topic], options.wavenumber
        bunching = None if options.sampling == "invariant" else options.bunching
        yield partial(self.hide_controls, ["bunching"] * (bunching is None))
        yield partial(self.topic.show, key)
        if key != self._topic_below and len(topic.stages) > 1:
            yield partial(setattr, self.charts[1].view, "visible", False)  # its successor takes a second
        study = shared(study_of, tuple((name, getattr(options, name)) for name in ExpandingMap.declared()), bunching)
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
        self.charts[index].show(picture, kind=topic)
        if index:
            self._topic_below, self.charts[index].view.visible = topic, True
