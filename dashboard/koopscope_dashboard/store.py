"""One visitor's choices. Pages watch `recipe` and `tolerance`; the sidebar and the URL edit the rest."""

from functools import partial
from typing import Any, TypeVar, cast

import pandas as pd
import param

import koopscope as ks
from koopscope.dictionaries import DICTIONARIES, Dictionary
from koopscope.progress import report
from koopscope.records import RECORDS
from koopscope.settings import Settings
from koopscope.systems import System
from koopscope_dashboard import analyses
from koopscope_dashboard.hosting.desks import Desk
from koopscope_dashboard.hosting.venue import Venue
from koopscope_dashboard.inbox import Inbox
from koopscope_dashboard.options import Options
from koopscope_dashboard.recipes import (
    BUILT_IN,
    DEFAULT_COUNT,
    EQUATIONS,
    FILE,
    SOURCES,
    Recipe,
    Source,
    kind_of,
    values_of,
)
from koopscope_dashboard.work import cache
from koopscope_dashboard.work.jobs import Activity, Job, Work

Chosen = TypeVar("Chosen", bound=Options)

YOUR_DATA = "your-data"
FEWEST_YEARS = 3  # a shorter record is cut by its count of snapshots
LARGEST_SIZE = 2_000
LARGEST_COUNT = 1_000_000
AFRESH: dict[str, Any] = {"years": None, "dictionary": None, "as_published": False, "measure_preserving": False}


class Numbers(param.Parameterized):
    count = param.Integer(None, bounds=(10, LARGEST_COUNT), doc="How many snapshot pairs to use.")
    seed = param.Integer(0, bounds=(0, 9_999), doc="The same seed gives the same snapshots.")
    tolerance = param.Number(0.1, bounds=(1e-4, 1), doc="The largest residual that can be verified.")


