"""Hashable descriptions of what to analyse, shared by the pages, their caches and the command line."""

import math
from pathlib import Path
from typing import Any, NamedTuple

import param

import koopscope as ks
from koopscope.dictionaries import DICTIONARIES, Dictionary
from koopscope.records import RECORDS
from koopscope.settings import Settings
from koopscope.systems import SYSTEMS, System

Values = tuple[tuple[str, Any], ...]

FILE, EQUATIONS = "file", "equations"
BUILT_IN = {key: entry.title for key, entry in (SYSTEMS | RECORDS).items()}
SOURCES = BUILT_IN | {FILE: "Your data", EQUATIONS: "Your equations"}
DEFAULT_COUNT = 20_000


class Files(NamedTuple):
    """What was dropped on the page at one time, or named on the command line."""

    paths: tuple[str, ...]
    are_uploads: bool = False
    by_name_only: bool = False  # whether exports must keep their folder to themselves

    @property
    def label(self) -> str:
        return Path(self.paths[0]).name + f" and {len(self.paths) - 1:,} more" * (len(self.paths) > 1)

    @property
    def argument(self) -> str | list[str]:
        """As `ks.read` takes them."""
        return self.paths[0] if len(self.paths) == 1 else list(self.paths)


class Source(NamedTuple):
    key: str
    values: Values = ()  # a system's parameters, or the choices in reading a file
    pairs: int | None = None  # None: the default for a system, and all of a record
    years: tuple[int, int] | None = None
    seed: int = 0
    equations: str = ""
    files: Files | None = None
    variable: str = ""  # one variable of a system or record, alone

    @property
    def system(self) -> System | None:
        if self.key == EQUATIONS:
            return ks.from_equations(self.equations, **dict(self.values))
        return SYSTEMS[self.key](**dict(self.values)) if self.key in SYSTEMS else None

    @property
    def is_sampled(self) -> bool:
        return self.key in SYSTEMS or self.key == EQUATIONS

    @property
    def whole(self) -> "Source":
        """Before a record is cut short."""
        return self if self.is_sampled else self._replace(pairs=None, years=None)

    def entries(self) -> dict[str, Any]:
        """As a link names it."""
        entries: dict[str, Any] = {"source": self.key, "equations": self.equations, "variable": self.variable}
        if self.files is not None:
            entries |= {"file": self.files.label} | {f"read.{name}": value for name, value in self.values}
        entries |= {"count": self.pairs, "seed": self.seed or None, "years": self.years and "{}-{}".format(*self.years)}
        if (system := self.system) is not None:
            entries |= {entry_name(system, name): value for name, value in changed(system).items()}
        return {name: value for name, value in entries.items() if value not in (None, "")}


class Recipe(NamedTuple):
    source: Source
    kind: str
    values: Values
    as_published: bool = False
    measure_preserving: bool = False

    @property
    def dictionary(self) -> Dictionary:
        return DICTIONARIES[self.kind](**dict(self.values))

    def entries(self) -> dict[str, Any]:
        entries = self.source.entries() | {"dictionary": self.kind} | changed(self.dictionary)
        if self.measure_preserving:
            entries["measure_preserving"] = "true"
        return entries | ({"preset": "paper"} if self.as_published else {})


def entry_name(settings: Settings, name: str) -> str:
    """Typed parameters could be called anything, so a link sets them apart."""
    is_typed = hasattr(settings, "text") and name in settings.coefficients  # type: ignore[attr-defined]
    return f"with.{name}" if is_typed else name


def require_source(key: str) -> str:
    if key.lower() not in SOURCES:
        raise ks.DataError(f"There is no system or record called {key!r}. Choose from: {', '.join(BUILT_IN)}.")
    return key.lower()


def kind_of(dictionary: Dictionary) -> str:
    return next(key for key, kind in DICTIONARIES.items() if type(dictionary) is kind)


def exposed(kind: type[Settings]) -> dict[str, param.Parameter]:
    """The parameters that get a widget, a place in the URL and a command-line option."""
    return {name: parameter for name, parameter in kind.declared().items() if (parameter.precedence or 0) >= 0}


def values_of(settings: Settings) -> Values:
    return tuple((name, getattr(settings, name)) for name in exposed(type(settings)))


def changed(settings: param.Parameterized) -> dict[str, Any]:
    """The exposed values that differ from their defaults."""
    kind = type(settings)
    names = exposed(kind) if issubclass(kind, Settings) else [name for name in kind.param if name != "name"]
    return {name: getattr(settings, name) for name in names if getattr(settings, name) != kind.param[name].default}


def parse(name: str, parameter: param.Parameter, text: str) -> Any:
    """A typed value for `parameter`. Its bounds are checked when the value is set."""
    if isinstance(parameter, param.Selector | param.Boolean):
        allowed = [True, False] if isinstance(parameter, param.Boolean) else parameter.objects
        choices = {str(choice).lower(): choice for choice in allowed}
        choices |= {f"{choice:g}": choice for choice in allowed if isinstance(choice, float)}
        if text.lower() not in choices:
            raise ks.DataError(f"{name} must be one of {', '.join(map(str, allowed)).lower()}, not {text!r}.")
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
    if not math.isfinite(number) or (whole and not number.is_integer()):
        raise ks.DataError(f"{name} must be a {'whole ' * whole}number, not {text!r}.")
    return int(number) if whole else number
