"""What every page shares."""

from collections.abc import Callable
from functools import partial
from typing import Any, ClassVar, TypeVar

import panel as pn
import xarray as xr

from koopscope_dashboard.options import Options
from koopscope_dashboard.pages.deck import Card
from koopscope_dashboard.parts import Button, Text, Widget, wrapping
from koopscope_dashboard.plots.drawing import Drawing
from koopscope_dashboard.recipes import SOURCES
from koopscope_dashboard.store import Store
from koopscope_dashboard.work.jobs import Job

Control = TypeVar("Control", bound=Widget)
Drawn = TypeVar("Drawn", bound=Drawing)


class Page(Card):
    """A page follows the store while it is shown, and keeps its last good picture when work fails."""

    options_kind: ClassVar[type[Options]] = Options
    uses: ClassVar[tuple[str, ...]] = ("source", "count", "dictionary", "tolerance")  # parts of the sidebar
    offers_preset: ClassVar[bool] = False
    controls: pn.viewable.Viewable | None = None  # the page's own part of the sidebar

    def __init__(self, store: Store) -> None:
        self.store = store
        self.options: Any = store.options(self.options_kind)
        self.headline = Text("headline", min_height=50)
        self.method = Text("small", min_height=22)
        self._jobs: list[Job] = []
        self._themed: list[Drawing] = []
        store.param.watch(lambda _: self.refresh() if self.shown else None, "recipe")
        store.param.watch(pn.io.hold()(lambda _: self.rejudge() if self.shown else None), "tolerance")
        store.param.watch(pn.io.hold()(lambda event: self.set_theme(event.new)), "dark")

    @staticmethod
    def default_source() -> str:
        return "duffing"

    @staticmethod
    def suits(store: Store) -> bool:
        """Whether the source fits this page. `store.opened` is None while it loads."""
        return True

    def rejudge(self) -> None:
        """Redraw for a new tolerance, from results already at hand."""

    def result(self) -> xr.Dataset | None:
        """The numbers on screen, for export; None until there are any."""
        return None

    def numbers(self) -> xr.Dataset | None:
        """What a lesson can quote. It must be instant, where `result` may take a moment."""
        return self.result()

    def script(self) -> str:
        """A few lines of Python that set `result` to the same numbers.

        They may use `ks`, `np` and, as far as the page uses them, `system`, `data`, `model` and `tolerance`.
        """
        return ""

    def on_change(self, react: Callable[[], object], *names: str) -> None:
        """React to these options, while the page is shown."""
        self.options.on_change(pn.io.hold()(lambda: react() if self.shown else None), *names)

    def control(self, kind: type[Control], name: str, on_change: Any = None, **values: Any) -> Control:
        """A widget that sets this option. What it shows is up to the page."""
        declared = self.options.param[name]
        return kind(declared.label, on_change or partial(setattr, self.options, name), declared.doc, **values)

    def themed(self, drawing: Drawn) -> Drawn:
        """Let the drawing's own colours follow the theme. Its axes and keys always do."""
        drawing.set_theme(self.store.dark)
        self._themed.append(drawing)
        return drawing

    def set_theme(self, dark: bool) -> None:
        for drawing in self._themed:
            drawing.set_theme(dark)

    def new_job(self) -> Job:
        self._jobs.append(Job(self.store.activity))
        return self._jobs[-1]

    def pause(self) -> None:
        for job in self._jobs:
            job.cancel()


class Suggestion:
    """One line on why another source would be better, and a button that opens it."""

    def __init__(self, store: Store) -> None:
        self.words, self._source = Text("notice"), store.source
        self.button = Button("", lambda: store.open(self._source), "Change the source", margin=(3, 0, 0, 12))
        self.view = pn.Row(self.words, self.button, sizing_mode="stretch_width", margin=0, visible=False)

    def offer(self, reason: str, source: str, action: str = "") -> None:
        self.words.say(reason)
        self.button.label, self._source, self.view.visible = action or f"Open {SOURCES[source]}", source, True

    def withdraw(self) -> None:
        self.view.visible = False


def columns(*parts: pn.viewable.Viewable) -> pn.Row:
    """Side by side where there is room, and stacked where there is not."""
    return wrapping(*parts, gap="8px 20px", margin=(6, 0))


def stretching(*parts: pn.viewable.Viewable, basis: int = 380) -> pn.Column:
    return pn.Column(*parts, margin=0, styles={"flex": f"1 1 {basis}px", "min-width": "0"})
