"""An exported result, dropped on the page again."""

from urllib.parse import parse_qsl

import xarray as xr

from koopscope import storage
from koopscope_dashboard import links
from koopscope_dashboard.exports.report import excerpt
from koopscope_dashboard.pages.base import Page
from koopscope_dashboard.parts import Button, Sheet, stacked


class SavedResult:
    def __init__(self, page: Page) -> None:
        self._page, self._settings = page, ""
        tip = "Go to the page and the settings that this result was saved from"
        self.reopen = Button("Open its view, computed afresh", self._reopen, tip, look="main", margin=(10, 0))
        self.facts, self.table = Sheet(css_classes=["facts"]), Sheet()
        self.view = stacked(self.facts, self.reopen, self.table, visible=False)

    def show(self, result: xr.Dataset, name: str) -> None:
        about, self._settings = result.attrs, str(result.attrs.get("settings", ""))
        self._page.headline.say(str(about.get("summary", "")), lead=f"{about.get('source', name)}, as saved.")
        facts = {
            "Method": about.get("method", about.get("dictionary")),
            "Settings": " · ".join(map(" = ".join, parse_qsl(self._settings))),
            "Made with": about.get("versions"),
        }
        self.facts.fill((topic, str(words)) for topic, words in facts.items() if words)
        self.reopen.visible = "settings" in about
        shown = next((excerpt(table) for table in storage.tables(result) if len(table.dims) <= 1), {})
        self.table.fill(shown.get("rows", ()), shown.get("header", ()))

    def _reopen(self) -> None:
        store, view = self._page.store, links.View(dict(parse_qsl(self._settings)))
        if view.problems:
            store.activity.problem = f"The dashboard cannot show exactly this result. {view.complaint}"
            return
        links.show(store, view)
        if self._page.shown:
            self._page.refresh()
