"""Hashable descriptions of what to analyse, shared by the pages, their caches and the command line."""

from typing import Any, NamedTuple

import param

import koopscope as ks
from koopscope.dictionaries import DICTIONARIES, Dictionary
from koopscope.records import RECORDS
from koopscope.settings import Settings
from koopscope.systems import SYSTEMS

Values = tuple[tuple[str, Any], ...]

SOURCES = {key: entry.title for key, entry in (SYSTEMS | RECORDS).items()}
DEFAULT_COUNT = 20_000


class Source(NamedTuple):
    key: str
    values: Values = ()  # a system's parameters
    pairs: int | None = None  # None: the default for a system, and all of a record
    years: tuple[int, int] | None = None
    seed: int = 0


class Recipe(NamedTuple):
    source: Source
    kind: str
    values: Values
    as_published: bool = False

    @property
    def dictionary(self) -> Dictionary:
        return DICTIONARIES[self.kind](**dict(self.values))


def require_source(key: str) -> str:
    if key.lower() not in SOURCES:
        raise ks.DataError(f"There is no system or record called {key!r}. Choose from: {', '.join(SOURCES)}.")
    return key.lower()


def kind_of(dictionary: Dictionary) -> str:
    return next(key for key, kind in DICTIONARIES.items() if type(dictionary) is kind)


def exposed(kind: type[Settings]) -> dict[str, param.Parameter]:
    """The parameters that get a widget, a place in the URL and a command-line option."""
    return {name: parameter for name, parameter in kind.declared().items() if (parameter.precedence or 0) >= 0}


def values_of(settings: Settings) -> Values:
    return tuple((name, getattr(settings, name)) for name in exposed(type(settings)))


def parse(name: str, parameter: param.Parameter, text: str) -> Any:
    """A typed value for `parameter`. Its bounds are checked when the value is set."""
    if isinstance(parameter, param.Selector | param.Boolean):
        allowed = [True, False] if isinstance(parameter, param.Boolean) else parameter.objects
        choices = {str(choice).lower(): choice for choice in allowed}
        if text.lower() not in choices:
            raise ks.DataError(f"{name} must be one of {', '.join(choices)}, not {text!r}.")
        return choices[text.lower()]
    if not isinstance(parameter, param.Number):
        return text
    if parameter.allow_None and text.lower() in ("", "none", "all"):
        return None
    whole = isinstance(parameter, param.Integer)
    try:
        number = float(text)
    except ValueError:
        number = float("nan")
    if number != number or (whole and not number.is_integer()):
        raise ks.DataError(f"{name} must be a {'whole ' * whole}number, not {text!r}.")
    return int(number) if whole else number
