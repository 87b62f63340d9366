"""The frame around the pages. It only assembles."""

from collections.abc import Mapping
from typing import cast

import panel as pn
import panel_material_ui as pmui
from bokeh.models import CustomJS, Spacer
from panel.util import edit_readonly

from koopscope_dashboard import links
from koopscope_dashboard.pages import PAGES
from koopscope_dashboard.pages.base import Page
from koopscope_dashboard.pages.deck import Deck
from koopscope_dashboard.sidebar import Sidebar
from koopscope_dashboard.store import Store
from koopscope_dashboard.text import ASSETS, Text

TYPE = {"typography": {"fontSize": 12.5, "button": {"textTransform": "none", "fontSize": 14, "whiteSpace": "nowrap"}}}
THEME = {
    "light": TYPE | {"palette": {"primary": {"main": "#17446b"}}},
    "dark": TYPE
    | {"palette": {"primary": {"main": "#7db8e8"}, "background": {"default": "#10151c", "paper": "#10151c"}}},
}
HEADER = {
    "& .MuiAppBar-root": {"backgroundColor": "#12304b", "backgroundImage": "none", "boxShadow": "none", "color": "#fff"}
}
TABS = {
    "& .MuiTab-root": {"color": "#b9cde0"},
    "& .MuiTab-root.Mui-selected": {"color": "#fff"},
    "& .MuiTabs-indicator": {"backgroundColor": "#f0a030"},
}


class App:
    def __init__(self, query: Mapping[str, str]) -> None:
        first = query["page"] if query.get("page") in PAGES else next(iter(PAGES))
        self.store = store = Store(dark=query.get("theme") == "dark", offers_preset=PAGES[first].kind.offers_preset)
        self.link_problem = Text("problem", links.open_query(store, query, PAGES[first].kind))
        self.sidebar = Sidebar(store)
        self.pages = Deck(PAGES, store, first, on_switch=self._switched, sx=TABS, margin=(0, 30))
        self.problem, self.status = Text("problem"), Text("status", align="center", margin=(0, 12))
        self._address = Spacer(width=0, height=0)
        # Panel's own syncing would add a history entry for every step of a slider.
        self._address.js_on_change("name", CustomJS(code='history.replaceState(null, "", "?" + cb_obj.name)'))
        self.view = pmui.Page(
            title="Koopscope",
            logo=str(ASSETS / "logo.svg"),
            favicon=str(ASSETS / "logo.svg"),
            header=[pn.Row(self.pages.menu, self.status, sizing_mode="stretch_width")],
            sidebar=[self.sidebar.view],
            sidebar_width=290,
            main=[
                pn.Column(
                    self.link_problem,
                    self.problem,
                    self.pages.view,
                    self._address,
                    sizing_mode="stretch_width",
                    margin=(12, 20),
                )
            ],
            dark_theme=store.dark,
            theme_config=THEME,
            sx=HEADER,
            busy_indicator=None,
        )
        # The page would otherwise redraw itself twice for every change, to follow Panel's own busy flag.
        with edit_readonly(self.view):
            self.view.busy = False
        self.view.param.watch(lambda event: store.param.update(dark=event.new), "dark_theme")
        store.param.watch(lambda *_: self._update_address(), ["recipe", "tolerance", "dark"])
        # A complaint about the link stays until the visitor changes something; its first recipe is no change.
        store.param.watch(
            lambda event, *_: None if event.old is None else self.link_problem.say(""), ["recipe", "tolerance"]
        )
        store.activity.param.watch(lambda *_: self._show_activity(), ["progress", "problem"])
        self._show_activity()
        self._followed: set[str] = set()
        self.pages.on_shown.append(lambda _: self._follow_page())
        self._follow_page()

    def _follow_page(self) -> None:
        page = cast(Page, self.pages.card)
        self.sidebar.serve(page.uses, page.controls)
        if self.pages.current not in self._followed:
            self._followed.add(self.pages.current)
            options = self.store.options(page.options_kind)
            options.on_change(self._update_address, *options.param)

    def _switched(self, key: str) -> None:
        page, store = PAGES[key].kind, self.store
        store.param.update(offers_preset=page.offers_preset, as_published=store.as_published and page.offers_preset)
        if "source" in page.uses and not store.source_was_picked and not page.suits(store):
            store.open(page.default_source())
        self._update_address(key)

    def _update_address(self, page: str | None = None) -> None:
        self._address.name = links.query_of(self.store, page or self.pages.current)

    def _show_activity(self) -> None:
        activity = self.store.activity
        self.problem.say(activity.problem)
        if (progress := activity.progress) is None:
            self.status.say("Ready")
        else:
            self.status.say(progress.task + (f": {progress.done / progress.total:.0%}" if progress.total else "…"))


def create() -> pmui.Page:
    """A new visitor's dashboard, opened on what their link describes."""
    return App({name: values[0].decode(errors="replace") for name, values in pn.state.session_args.items()}).view
