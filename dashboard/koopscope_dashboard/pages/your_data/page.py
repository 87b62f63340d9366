"""The Your data page: a file or typed equations become the source of every other page."""

import threading
from typing import Any

import param

from koopscope_dashboard.exports.script import WITH_MAPS
from koopscope_dashboard.options import Options
from koopscope_dashboard.pages.base import Page
from koopscope_dashboard.pages.deck import Deck
from koopscope_dashboard.pages.your_data.equations import Equations
from koopscope_dashboard.pages.your_data.files import FileCard
from koopscope_dashboard.pages.your_data.findings import Findings
from koopscope_dashboard.parts import stacked
from koopscope_dashboard.recipes import EQUATIONS, FILE
from koopscope_dashboard.store import Store
from koopscope_dashboard.work import workers


class YourDataOptions(Options):
    kind: Any = param.Selector(objects=[FILE, EQUATIONS], doc="The open tab.")


class YourDataPage(Page):
    options_kind = YourDataOptions

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        threading.Thread(target=workers.warm_up, daemon=True).start()  # while the visitor looks for a file
        self._turn_to_request()
        self.findings = Findings(self)
        self.tabs = Deck({FILE: FileCard, EQUATIONS: Equations}, self, self.options.kind, margin=(0, 0, 10, 0))
        self.tabs.follow(self.options, "kind")
        self.tabs.on_shown.append(lambda _: self.refresh())
        store.inbox.param.watch(
            lambda *_: self.refresh() if self.shown else None, ["understood", "refusal", "asked_for"]
        )
        self.headline.min_height = 0
        self.view = stacked(self.tabs.menu, self.headline, self.findings.onward, self.tabs.view, self.findings.view)

    def refresh(self) -> None:
        self._turn_to_request()
        self.findings.show(self.tabs.card.is_source)  # type: ignore[attr-defined]
        self.tabs.card.refresh()

    def rejudge(self) -> None:
        self.refresh()

    def _turn_to_request(self) -> None:
        inbox = self.store.inbox
        if kind := inbox.asked_for:
            with param.discard_events(inbox):
                inbox.asked_for = ""
            self.options.kind = kind

    def result(self) -> Any:
        return self.findings.result()

    def script(self) -> str:
        return WITH_MAPS
