"""Typing a flow or a map."""

from functools import partial
from typing import TYPE_CHECKING

import koopscope as ks
from koopscope.custom.machine import FUNCTIONS
from koopscope.custom.tokens import LONGEST_TEXT
from koopscope_dashboard import analyses
from koopscope_dashboard.pages.base import columns, stretching
from koopscope_dashboard.pages.deck import Card
from koopscope_dashboard.parts import Editor, Sheet, Text
from koopscope_dashboard.plots import preview
from koopscope_dashboard.plots.drawing import room
from koopscope_dashboard.plots.live import LiveChart
from koopscope_dashboard.recipes import DEFAULT_COUNT, EQUATIONS, Source, values_of
from koopscope_dashboard.work.jobs import Work

if TYPE_CHECKING:
    from koopscope_dashboard.pages.your_data.page import YourDataPage

EXAMPLES = {
    "Van der Pol": "x' = y\ny' = mu (1 - x^2) y - x\n\nmu = 1 in [0, 4]\nx in [-3, 3]\ny in [-3, 3]",
    "Predator and prey": "x' = x (a - y)\ny' = y (x - b)\n\na = 1\nb = 1\nx in [0.4, 2]\ny in [0.4, 2]",
    "Hénon map": "x -> 1 - a x^2 + y\ny -> b x\n\na = 1.4 in [0.2, 1.4]\nb = 0.3\nx in [0, 0.5]\ny in [0, 0.2]",
}
SYNTAX = [
    ("x' = …", "A flow; dx/dt = … works too"),
    ("x -> …", "A map"),
    ("a = 1 in [0, 2]", "A parameter. It becomes a slider in the sidebar; the range is optional"),
    ("x in [-2, 2]", "Where runs start. A range of 2 pi makes a periodic variable an angle"),
    ("Operations", f"+ - * / ^, pi, e, {', '.join(FUNCTIONS)}"),
]
WELCOME = "Type a flow or a map, or start from an example. It then works like any built-in system."


class Equations(Card):
    title = "Equations"

    def __init__(self, page: "YourDataPage") -> None:
        self._page, self._store = page, page.store
        self._trying, self._drawing = page.new_job(), page.new_job()
        self.editor = Editor(self.submit, text=EXAMPLES["Van der Pol"], examples=EXAMPLES, longest=LONGEST_TEXT)
        self.mistake = Text("mistake")
        self.sampling, self.chart = Text("small"), LiveChart(room(less=450, least=360))
        syntax = Sheet(css_classes=["facts"], margin=(12, 0))
        syntax.fill(SYNTAX)
        parts = (
            stretching(self.editor, self.mistake, syntax, basis=440),
            stretching(self.chart.view, self.sampling, basis=440),
        )
        self.view = columns(*parts)

    @property
    def is_source(self) -> bool:
        return self._store.source == EQUATIONS

    def submit(self, text: str) -> None:
        self._trying.start(self._try(text))

    def pause(self) -> None:
        self._drawing.cancel()

    def refresh(self) -> None:
        if EQUATIONS in self._store.own:
            self.editor.text = self._store.own[EQUATIONS].equations
        if not self.is_source:
            self._page.headline.say(WELCOME, lead="Your equations.")
        elif self._store.recipe is not None:
            self._drawing.start(self._draw(self._store.recipe.source))

    def _try(self, text: str) -> Work:
        """Only equations that can be sampled replace the ones in use."""
        ks.progress.report("Integrating", 0, 0)
        try:
            system = ks.from_equations(text)
            analyses.load(Source(EQUATIONS, values_of(system), DEFAULT_COUNT, seed=self._store.seed, equations=text))
        except ks.DataError as error:
            yield partial(self.mistake.say, str(error))
        else:
            yield partial(self._use, system)

    def _use(self, system: ks.systems.System) -> None:
        self.mistake.say("")
        self._store.source_was_picked, self._store.inbox.awaited = True, None
        self._store.open(EQUATIONS, system=system)

    def _draw(self, source: Source) -> Work:
        data = analyses.load(source)
        yield partial(self.chart.show, preview.states(data.x, data.layout.names, data.y))
        how = "one long run, after its transient" if data.trajectories == 1 else "single steps from all over the ranges"
        yield partial(self.sampling.say, f"Simulated: {len(data):,} pairs from {how}. The sidebar can change that.")
