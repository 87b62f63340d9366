"""A page with options of its own."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import panel as pn

from koopscope.records import RECORDS
from koopscope_dashboard.pages.base import Page
from koopscope_dashboard.parts import Widget
from koopscope_dashboard.plots.drawing import Drawing
from koopscope_dashboard.store import Store

Control = TypeVar("Control", bound=Widget)
Drawn = TypeVar("Drawn", bound=Drawing)

OBSERVED, SIMULATED = "sea-ice", "simulated-arctic"


class SteeredPage(Page):
    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.options: Any = store.options(self.options_kind)
        self._themed: list[Drawing] = []

    def on_change(self, react: Callable[[], object], *names: str) -> None:
        """React to these options, while the page is shown."""
        self.options.on_change(pn.io.hold()(lambda: react() if self.shown else None), *names)

    def control(self, kind: type[Control], name: str, on_change: Any = None, **values: Any) -> Control:
        """A widget that sets this option. What it shows is up to the page."""
        declared = self.options.param[name]
        return kind(declared.label, on_change or partial(setattr, self.options, name), declared.doc, **values)

    def themed(self, drawing: Drawn) -> Drawn:
        drawing.set_theme(self.store.dark)
        self._themed.append(drawing)
        return drawing

    def set_theme(self, dark: bool) -> None:
        for drawing in self._themed:
            drawing.set_theme(dark)


def arctic() -> str:
    """The observed record, if that needs no download."""
    return OBSERVED if RECORDS[OBSERVED].at_hand() else SIMULATED
