"""The Limits page: a correct algorithm is fooled, and extra knowledge cures it."""

from typing import cast

import panel as pn
import xarray as xr

from koopscope_dashboard.pages.base import Page
from koopscope_dashboard.pages.deck import Deck
from koopscope_dashboard.pages.limits.guide import Guide
from koopscope_dashboard.pages.limits.options import LimitsOptions
from koopscope_dashboard.pages.limits.order import Order
from koopscope_dashboard.pages.limits.resonances import Resonances
from koopscope_dashboard.pages.limits.traps import Traps
from koopscope_dashboard.pages.limits.view import View
from koopscope_dashboard.store import Store

VIEWS = {"traps": Traps, "order": Order, "guide": Guide, "resonances": Resonances}


class LimitsPage(Page):
    options_kind = LimitsOptions
    uses = ()

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.options = store.options(LimitsOptions)
        self.controls = self._controls = pn.Column(sizing_mode="stretch_width", margin=0)
        self.views = Deck(VIEWS, self, self.options.tab, lambda _: self._hush(), margin=(0, 0, 8, 0))
        self.views.follow(self.options, "tab")
        self.views.on_shown.append(lambda _: self._dress())
        self.view = pn.Column(
            self.views.menu, self.headline, self.views.view, self.method, sizing_mode="stretch_width", margin=0
        )
        self._dress()

    @property
    def open_view(self) -> View:
        return cast(View, self.views.card)

    def refresh(self) -> None:
        self.open_view.refresh()

    def set_theme(self, dark: bool) -> None:
        self.open_view.set_theme(dark)

    def result(self) -> xr.Dataset | None:
        return self.open_view.result

    def script(self) -> str:
        return self.open_view.script

    def _hush(self) -> None:
        for words in (self.headline, self.method):
            words.say("")

    def _dress(self) -> None:
        """Give the open view the sidebar and the present theme."""
        own = self.open_view.controls
        if own not in self._controls.objects:
            self._controls.append(own)
        for controls in self._controls.objects:
            controls.visible = controls is own
        self.set_theme(self.store.dark)
