"""The header's buttons: Stop, Link, Pin, Export and the theme. It also keeps the address, and reconnects."""

from collections.abc import Callable
from functools import partial
from typing import Any

import param

import koopscope as ks
from koopscope.progress import report
from koopscope_dashboard.exports.takeaway import Takeaway
from koopscope_dashboard.pages import PAGES
from koopscope_dashboard.pages.base import Page
from koopscope_dashboard.parts import Part
from koopscope_dashboard.store import Store
from koopscope_dashboard.work.jobs import Job, Work


class Tools(Part):
    address = param.String(doc="The query that describes the present view.")
    page = param.String(doc="A new one is shown from its top.")
    origin = param.String(doc="What a shared link starts with; empty for the browser's own.")
    secret = param.String()
    dark = param.Boolean(False)
    is_working = param.Boolean(False)

    _drawn_by = "tools"
    _linked_properties = ("dark",)

    def __init__(self, store: Store, page: Callable[[], Page], pin: Callable[[list[str]], None]) -> None:
        super().__init__(origin=store.venue.address, secret=store.venue.secret, dark=store.dark)
        self._store, self._page, self._pin = store, page, pin
        self._jobs = {name: Job(store.activity) for name in ("pin", "menu", "file")}

    def _handle_msg(self, message: Any) -> None:
        activity = self._store.activity
        if message["want"] == "stop":
            activity.interrupt()
        elif message["want"] == "pin" and activity.is_done and not activity.problem:
            self._pin_page()  # at once, before the visitor's next move
        elif message["want"] == "pin":
            self._jobs["pin"].start(self._pinning())
        else:
            job = self._jobs["menu" if message["want"] == "menu" else "file"]
            job.start(self._export(message["want"], message.get("table", 0)))

    def _finished_page(self) -> Page:
        """Until the work ends, or if it failed, the picture belongs to other settings than the controls."""
        activity = self._store.activity
        activity.wait_for_others(except_for=self._jobs.values())
        if activity.problem:
            raise ks.DataError("The present settings gave no result. Go back to ones that do, and try then.")
        return self._page()

    def _pinning(self) -> Work:
        self._finished_page()
        yield self._pin_page

    def _pin_page(self) -> None:
        page = self._page()
        self._pin([page.headline.lead, page.headline.words, page.method.words, self.address])

    def takeaway(self, page: Page) -> Takeaway:
        store = self._store
        if (result := page.result()) is None:
            raise ks.DataError("There are no numbers on this page yet.")
        return Takeaway(
            result,
            store.recipe if "source" in page.uses else None,
            store.tolerance,
            page.script(),
            self.address,
            page.headline.lead.rstrip(".") or PAGES[store.page].title,
            page.headline.words,
            page.method.words,
            store.opened.about if store.opened is not None and "source" in page.uses else None,
        )

    def _export(self, want: str, table: int) -> Work:
        reply: dict[str, Any]
        try:
            report("Exporting", 0, 0)
            takeaway = self.takeaway(self._finished_page())
            name = f"koopscope-{self._store.page}"
            if want == "menu":
                reply = {"tables": takeaway.table_names()}
            else:
                address = self._store.desk.hand_over(takeaway.content(want, table))
                reply = {"address": address, "name": f"{name}{f'-{table + 1}' * (table > 0)}{want}"}
        except ks.DataError as error:
            reply = {"problem": str(error)}
        yield partial(self._send_msg, reply)
