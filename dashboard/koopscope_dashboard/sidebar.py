"""The sidebar, where the source, the dictionary, N, M and ε are chosen for every page."""

from collections.abc import Collection
from functools import partial
from typing import Any

import panel as pn
import panel_material_ui as pmui

from koopscope import Snapshots
from koopscope.dictionaries import DICTIONARIES, Delays
from koopscope.records import RECORDS
from koopscope.systems import SYSTEMS
from koopscope_dashboard.controls import FIT, SLIDER, Control, Ladder, SettingsForm
from koopscope_dashboard.options import folded
from koopscope_dashboard.recipes import BUILT_IN, EQUATIONS, FILE, SOURCES, kind_of
from koopscope_dashboard.store import Store
from koopscope_dashboard.text import Text

SIZES = [2, 4, 6, 10, 15, 20, 30, 40, 50, 60, 80, 100, 150, 200, 250, 300, 400, 500, 750, 1_000, 1_500, 2_000]
COUNTS = [100, 200, 500, 1_000, 2_000, 5_000, 10_000, 20_000, 50_000, 100_000, 200_000, 500_000, 1_000_000]
TOLERANCES = [0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.04, 0.05, 0.06, 0.08, 0.1, 0.12, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5]
EXPLAINED = {
    "source": "The system, record or file that every page analyses.",
    "size": "How many functions, or delays, the dictionary has. More resolve more, and need more snapshots.",
}


class Sidebar:
    def __init__(self, store: Store) -> None:
        self.store = store
        self._last_opened: Snapshots | None = None
        groups = {
            "Simulated systems": {system.title: key for key, system in SYSTEMS.items()},
            "Signals": {record.title: key for key, record in RECORDS.items() if not record.gridded},
            "Fields": {record.title: key for key, record in RECORDS.items() if record.gridded},
            "Your own": {SOURCES[key]: key for key in (FILE, EQUATIONS)},
        }
        kinds = {kind.title: key for key, kind in DICTIONARIES.items()}

        def explained(name: str, kind: Any, label: str, react: Any = None, **look: Any) -> Control:
            widget = kind(label=label, description=EXPLAINED.get(name) or Store.param[name].doc, **look)
            return Control(widget, react or partial(setattr, store, name))

        small = FIT | {"size": "small"}
        self.source = explained("source", pmui.Select, "Source", self._pick, groups=groups, **small)
        self.kind = explained("dictionary", pmui.Select, "Dictionary", store.use_kind, options=kinds, **small)
        self.size = Ladder("Size N", SIZES, lambda size: store.edit("dictionary", size=size), EXPLAINED["size"])
        self.count, self.tolerance = (
            Ladder("Snapshots M", COUNTS, self._cut, str(Store.param["count"].doc)),
            Ladder("Tolerance ε", TOLERANCES, partial(setattr, store, "tolerance"), str(Store.param["tolerance"].doc)),
        )
        self.years = explained("years", pmui.IntRangeSlider, "Years", format="0", **SLIDER)
        self.preset = explained("as_published", pmui.Switch, "The paper's settings", **small)
        self.unitary = explained("measure_preserving", pmui.Switch, "Measure-preserving", **small)
        self.seed = explained("seed", pmui.IntInput, "Seed", self._reseed, start=0, end=9_999, **small)
        self.system_form = SettingsForm(partial(store.edit, "system"))
        self.dictionary_form = SettingsForm(partial(store.edit, "dictionary"), without=("size",))
        self.reset = pmui.Button(label="Use the suggested dictionary", variant="text", size="small", **FIT)
        self.reset.on_click(lambda _: setattr(store, "dictionary", store.suggested))
        self.credit = Text("small", margin=(10, 14))
        self.system_card = folded("System parameters", self.system_form.view, self.seed.widget, margin=(4, 14))
        self.dictionary_card = folded(
            "Dictionary options", self.dictionary_form.view, self.unitary.widget, margin=(4, 14)
        )
        parts = {
            "source": [self.source.widget, self.system_card],
            "count": [self.count.widget, self.years.widget],
            "dictionary": [
                pmui.Divider(**FIT),
                self.kind.widget,
                self.size.widget,
                self.dictionary_card,
                self.reset,
                self.preset.widget,
            ],
            "tolerance": [pmui.Divider(**FIT), self.tolerance.widget],
        }
        self._groups = {name: pn.Column(*part, sizing_mode="stretch_width", margin=0) for name, part in parts.items()}
        self._own = pn.Column(sizing_mode="stretch_width", margin=0)
        self.view = pn.Column(
            *self._groups.values(), self._own, self.credit, sizing_mode="stretch_width", margin=(14, 0)
        )
        watched = [
            "source",
            "opened",
            "system",
            "dictionary",
            "count",
            "years",
            "as_published",
            "measure_preserving",
            "seed",
            "offers_preset",
            "tolerance",
        ]
        store.param.watch(lambda *_: self._show(), watched)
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

    def _reseed(self, seed: int | None) -> None:
        self.store.seed = seed or 0

    @pn.io.hold()
    def _show(self) -> None:
        store, data, dictionary = self.store, self.store.opened, self.store.dictionary
        self.source.show(store.source)
        self.tolerance.show(store.tolerance)
        self.seed.show(store.seed)
        self.system_form.show(store.system)
        self.system_card.visible = store.system is not None
        self.preset.show(store.as_published, visible=store.is_gridded and store.offers_preset)
        locked = data is None or store.as_published
        for widget in (self.kind.widget, self.size.widget):
            widget.param.update(disabled=locked, visible=not store.as_published)
        self.reset.visible = not store.as_published
        self.count.widget.disabled = self.years.widget.disabled = data is None
        if data is None or dictionary is None:
            record = RECORDS.get(store.source)
            self.credit.say(record.first_use if record and not record.at_hand() else "")
            self.dictionary_card.visible = False
            return

        if data is not self._last_opened:
            self._start_afresh(data)
        self.kind.show(kind_of(dictionary))
        self.size.label = "Delays N" if isinstance(dictionary, Delays) else "Size N"
        self.size.show(dictionary.size)
        self.dictionary_form.show(dictionary)
        self.unitary.show(store.measure_preserving)
        self.dictionary_card.visible = not locked
        self.reset.disabled = locked or (store.suggested is not None and repr(dictionary) == repr(store.suggested))
        self.count.show(store.count or len(data), visible=store.all_years is None)
        first, last = store.all_years or (0, 1)
        self.years.show(store.years or (first, last), start=first, end=last, visible=store.all_years is not None)
        self.credit.say(" ".join([*data.about.notes, f"Data: {data.about.credit}." * bool(data.about.credit)]))

    def _start_afresh(self, data: Snapshots) -> None:
        self._last_opened, self.dictionary_card.collapsed = (
            data,
            not (self.store.is_gridded or self.store.measure_preserving),
        )
        self.system_card.collapsed &= self.store.source != EQUATIONS
        within_record = [*(count for count in COUNTS if count < len(data)), len(data)]
        self.size.rungs, self.count.rungs = SIZES, COUNTS if self.store.system else within_record
