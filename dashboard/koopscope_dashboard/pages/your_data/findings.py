"""What the visitor's own source comes to, and whether another dictionary would serve it better."""

from functools import partial

import xarray as xr

import koopscope as ks
from koopscope.advice import Trial
from koopscope_dashboard import analyses
from koopscope_dashboard.analyses import Analysis
from koopscope_dashboard.pages import PAGES
from koopscope_dashboard.pages.base import Page
from koopscope_dashboard.parts import Button, Sheet, Text, stacked, wrapping
from koopscope_dashboard.recipes import Recipe, Source
from koopscope_dashboard.wording import number
from koopscope_dashboard.work import cache
from koopscope_dashboard.work.jobs import Work

ONWARD = ("spectrum", "modes", "forecast", "spectral-type", "stability")
ADVICE = (
    "Each is fitted, and checked on pairs that it did not see. Among those that verify the most of the variance, "
    "the one with the lowest energy-weighted residual is recommended."
)


class Findings:
    def __init__(self, page: Page) -> None:
        self._page, self._store = page, page.store
        self._fitting, self._advising = page.new_job(), page.new_job()
        self._analysis: Analysis | None = None
        self._advised: tuple[Source, float] | None = None
        self._trials: list[Trial] = []
        self._ways = {
            key: Button(
                f"{PAGES[key].title} →", partial(setattr, page.store, "page", key), "Open this page", visible=False
            )
            for key in ONWARD
        }
        self.onward = wrapping(*self._ways.values(), gap="8px", margin=(8, 0, 12, 0), min_height=30, visible=False)
        self.compare = Button("Compare dictionaries", self._compare, "Fit several, and rank them", margin=(8, 0))
        self.trials = Sheet("Use", self._use, max_width=820)
        heading = Text("heading", "Would another dictionary do better?"), Text("small", ADVICE)
        self.view = stacked(*heading, self.compare, self.trials, page.method, margin=(14, 0), visible=False)
        page.method.margin = (8, 0)

    def show(self, is_source: bool) -> None:
        recipe = self._store.recipe if is_source else None
        self.view.visible = self.onward.visible = recipe is not None
        if recipe is None or (recipe.source, self._store.tolerance) != self._advised:
            self._advising.cancel()
            self.trials.fill([])
        if recipe is None or self._store.opened is None:
            self._analysis = None
            self._fitting.cancel()
            return
        if self._analysis is None or self._analysis.recipe.source.whole != recipe.source.whole:
            self._page.headline.say("Looking for its periods…", lead=f"{self._store.opened.about.title}.")
        self._fitting.start(self._fit(recipe))

    def result(self) -> xr.Dataset | None:
        return None if self._analysis is None else ks.findings.with_maps(self._analysis.model, self._store.tolerance)

    def _fit(self, recipe: Recipe) -> Work:
        ks.progress.report("Fitting", 0, 0)
        for key, button in self._ways.items():
            yield partial(setattr, button, "visible", PAGES[key].kind.suits(self._store))
        analysis = analyses.analyse(recipe)
        analysis.result("judged", analysis.model.summary)
        yield partial(self._adopt, analysis, analysis.model.summary(self._store.tolerance))

    def _adopt(self, analysis: Analysis, summary: str) -> None:
        self._analysis = analysis
        self._page.headline.say(summary, lead=f"{analysis.model.data.about.title}.")
        self._page.method.say(f"In use: {analysis.model.description}.")

    def _compare(self) -> None:
        self._advising.start(self._advise(self._store.selection))

    def _use(self, row: int) -> None:
        self._store.dictionary = self._trials[row].dictionary

    def _advise(self, source: Source) -> Work:
        self._advised = source, self._store.tolerance
        yield partial(self._list, cache.shared(_trials, *self._advised))

    def _list(self, trials: list[Trial]) -> None:
        self._trials = trials
        rows = (
            (
                trial.description + " (recommended)" * (trial is trials[0]),
                number(trial.residual, 2),
                str(trial.verified),
                f"{trial.verified_energy:.0%}",
            )
            for trial in trials
        )
        self.trials.fill(rows, ("Dictionary", "Held-out residual", "Verified eigenvalues", "Their variance"))


def _trials(source: Source, tolerance: float) -> list[Trial]:
    return ks.advise(analyses.load(source), tolerance)