class Store(Numbers):
    CHOICES = ("opened", "system", "seed", "count", "years", "dictionary", "as_published", "measure_preserving")

    page = param.String()
    lesson = param.String(doc="Where the visitor is in a lesson, as its link names it; empty outside one.")
    source: Any = param.Selector(objects=list(SOURCES), doc="The system, record or file that every page analyses.")
    source_was_picked = param.Boolean(False, doc="Until the visitor picks one, each page opens its own.")
    system = param.ClassSelector(class_=System, default=None)
    years = param.Range(None, doc="The years of the record to use.")
    dictionary = param.ClassSelector(class_=Dictionary, default=None, doc="The functions of the state that EDMD fits.")
    as_published = param.Boolean(False, doc="The published analysis: every pair is fitted, so nothing is verified.")
    measure_preserving = param.Boolean(False, doc="Force the fitted matrix to be unitary, as for stationary data.")
    offers_preset = param.Boolean(False, doc="Whether the page on show can use the paper's settings.")
    dark = param.Boolean(False)

    opened = param.ClassSelector(class_=ks.Snapshots, default=None, doc="The source, whole; None while it loads.")
    recipe = param.ClassSelector(class_=Recipe, default=None)

    def __init__(self, venue: Venue | None = None, desk: Desk | None = None, **values: Any) -> None:
        super().__init__(**values)
        self.venue, self.desk = venue or Venue(), desk or Desk()
        self.activity = Activity()
        self.inbox = Inbox(self.activity, self.open_file)
        self.suggested: Dictionary | None = None
        self.own: dict[str, Source] = {}  # the visitor's last usable file and equations, to come back to
        self._opening = Job(self.activity)
        self._opened_as: Source | None = None
        self._options: dict[type[Options], Options] = {}

    def options(self, kind: type[Chosen]) -> Chosen:
        """This visitor's settings of one page."""
        if kind not in self._options:
            self._options[kind] = kind()
        return cast(Chosen, self._options[kind])

    @property
    def is_gridded(self) -> bool:
        if self.opened is not None:
            return self.opened.layout.is_gridded
        return self.source in RECORDS and RECORDS[self.source].gridded

    @property
    def all_years(self) -> tuple[int, int] | None:
        times = None if self.opened is None else self.opened.times
        if times is None or times.dtype.kind != "M":
            return None
        first, last = pd.DatetimeIndex(times[[0, -1]]).year
        return (int(first), int(last)) if last - first >= FEWEST_YEARS else None

    @property
    def selection(self) -> Source:
        years = None
        if self.years and self.all_years not in (None, self.years):
            years = int(self.years[0]), int(self.years[1])
        if self.system is None:
            return self._whole(self.source)._replace(pairs=self.count, years=years)
        return self._whole(self.source, self.system, self.count, self.seed)

    def _whole(self, key: str, system: System | None = None, count: int | None = None, seed: int = 0) -> Source:
        """A record or file with nothing cut from it, or these samples of a system."""
        source = self.own.get(key, Source(key))
        return source if system is None else source._replace(values=values_of(system), pairs=count, seed=seed)

    def open(self, source: str, **choices: Any) -> None:
        """Load a source, and then take the dictionary that suits it unless `choices` has one."""
        if source == EQUATIONS and "system" in choices:
            self.own[source] = Source(source, equations=choices["system"].text)
        if source not in BUILT_IN and source not in self.own:
            self.param.trigger("source")  # the menu goes back to what is open
            self.inbox.asked_for, self.page = source, YOUR_DATA
            return
        system = choices.get("system") or self._whole(source).system
        settings: dict[str, Any] = AFRESH | {
            "system": system,
            "count": DEFAULT_COUNT if system else None,
            "seed": self.seed,
        }
        settings |= choices
        whole = self._whole(source, system, settings["count"], settings["seed"])
        self.activity.problem = ""
        if self.opened is not None and whole == self._opened_as:
            self.param.update(settings | {"dictionary": settings["dictionary"] or self.suggested})
        else:
            self._opened_as = whole
            self.param.update(source=source, opened=None, **settings)
            self.reopen()

    def reopen(self) -> None:
        if self._opened_as is not None:
            self._opening.start(self._load(self._opened_as))

    def open_file(self, source: Source, **settings: Any) -> None:
        self.own[FILE], self.source_was_picked = source, True
        self.open(FILE, **settings)

    def use_kind(self, kind: str) -> None:
        """Switch to another kind of dictionary, with a window that the source can fill."""
        if self.suggested is None or self.opened is None:
            return
        dictionary = self.suggested
        if kind != kind_of(dictionary):
            fresh = DICTIONARIES[kind]()
            wanted = dictionary.window if dictionary.window > 1 else fresh.window
            dictionary = fresh.with_window(max(min(wanted, self.opened.longest // 2), 1))
        self.dictionary = dictionary

    def edit(self, part: str, **changes: Any) -> None:
        """Change parameters of the "system" or of the "dictionary"."""
        settings: Settings | None = getattr(self, part)
        if settings is None or not set(changes) <= set(settings.declared()):
            return  # a late move of a control that belonged to the previous choice
        try:
            setattr(self, part, settings.replace(**changes))
        except ks.DataError as error:
            self.activity.problem = str(error)
        if "sampling" in changes:  # runs in place of pairs, or the reverse, suit other pages and dictionaries
            self.open(self.source, system=self.system, count=self.count)

    def _load(self, source: Source) -> Work:
        report(f"Opening {SOURCES[source.key]}", 0, 0)
        data = analyses.load(source)
        yield partial(self._adopt, data, cache.shared(analyses.suggested, source))

    def _adopt(self, data: ks.Snapshots, suggested: Dictionary) -> None:
        self.suggested = suggested
        self.param.update(opened=data, dictionary=self.dictionary or suggested)

    @param.depends(*CHOICES, watch=True)
    def _update_recipe(self) -> None:
        if self.opened is None or self.dictionary is None:
            self.recipe = None
            return
        recipe = Recipe(
            self.selection,
            kind_of(self.dictionary),
            values_of(self.dictionary),
            self.as_published and self.is_gridded,
            self.measure_preserving,
        )
        if recipe != self.recipe:
            self.activity.problem = ""
            self.recipe = recipe
