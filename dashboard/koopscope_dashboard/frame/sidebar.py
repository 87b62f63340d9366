"""The sidebar, where the source, the dictionary, N, M and ε are chosen for every page."""

from collections.abc import Collection
from functools import partial
from typing import Any

import panel as pn

from koopscope import Snapshots
from koopscope.dictionaries import DICTIONARIES, Delays
from koopscope.records import RECORDS
from koopscope.systems import SYSTEMS
from koopscope_dashboard.controls import SettingsForm
from koopscope_dashboard.parts import Button, Entry, Fold, Ladder, RangeSlider, Select, Switch, Text, Widget, stacked
from koopscope_dashboard.recipes import BUILT_IN, EQUATIONS, FILE, SOURCES, kind_of
from koopscope_dashboard.store import Store

SIZES = [2, 4, 6, 10, 15, 20, 30, 40, 50, 60, 80, 100, 150, 200, 250, 300, 400, 500, 750, 1_000, 1_500, 2_000]
COUNTS = [100, 200, 500, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000, 100_000, 200_000, 500_000, 1_000_000]
TOLERANCES = [0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1, 0.12, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5]
MENU = {
    "Simulated systems": {system.title: key for key, system in SYSTEMS.items()},
    "Signals": {record.title: key for key, record in RECORDS.items() if not record.gridded},
    "Fields": {record.title: key for key, record in RECORDS.items() if record.gridded},
    "Your own": {SOURCES[key]: key for key in (FILE, EQUATIONS)},
}
ABOUT_SIZE = "How many functions, or delays, the dictionary has. More resolve more, and need more snapshots."
ABOUT_RESET = "Go back to the dictionary that suits this source"
RULED = {"border-top": "1px solid var(--rule)", "margin-top": "8px", "padding-top": "8px"}
INSET = (5, 14)


class Sidebar:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._last_opened: Snapshots | None = None

        def setting(name: str, kind: type[Widget], label: str, react: Any = None, **values: Any) -> Any:
            return kind(label, react or partial(setattr, store, name), Store.param[name].doc, **values)

        kinds = {kind.title: key for key, kind in DICTIONARIES.items()}
        self.source = setting("source", Select, "Source", self._pick, options=MENU)
        self.kind = setting("dictionary", Select, "Dictionary", store.use_kind, options=kinds)
        self.size = Ladder("Size N", lambda size: store.edit("dictionary", size=size), ABOUT_SIZE, rungs=SIZES)
        self.count = setting("count", Ladder, "Snapshots M", self._cut, rungs=COUNTS)
        self.tolerance = setting("tolerance", Ladder, "Tolerance ε", rungs=TOLERANCES)
        self.years = setting("years", RangeSlider, "Years", lambda years: setattr(store, "years", tuple(years)))
        self.preset = setting("as_published", Switch, "The paper's settings")
        self.unitary = setting("measure_preserving", Switch, "Measure-preserving")
        self.seed = setting("seed", Entry, "Seed", bounds=list(Store.param["seed"].bounds))
        self.system_form = SettingsForm(partial(store.edit, "system"))
        self.dictionary_form = SettingsForm(partial(store.edit, "dictionary"), without=("size",))
        self.reset = Button("Use the suggested dictionary", self._suggest, ABOUT_RESET, look="plain", align="center")
        self.credit = Text("small", margin=(10, 14))
        self.system_fold = Fold("System parameters", self.system_form.view, self.seed, margin=INSET)
        self.dictionary_fold = Fold("Dictionary options", self.dictionary_form.view, self.unitary, margin=INSET)
        self.years.visible = False
        self._groups = {
            "source": stacked(self.source, self.system_fold.view),
            "count": stacked(self.count, self.years),
            "dictionary": stacked(
                self.kind, self.size, self.dictionary_fold.view, self.reset, self.preset, styles=RULED
            ),
            "tolerance": stacked(self.tolerance, styles=RULED),
        }
        self._own = stacked()
        self.view = stacked(*self._groups.values(), self._own, self.credit, margin=(10, 0))
        store.param.watch(lambda *_: self._show(), [*store.CHOICES, "source", "offers_preset", "tolerance"])
        self._show()

    def serve(self, uses: Collection[str], own: pn.viewable.Viewable | None) -> None:
        """Show only the parts that the present page uses, and below them its own controls."""
        for name, group in self._groups.items():
            group.visible = name in uses
        self.credit.visible = "source" in uses
        if own is not None and own not in self._own.objects:
            self._own.append(own)
        for controls in self._own.objects:
            controls.visible = controls is own

    def _pick(self, source: str) -> None:
        self.store.source_was_picked |= source in BUILT_IN or source in self.store.own
        self.store.open(source)

    def _cut(self, count: int) -> None:
        store = self.store
        is_whole = store.system is None and store.opened is not None and count >= len(store.opened)
        store.count = None if is_whole else count

    def _suggest(self) -> None:
        self.store.dictionary = self.store.suggested

    @pn.io.hold()
    def _show(self) -> None:
        store, data, dictionary = self.store, self.store.opened, self.store.dictionary
        self.source.show(store.source)
        self.tolerance.show(store.tolerance)
        self.seed.show(store.seed)
        self.system_form.show(store.system)
        self.system_fold.view.visible = store.system is not None
        self.preset.show(store.as_published, visible=store.is_gridded and store.offers_preset)
        for part in (self.kind, self.size, self.dictionary_fold.view, self.reset):
            part.visible = not store.as_published
        for widget in (self.kind, self.size, self.count, self.years):
            widget.disabled = data is None
        self.reset.disabled = data is None or repr(dictionary) == repr(store.suggested)
        if data is None or dictionary is None:
            record = RECORDS.get(store.source)
            self.credit.say(record.first_use if record and not record.at_hand() else "")
            self.dictionary_fold.unfold(False)
            self._last_opened = None
            return

        self.kind.show(kind_of(dictionary))
        self.dictionary_form.show(dictionary)
        self.unitary.show(store.measure_preserving)
        if data is not self._last_opened:
            self._start_afresh(data)
        self.size.show(dictionary.size, label="Delays N" if isinstance(dictionary, Delays) else "Size N")
        self.count.show(store.count or len(data), visible=store.all_years is None)
        first, last = store.all_years or (0, 1)
        self.years.show(list(store.years or (first, last)), start=first, end=last, visible=store.all_years is not None)
        self.credit.say(" ".join([*data.about.notes, f"Data: {data.about.credit}." * bool(data.about.credit)]))

    def _start_afresh(self, data: Snapshots) -> None:
        self._last_opened = data
        self.dictionary_fold.unfold(self.store.is_gridded or self.store.measure_preserving)
        if self.store.source == EQUATIONS:
            self.system_fold.unfold()
        within_record = [*(count for count in COUNTS if count < len(data)), len(data)]
        self.size.rungs, self.count.rungs = SIZES, COUNTS if self.store.system else within_record
