"""The page's address holds its settings, so that a link reopens the same picture."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

import koopscope as ks
from koopscope.dictionaries import DICTIONARIES
from koopscope.records import RECORDS
from koopscope.settings import Settings
from koopscope.systems import SYSTEMS
from koopscope_dashboard.pages import PAGES
from koopscope_dashboard.pages.base import Page
from koopscope_dashboard.recipes import exposed, kind_of, parse, require_source, values_of
from koopscope_dashboard.store import LARGEST_SIZE, Store


def query_of(store: Store, page: str) -> str:
    entries: dict[str, Any] = {"page": page, "source": store.source, "tolerance": store.tolerance}
    if store.system is not None:
        entries |= _changed(store.system) | ({"seed": store.seed} if store.seed else {})
    if store.count:
        entries["count"] = store.count
    if store.years and store.years != store.all_years:
        entries["years"] = "{}-{}".format(*store.years)
    if store.dictionary is not None:
        entries |= {"dictionary": kind_of(store.dictionary)} | _changed(store.dictionary)
    if store.as_published:
        entries["preset"] = "paper"
    options = store.options(PAGES[page].kind.options_kind)
    entries |= {
        f"view.{name}": value for name, value in options.param.values(onlychanged=True).items() if name != "name"
    }
    return urlencode(entries | ({"theme": "dark"} if store.dark else {}))


def open_query(store: Store, query: Mapping[str, str], page: type[Page]) -> str:
    """Open what the link describes, and return what was wrong with it. The good entries still apply."""
    problems, default_source = [], page.default_source()
    choices: dict[str, Any] = {}

    def attempt(name: str, read: Any, fallback: Any = None) -> Any:
        try:
            return read(query[name]) if name in query else fallback
        except ValueError as error:
            problems.append(f"The link's “{name}” was ignored. {error}")
            return fallback

    def number(name: str) -> Any:
        def read(text: str) -> Any:
            value = parse(name, Store.param[name], text)
            setattr(store, name, value)  # raises if it is out of bounds
            return value

        return attempt(name, read)

    def settings(built: Settings) -> Settings:
        for name, parameter in exposed(type(built)).items():
            built = attempt(name, lambda text, n=name, p=parameter, b=built: _edited(b, n, parse(n, p, text)), built)
        return built

    source = attempt("source", require_source, default_source)
    if source in SYSTEMS:
        choices["system"] = settings(SYSTEMS[source]())
    elif RECORDS[source].gridded and store.offers_preset:
        choices["as_published"] = query.get("preset") == "paper"
    if dictionary := attempt("dictionary", _dictionary):
        choices["dictionary"] = settings(dictionary)
    optional = {name: number(name) for name in ("tolerance", "count", "seed")} | {"years": attempt("years", _years)}
    options = store.options(page.options_kind)
    for name in set(options.param) - {"name"}:
        attempt(f"view.{name}", lambda text, n=name: setattr(options, n, parse(n, options.param[n], text)))
    store.source_was_picked = source != default_source
    store.open(source, **choices, **{name: value for name, value in optional.items() if value is not None})
    return " ".join(problems)


def _changed(settings: Settings) -> dict[str, Any]:
    return {name: value for name, value in values_of(settings) if value != type(settings).param[name].default}


def _edited(settings: Settings, name: str, value: Any) -> Settings:
    if isinstance(value, int) and value > LARGEST_SIZE:
        raise ks.DataError(f"The dashboard goes up to {LARGEST_SIZE:,}; the library has no such limit.")
    return settings.replace(**{name: value})


def _dictionary(kind: str) -> Settings:
    if kind not in DICTIONARIES:
        raise ks.DataError(f"Choose from: {', '.join(DICTIONARIES)}.")
    return DICTIONARIES[kind]()


def _years(text: str) -> tuple[int, int]:
    first, _, last = text.partition("-")
    if not (len(first) == len(last) == 4 and (first + last).isdecimal() and "1700" < first <= last < "2200"):
        raise ks.DataError("Write it as 1980-1999.")
    return int(first), int(last)
