"""The frame around the pages. It only assembles."""

import logging
from collections.abc import Mapping
from functools import partial
from typing import cast

import panel as pn

from koopscope_dashboard import links
from koopscope_dashboard.frame import template
from koopscope_dashboard.frame.pinned import Pinned
from koopscope_dashboard.frame.sidebar import Sidebar
from koopscope_dashboard.frame.tools import Tools
from koopscope_dashboard.hosting import desks, warming
from koopscope_dashboard.hosting.venue import Venue
from koopscope_dashboard.lessons.guide import Guide
from koopscope_dashboard.pages import PAGES
from koopscope_dashboard.pages.base import Page
from koopscope_dashboard.pages.deck import Deck
from koopscope_dashboard.parts import Button, Text, stacked
from koopscope_dashboard.recipes import FILE
from koopscope_dashboard.store import YOUR_DATA, Store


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
        self.problem, self.status = Text("problem"), Text("status", min_width=40, styles={"flex": "1 1 0"})
        self.retry = Button("Try again", self._try_again, "Start the work again", margin=(3, 0, 0, 12))
        self.sidebar, self.pinned = Sidebar(store), Pinned()
        self.tools = Tools(store, lambda: self.page, self.pinned.pin)
        self.pages = Deck(PAGES, store, store.page, self._switching, label="Pages")
        self.pages.follow(store, "page")
        self._followed: set[str] = set()
        self._follow_page()
        self._show_activity()
        self._watch()

    @property
    def page(self) -> Page:
        return cast(Page, self.pages.card)

    def places(self) -> list[pn.viewable.Viewable]:
        """What the template holds."""
        problems = pn.Row(self.problem, self.retry, sizing_mode="stretch_width", margin=0)
        stage = stacked(self.link_problem, problems, self.pages.view, styles={"flex": "99 1 600px", "min-width": "0"})
        return [self.pages.menu, self.status, self.tools, self.sidebar.view, stage, self.pinned, self.guide.view]

    def _watch(self) -> None:
        store = self.store
        self.tools.param.watch(lambda event: store.param.update(dark=event.new), "dark")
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
        self.tools.param.update(address=links.query_of(self.store), page=self.store.page)

    def _try_again(self) -> None:
        self.store.activity.problem = ""
        self.store.inbox.retry()
        self.store.reopen() if self._lacks_source else self.page.refresh()

    @property
    def _lacks_source(self) -> bool:
        return "source" in self.page.uses and self.store.opened is None

    def _show_activity(self) -> None:
        activity = self.store.activity
        self.problem.say(activity.problem)
        self.retry.visible = bool(activity.problem) and (activity.may_retry or self._lacks_source)
        self.tools.is_working = activity.progress is not None
        if (progress := activity.progress) is None:
            self.status.say("Ready")
        else:
            self.status.say(progress.task + (f": {progress.done / progress.total:.0%}" if progress.total else "…"))


def create(venue: Venue) -> None:
    """A new visitor's dashboard, opened on what their link describes."""
    query = {name: values[0].decode(errors="replace") for name, values in pn.state.session_args.items()}
    desk = desks.sit_down(pn.state.cookies.get(desks.cookie_name(str(pn.state.headers.get("Host")))))
    pn.state.on_session_destroyed(lambda _: desk.leave())
    try:
        app = App(query or dict(venue.opening), venue, desk)
        template.fill(pn.state.curdoc, app.places())
    except Exception:  # Panel would show the visitor a traceback, and the terminal nothing
        logging.getLogger(__name__).exception("A page could not be built")
        template.apologise(pn.state.curdoc)
    else:
        pn.state.onload(partial(warming.other_pages, app.store.activity))
