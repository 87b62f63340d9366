"""The page's address holds the whole view, so that a link, or a step of a lesson, reopens the same picture."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any
from urllib.parse import urlencode

import param

import koopscope as ks
from koopscope.dictionaries import DICTIONARIES
from koopscope.settings import Settings
from koopscope.systems import SYSTEMS
from koopscope_dashboard.pages import PAGES
from koopscope_dashboard.recipes import EQUATIONS, FILE, Source, changed, entry_name, exposed, parse, require_source
from koopscope_dashboard.store import LARGEST_SIZE, YOUR_DATA, Numbers, Store

FRAME = ("theme", "lesson", "key")  # entries that are no part of the view itself
MOST_NAMED = 8


def query_of(store: Store) -> str:
    if store.inbox.awaited and store.page == YOUR_DATA:
        return urlencode(store.inbox.awaited)
    kind, entries = PAGES[store.page].kind, dict[str, Any](page=store.page)
    if "source" in kind.uses:
        entries |= (store.recipe or store.selection).entries() | {"tolerance": store.tolerance}
    entries |= {f"view.{name}": value for name, value in changed(store.options(kind.options_kind)).items()}
    frame = {"lesson": store.lesson, "theme": "dark" * store.dark}
    return urlencode(entries | {name: value for name, value in frame.items() if value})


class View:
    """What a link describes. An entry that cannot be used is listed in `problems`, and the others still apply."""

    def __init__(self, query: Mapping[str, str]) -> None:
        self.query, self._unread = dict(query), {name: text for name, text in query.items() if name not in FRAME}
        self.problems: dict[str, str] = {}
        self.page = self._take("page", partial(_one_of, PAGES), next(iter(PAGES)))
        kind = PAGES[self.page].kind
        self.source = self._take("source", require_source, kind.default_source())
        self.settings: dict[str, Any] = {}
        self._read_source()
        self.is_picked = self.source != kind.default_source()
        if dictionary := self._take("dictionary", partial(_one_of, DICTIONARIES)):
            self.settings["dictionary"] = self._built(DICTIONARIES[dictionary]())
        numbers = self._values(Numbers(), "")
        self.settings |= {name: value for name, value in numbers.items() if value is not None}
        self.settings |= {
            "years": self._take("years", _years),
            "as_published": bool(self._take("preset", partial(_one_of, ["paper"]))) and kind.offers_preset,
            "measure_preserving": self._take("measure_preserving", partial(parse, "It", param.Boolean()), False),
        }
        self.options = self._values(kind.options_kind(), "view.")
        self.problems |= dict.fromkeys(self._unread, "This page, source and dictionary have no such setting.")

    @property
    def complaint(self) -> str:
        named = list(self.problems.items())[:MOST_NAMED]
        return " ".join(f"The link's “{name[:40]}” was ignored. {problem}" for name, problem in named)

    def _read_source(self) -> None:
        if self.source == FILE:
            self.file = self._take("file", str, "")
            choices = ks.reading.Choices()
            self._values(choices, "read.")
            self.choices = tuple(sorted(changed(choices).items()))
        elif self.source in SYSTEMS:
            self.settings["system"] = self._built(SYSTEMS[self.source]())
        elif self.source == EQUATIONS:
            self._unread.setdefault("equations", "")
            if (typed := self._take("equations", ks.from_equations)) is not None:
                self.settings["system"] = self._built(typed)
            else:
                self.source = PAGES[self.page].kind.default_source()

    def _take(self, name: str, read: Callable[[str], Any], fallback: Any = None) -> Any:
        try:
            return read(self._unread.pop(name)) if name in self._unread else fallback
        except ValueError as error:
            self.problems[name] = str(error)
            return fallback

    def _values(self, scratch: param.Parameterized, prefix: str) -> dict[str, Any]:
        """Setting each value on a spare object checks its bounds."""

        def assign(name: str, text: str) -> None:
            setattr(scratch, name, parse(name, scratch.param[name], text))

        names = [name for name in scratch.param if name != "name"]
        for name in names:
            self._take(prefix + name, partial(assign, name))
        return {name: getattr(scratch, name) for name in names}

    def _built(self, settings: Settings) -> Settings:
        for name in exposed(type(settings)):
            settings = self._take(entry_name(settings, name), partial(_edited, settings, name), settings)
        return settings


def show(store: Store, view: View) -> None:
    kind, page = PAGES[view.page].kind, view.page
    store.inbox.awaited = None
    if view.source == FILE:
        served = store.venue.files
        files = store.desk.find(view.file) or (served if served and view.file in ("", served.label) else None)
        if files is None:
            page = YOUR_DATA
            store.inbox.param.update(awaited=view.query, asked_for=FILE)
        else:
            store.inbox.receive(files, view.choices, partial(_arrive, store, view))
    elif "source" in kind.uses:
        store.open(view.source, **view.settings)
    store.options(kind.options_kind).param.update(view.options)
    store.source_was_picked = True  # or the page would open its own on the way
    store.page = page
    store.source_was_picked = view.is_picked and store.inbox.awaited is None


def _arrive(store: Store, view: View, source: Source) -> None:
    """A new source resets the page's options, so the link's are set again once its file is read."""
    store.open_file(source, **view.settings)
    store.options(PAGES[view.page].kind.options_kind).param.update(view.options)


def _one_of(choices: Any, text: str) -> str:
    if text.lower() not in choices:
        raise ks.DataError(f"Choose from: {', '.join(choices)}.")
    return text.lower()


def _edited(settings: Settings, name: str, text: str) -> Settings:
    value = parse(name, settings.param[name], text)
    if isinstance(value, int) and value > LARGEST_SIZE:
        raise ks.DataError(f"The dashboard goes up to {LARGEST_SIZE:,}; the library has no such limit.")
    return settings.replace(**{name: value})


def _years(text: str) -> tuple[int, int]:
    first, _, last = text.partition("-")
    if not (len(first) == len(last) == 4 and (first + last).isdecimal() and "1700" < first <= last < "2200"):
        raise ks.DataError("Write it as 1980-1999.")
    return int(first), int(last)
