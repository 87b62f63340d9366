"""The Limits page: a correct algorithm is fooled, and extra knowledge cures it."""

from koopscope_dashboard.pages.limits.guide import Guide
from koopscope_dashboard.pages.limits.options import LimitsOptions
from koopscope_dashboard.pages.limits.order import Order
from koopscope_dashboard.pages.limits.resonances import Resonances
from koopscope_dashboard.pages.limits.traps import Traps
from koopscope_dashboard.pages.sections import SectionedPage
from koopscope_dashboard.parts import stacked
from koopscope_dashboard.store import Store

VIEWS = {"traps": Traps, "order": Order, "guide": Guide, "resonances": Resonances}


class LimitsPage(SectionedPage[LimitsOptions]):
    options_kind = LimitsOptions
    uses = ()

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.subject, self.controls = self.options, stacked()
        self.add_sections(VIEWS, "tab", on_switch=self._leave, margin=(0, 0, 10, 0))
        self.view = stacked(self.sections.menu, self.headline, self.sections.view, self.method)

    def refresh(self) -> None:
        self.section.refresh()

    def _leave(self, _: str) -> None:
        self.headline.say("")
        self.method.say("")
