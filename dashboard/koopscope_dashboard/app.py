"""The frame around the pages. It only assembles."""

from collections.abc import Mapping
from typing import cast

import panel as pn
import panel_material_ui as pmui
from panel.util import edit_readonly

from koopscope_dashboard import links
from koopscope_dashboard.hosting import desks
from koopscope_dashboard.hosting.venue import Venue
from koopscope_dashboard.lessons.guide import Guide
from koopscope_dashboard.pages import PAGES
from koopscope_dashboard.pages.base import Page
from koopscope_dashboard.pages.deck import Deck
from koopscope_dashboard.pinned import Pinned
from koopscope_dashboard.recipes import FILE
from koopscope_dashboard.sidebar import Sidebar
from koopscope_dashboard.store import YOUR_DATA, Store
from koopscope_dashboard.text import ASSETS, Text
from koopscope_dashboard.tools import Tools

TYPE = {"typography": {"fontSize": 12.5, "button": {"textTransform": "none", "fontSize": 14, "whiteSpace": "nowrap"}}}
THEME = {
    "light": TYPE | {"palette": {"primary": {"main": "#17446b"}}},
    "dark": TYPE
    | {"palette": {"primary": {"main": "#7db8e8"}, "background": {"default": "#10151c", "paper": "#10151c"}}},
}
HEADER = {
    "& .MuiAppBar-root": {
        "backgroundColor": "#12304b",
        "backgroundImage": "none",
        "boxShadow": "none",
        "color": "#fff",
    },
    "--beside-tabs": "470px",
    "@media (max-width: 1150px)": {"--beside-tabs": "345px", "& .MuiAppBar-root h3": {"display": "none"}},
}
TABS = {
    "& .MuiTab-root": {"color": "#b9cde0", "minWidth": 0, "padding": "12px 11px"},
    "& .MuiTab-root.Mui-focusVisible": {"outline": "2px solid #f0a030", "outlineOffset": "-4px"},
    "& .MuiTabScrollButton-root": {"color": "#b9cde0", "width": 22},
    "& .MuiTab-root.Mui-selected": {"color": "#fff"},
    "& .MuiTabs-indicator": {"backgroundColor": "#f0a030"},
}


class App:
    def __init__(self, query: Mapping[str, str], venue: Venue | None = None, desk: desks.Desk | None = None) -> None:
        self.store = Store(venue, desk, dark=query.get("theme") == "dark")
        with self.store.activity.lock:
            self._build(query)

    def _build(self, query: Mapping[str, str]) -> None:
        store = self.store
        self.guide = Guide(store, lambda: self.page)
        view = self.guide.view_for(query)
        store.offers_preset = PAGES[view.page].kind.offers_preset
        links.show(store, view)
        self.link_problem = Text("problem", view.complaint)
        self.problem, self.status = Text("problem"), Text("status", align="center", margin=(0, 8), min_width=0)
        self.retry = pmui.Button(label="Try again", size="small", variant="outlined", margin=(2, 0, 0, 12))
        self.retry.on_click(lambda _: self._try_again())
        self.sidebar, self.pinned = Sidebar(store), Pinned()
        self.tools = Tools(store, lambda: self.page, self.pinned.pin)
        self.pages = Deck(
            PAGES, store, store.page, self._switching, sx=TABS, variant="scrollable", margin=(0, 0, 0, 14)
        )
        self.pages.follow(store, "page")
        self.view = self._assemble()
        self._followed: set[str] = set()
        self._follow_page()
        self._show_activity()
        self._watch()

    @property
    def page(self) -> Page:
        return cast(Page, self.pages.card)

    def _assemble(self) -> pmui.Page:
        self.pages.menu.styles = {"flex": "0 1 auto", "min-width": "0", "max-width": "calc(100vw - var(--beside-tabs))"}
        problems = pn.Row(self.problem, self.retry, sizing_mode="stretch_width", margin=0)
        stage = pn.Column(
            self.link_problem, problems, self.pages.view, margin=0, styles={"flex": "99 1 600px", "min-width": "0"}
        )
        # On a narrow screen the lesson and the pinned result go above the page.
        beside = {"flex_wrap": "wrap-reverse", "align_items": "flex-end", "gap": "12px 20px"}
        header = (self.pages.menu, self.status, self.tools)
        view = pmui.Page(
            title="Koopscope",
            logo=str(ASSETS / "logo.svg"),
            favicon=str(ASSETS / "logo.svg"),
            header=[pn.Row(*header, sizing_mode="stretch_width", margin=0, styles={"min-width": "0"})],
            sidebar=[self.sidebar.view],
            sidebar_width=270,
            main=[
                pn.FlexBox(stage, self.pinned, self.guide.view, sizing_mode="stretch_width", margin=(12, 20), **beside)
            ],
            dark_theme=self.store.dark,
            theme_config=THEME,
            sx=HEADER,
            busy_indicator=None,
        )
        # The page would otherwise redraw itself twice for every change, to follow Panel's own busy flag.
        with edit_readonly(view):
            view.busy = False
        return view

    def _watch(self) -> None:
        store = self.store
        self.view.param.watch(lambda event: store.param.update(dark=event.new), "dark_theme")
        self.pages.on_shown.append(lambda _: self._follow_page())
        store.param.watch(lambda *_: self._moved(), ["recipe", "tolerance", "dark", "lesson"])
        # A complaint about the link stays until the visitor changes something; its first recipe is no change.
        store.param.watch(
            lambda event, *_: None if event.old is None else self.link_problem.say(""), ["recipe", "tolerance"]
        )
        store.activity.param.watch(lambda *_: self._show_activity(), ["progress", "problem", "may_retry"])
        store.inbox.param.watch(lambda event: event.new and store.param.update(page=YOUR_DATA), "refusal")

    def _switching(self, key: str) -> None:
        page, store = PAGES[key].kind, self.store
        store.activity.problem = ""
        store.param.update(offers_preset=page.offers_preset, as_published=store.as_published and page.offers_preset)
        if "source" in page.uses and not store.source_was_picked and not (store.recipe and page.suits(store)):
            store.open(page.default_source())
        elif store.opened is None and store.source != FILE:
            store.reopen()

    def _follow_page(self) -> None:
        self.sidebar.serve(self.page.uses, self.page.controls)
        if self.pages.current not in self._followed:
            self._followed.add(self.pages.current)
            options = self.store.options(self.page.options_kind)
            options.on_change(self._moved, *options.param)
            self.page.headline.param.watch(lambda _: self.guide.answer(), "words")
        self._moved()

    def _moved(self) -> None:
        self.tools.address = links.query_of(self.store)

    def _try_again(self) -> None:
        self.store.activity.problem = ""
        self.store.inbox.retry()
        self.store.reopen() if self.store.opened is None else self.page.refresh()

    def _show_activity(self) -> None:
        activity = self.store.activity
        self.problem.say(activity.problem)
        self.retry.visible = bool(activity.problem) and (activity.may_retry or self.store.opened is None)
        if (progress := activity.progress) is None:
            self.status.say("Ready")
        else:
            self.status.say(progress.task + (f": {progress.done / progress.total:.0%}" if progress.total else "…"))


def create(venue: Venue) -> pmui.Page:
    """A new visitor's dashboard, opened on what their link describes."""
    query = {name: values[0].decode(errors="replace") for name, values in pn.state.session_args.items()}
    desk = desks.sit_down(pn.state.cookies.get(desks.cookie_name(str(pn.state.headers.get("Host")))))
    pn.state.on_session_destroyed(lambda _: desk.leave())
    return App(query or dict(venue.opening), venue, desk).view
