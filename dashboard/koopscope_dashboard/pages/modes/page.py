"""The Modes page: where each verified mode of a gridded record lives."""

from functools import partial

import numpy as np
import xarray as xr
from bokeh import events

import koopscope as ks
from koopscope.records import RECORDS
from koopscope.results import summary
from koopscope_dashboard import analyses
from koopscope_dashboard.analyses import Analysis
from koopscope_dashboard.exports.script import WITH_MAPS
from koopscope_dashboard.pages import Entry
from koopscope_dashboard.pages.arctic import OBSERVED, SIMULATED, arctic
from koopscope_dashboard.pages.base import Suggestion, columns, stretching
from koopscope_dashboard.pages.deck import Tab
from koopscope_dashboard.pages.modes.findings import Findings
from koopscope_dashboard.pages.modes.options import ModesOptions
from koopscope_dashboard.pages.modes.rebuild import Rebuild
from koopscope_dashboard.pages.modes.viewer import Viewer
from koopscope_dashboard.pages.sections import SectionedPage
from koopscope_dashboard.pages.table import ModeTable
from koopscope_dashboard.parts import stacked
from koopscope_dashboard.plots.geography import Geography
from koopscope_dashboard.plots.mode_plane import ModePlane, SortedResiduals, judged_by
from koopscope_dashboard.recipes import FILE, Recipe
from koopscope_dashboard.store import Store
from koopscope_dashboard.work import cache
from koopscope_dashboard.work.jobs import Work

SECTIONS: dict[str, Tab] = {"rebuild": Rebuild, "hidden": Entry("Hidden modes", "modes.hidden:Hidden")}
SEA_ICE_SECTIONS = SECTIONS | {
    "seas": Entry("Extent and seas", "modes.sea_ice:Seas"),
    "decades": Entry("Decades", "modes.sea_ice:Decades"),
    "reemergence": Entry("Reemergence", "modes.sea_ice:Reemergence"),
}


