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
from koopscope.systems import SYSTEMS
from koopscope_dashboard import analyses
from koopscope_dashboard.jobs import Activity, Job, Work
from koopscope_dashboard.options import Options
from koopscope_dashboard.recipes import DEFAULT_COUNT, SOURCES, Recipe, Source, kind_of, values_of

Chosen = TypeVar("Chosen", bound=Options)

LARGEST_SIZE = 2_000
LARGEST_COUNT = 1_000_000


class Store(param.Parameterized):
    source: Any = param.Selector(objects=list(SOURCES))
    source_was_picked = param.Boolean(False, doc="Until the visitor picks one, each page opens its own.")
    system = param.ClassSelector(class_=ks.systems.System, default=None)
    seed = param.Integer(0, bounds=(0, 9_999), doc="The same seed gives the same snapshots.")
    count = param.Integer(None, bounds=(10, LARGEST_COUNT))
    years = param.Range(None)
    dictionary = param.ClassSelector(class_=Dictionary, default=None)
    as_published = param.Boolean(False)
    offers_preset = param.Boolean(False, doc="Whether the page on show can use the paper's settings.")
    tolerance = param.Number(0.1, bounds=(1e-4, 1))
    dark = param.Boolean(False)

    opened = param.ClassSelector(class_=ks.Snapshots, default=None, doc="The source, whole; None while it loads.")
    recipe = param.ClassSelector(class_=Recipe, default=None)

    def __init__(self, **values: Any) -> None:
        super().__init__(**values)
        self.activity = Activity()
        self.suggested: Dictionary | None = None
        self._opening = Job(self.activity)
        self._options: dict[type[Options], Options] = {}

    def options(self, kind: type[Chosen]) -> Chosen:
        """This visitor's settings of one page."""
        if kind not in self._options:
            self._options[kind] = kind()
        return cast(Chosen, self._options[kind])

    @property
    def is_gridded(self) -> bool:
        return self.source in RECORDS and RECORDS[self.source].gridded

    @property
    def all_years(self) -> tuple[int, int] | None:
        times = None if self.opened is None else self.opened.times
        if times is None or times.dtype.kind != "M":
            return None
        years = pd.DatetimeIndex(times).year
        return int(years[0]), int(years[-1])

    def open(self, source: str, **choices: Any) -> None:
        """Load a source, and then take the dictionary that suits it unless `choices` has one."""
        system = SYSTEMS[source]() if source in SYSTEMS else None
        count = DEFAULT_COUNT if system else None
        fresh = {"system": system, "count": count, "years": None, "dictionary": None, "as_published": False}
        self.activity.problem = ""
        self.param.update(source=source, opened=None, **(fresh | choices))
        self._opening.start(self._load(self._selection()._replace(years=None, pairs=self.count if system else None)))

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

    def _selection(self) -> Source:
        years = None
        if self.years and self.all_years not in (None, self.years):
            years = int(self.years[0]), int(self.years[1])
        if self.system is None:
            return Source(self.source, pairs=self.count, years=years)
        return Source(self.source, values_of(self.system), self.count, seed=self.seed)

    def _load(self, source: Source) -> Work:
        report(f"Opening {SOURCES[source.key]}", 0, 0)
        data = analyses.load(source)
        yield partial(self._adopt, data, ks.dictionaries.choose(data))

    def _adopt(self, data: ks.Snapshots, suggested: Dictionary) -> None:
        self.suggested = suggested
        self.param.update(opened=data, dictionary=self.dictionary or suggested)

    @param.depends("opened", "system", "seed", "count", "years", "dictionary", "as_published", watch=True)
    def _update_recipe(self) -> None:
        if self.opened is None or self.dictionary is None:
            self.recipe = None
            return
        recipe = Recipe(
            self._selection(),
            kind_of(self.dictionary),
            values_of(self.dictionary),
            self.as_published and self.is_gridded,
        )
        if recipe != self.recipe:
            self.activity.problem = ""
            self.recipe = recipe