class ModesPage(SectionedPage[Findings]):
    options_kind = ModesOptions
    offers_preset = True
    default_source = staticmethod(arctic)

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.findings: Findings | None = None
        self._label: int | None = None
        self._fitting, self.suggestion = self.new_job(), Suggestion(store)
        self.plane, self.residuals, self.table = ModePlane(), SortedResiduals(), ModeTable(self.pick_mode)
        self.viewer = Viewer(self)
        self.add_sections(SEA_ICE_SECTIONS, "section", margin=(10, 0, 0, 0))
        self.on_change(lambda: None if self.options.mode == self._label else self._follow_choice(), "mode")
        self.on_change(self._follow_choice, "twin")
        self.options.reset_with(store, "source", "mode", "time", "x", "y")
        self.options.reset_with(store, "recipe", "added")
        self.plane.figure.on_event(events.Tap, lambda tap: self.pick_point(tap.x, tap.y))
        charts = columns(stretching(self.plane.view, self.residuals.view, self.table.view, basis=540), self.viewer.view)
        self._body = stacked(self.headline, self.method, charts, self.sections.menu, self.sections.view)
        self.view = stacked(self.suggestion.view, self._body)

    @staticmethod
    def suits(store: Store) -> bool:
        if (data := store.opened) is None:
            return store.is_gridded
        is_profile = data.layout.grid.ndim == 1 and data.variables > 1 and store.source == FILE
        return is_profile or (data.layout.grid.ndim == 2 and "variable" not in data.layout.grid.dims)

    def refresh(self) -> None:
        self.pause()
        if self.store.recipe is None:
            return
        self._body.visible = self.suits(self.store)
        if self.suits(self.store):
            self._fitting.start(self._fit(self.store.recipe))
        else:
            data = self.store.opened
            assert data is not None
            fault = "is more than one map at each time" if data.layout.is_gridded else "is not a field on a grid"
            self.findings = self.subject = None
            self.suggestion.offer(f"{data.about.name} {fault}, so its modes have no maps.", arctic())

    def pause(self) -> None:
        super().pause()
        self.viewer.map.stop()

    def rejudge(self) -> None:
        if self.findings is not None and self.suits(self.store):
            self._adopt(self.findings.analysis, self.findings.geography)

    def pick_point(self, x: float, y: float) -> None:
        """Twins lie almost on top of each other, so a second click moves on to the next."""
        if self.findings is not None:
            near = self.plane.labels_near(x, y)
            ring = sorted(near)
            self.pick_mode(ring[(ring.index(self._label) + 1) % len(ring)] if self._label in ring else near[0])

    def pick_mode(self, label: int) -> None:
        self.options.mode = label

    def result(self) -> xr.Dataset | None:
        return None if self.findings is None else self.findings.shared(ks.findings.with_maps)

    def numbers(self) -> xr.Dataset | None:
        if self.findings is None:
            return None
        return self.findings.pairs.assign(chosen=self.findings.pairs["mode"] == self._label)

    def script(self) -> str:
        return WITH_MAPS

    def _follow_choice(self) -> None:
        if self.findings is None or self.findings.analysis.recipe != self.store.recipe:
            return
        pairs, wanted = self.findings.pairs, self.options.mode
        strongest = pairs["mode"].values[np.argmax(pairs["energy"].values + pairs["verified"].values)]
        self._label = wanted if wanted is not None and wanted in pairs["mode"].values else int(strongest)
        self.plane.show_cursor(self._label)
        self.table.select(self._label)
        self.viewer.show(self.findings, self._label)

    def _fit(self, recipe: Recipe) -> Work:
        ks.progress.report("Fitting", 0, 0)
        analysis = analyses.analyse(recipe)
        analysis.result("verdicts", analysis.model.eigenpairs)
        whole = analyses.load(recipe.source.whole)
        yield partial(self._adopt, analysis, cache.shared(Geography, whole) if whole.layout.is_gridded else None)

    def _adopt(self, analysis: Analysis, geography: Geography | None) -> None:
        model, previous = analysis.model, self.findings
        everything = ks.fields.grouped(model, self.store.tolerance)
        pairs = model.distinct(everything)
        if judged_by(pairs) == "dual_residual":
            pairs = pairs.sortby("dual_residual")
        self.findings = Findings(analysis, pairs, geography)
        if previous is not None and previous.analysis is not analysis and self.options.mode == self._label:
            self._label = self._counterpart(previous)
            self.options.mode = self._label
        self.headline.say(
            summary.headline(everything) + _groups_sentence(self.findings), lead=f"{model.data.about.title}."
        )
        self.method.say(f"{model.description}. Larger marks have smaller residuals; click one for its map.")
        if analysis.recipe.source.key == SIMULATED:
            cost = "" if RECORDS[OBSERVED].at_hand() else f" {RECORDS[OBSERVED].first_use}"
            self.suggestion.offer(
                f"This Arctic is simulated: only its coastlines are real. The observed record is one click away.{cost}",
                OBSERVED,
                "Use the observed record",
            )
        else:
            self.suggestion.withdraw()
        self.plane.show(pairs)
        self.residuals.show(everything)
        self.table.show(pairs, self._label)
        self._follow_choice()
        self.sections.menu.visible = self.sections.view.visible = geography is not None
        self.subject, is_sea_ice = self.findings if geography else None, ks.fields.sea_ice.is_sea_ice(model.data)
        self.sections.offer(SEA_ICE_SECTIONS if is_sea_ice else SECTIONS, self.options.section)
        self.section.refresh()

    def _counterpart(self, previous: Findings) -> int:
        """After a refit of the same record, stay with the mode most like the one on screen."""
        assert self.findings is not None
        pairs = self.findings.pairs
        before = previous.pairs.sel(mode=self._label)
        distance = np.abs(pairs["eigenvalue"].values - before["eigenvalue"].item()) + 0.02 * (
            pairs["group"].values != before["group"].item()
        )
        return int(pairs["mode"].values[distance.argmin()])


def _groups_sentence(findings: Findings) -> str:
    groups = findings.pairs["group"].values
    if judged_by(findings.pairs) == "dual_residual":
        return " Modes are ranked by the paper's dual residual, which does not separate signal from noise."
    decaying = int(np.sum(groups == "slowly decaying"))
    return (
        f" Among the verified, {decaying} hidden mode{'s decay' if decaying > 1 else ' decays'} slowly."
        if decaying
        else ""
    )
