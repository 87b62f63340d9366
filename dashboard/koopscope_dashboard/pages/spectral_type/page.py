"""The Spectral type page: is a signal periodic, quasiperiodic or chaotic, and how much of each?"""

from functools import partial

import koopscope as ks
from koopscope.records import RECORDS
from koopscope.spectral.series import SHORTEST
from koopscope_dashboard import analyses
from koopscope_dashboard.pages.base import Suggestion
from koopscope_dashboard.pages.sections import SectionedPage
from koopscope_dashboard.pages.spectral_type.coherent import Generator, Patterns
from koopscope_dashboard.pages.spectral_type.flows import CAVITY, Flows
from koopscope_dashboard.pages.spectral_type.measure import SmoothedMeasure
from koopscope_dashboard.pages.spectral_type.options import SpectralOptions
from koopscope_dashboard.pages.spectral_type.share import Share
from koopscope_dashboard.pages.spectral_type.subject import Subject
from koopscope_dashboard.parts import Select, Text, stacked
from koopscope_dashboard.recipes import Source
from koopscope_dashboard.store import Store
from koopscope_dashboard.work.jobs import Work

SECTIONS = {"measure": SmoothedMeasure, "share": Share, "flows": Flows, "patterns": Patterns, "generator": Generator}
EVERYTHING = "All variables together"
MOST_LISTED = 200


class SpectralTypePage(SectionedPage[Subject]):
    options_kind = SpectralOptions
    uses = ("source", "count")

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self.warning, self._analysing = Text("notice"), self.new_job()
        self.controls = self.observable = self.control(Select, "variable", visible=False)
        self.add_sections(SECTIONS, "tab")
        self.on_change(self.refresh, "variable")
        self.suggestion = Suggestion(store)
        self._body = stacked(self.headline, self.method, self.warning, self.sections.menu, self.sections.view)
        self.view = stacked(self.suggestion.view, self._body)

    @staticmethod
    def default_source() -> str:
        return CAVITY if RECORDS[CAVITY].at_hand() else "torus"

    @staticmethod
    def suits(store: Store) -> bool:
        """Pairs work too, but a series shows so much more that they are kept only if the visitor chose them."""
        data = store.opened
        return data is not None and (len(data.states) >= SHORTEST if data.is_series else store.source_was_picked)

    def refresh(self) -> None:
        self.pause()
        self.subject = None
        if self.store.recipe is not None:
            self._analysing.start(self._analyse(self.store.recipe.source, self.options.variable))

    def _analyse(self, source: Source, variable: str) -> Work:
        ks.progress.report("Looking for lines", 0, 0)
        data = self.store.opened or analyses.load(source)
        names = data.layout.names if not data.layout.is_gridded and 1 < data.variables <= MOST_LISTED else []
        subject = Subject(source, variable if variable in names else None)
        yield partial(self._offer, names, subject.variable)
        try:
            found = subject.found
        except ks.DataError as error:
            yield partial(self._refuse, str(error))
        else:
            yield partial(self._adopt, subject, found)

    def _refuse(self, reason: str) -> None:
        """The last picture goes too, since it is of another signal."""
        self._body.visible = False
        self.suggestion.offer(reason, self.default_source())

    def _offer(self, names: list[str], variable: str | None) -> None:
        options = {EVERYTHING: ""} | {name: name for name in names}
        self.observable.show(variable or "", options=options, visible=bool(names))

    def _adopt(self, subject: Subject, found: "ks.spectral.SpectralType") -> None:
        self.subject, self._body.visible = subject, True
        self.suggestion.withdraw()
        self.headline.say(found.finding, lead=f"{found.signal.data.about.title}.")
        self.method.say(f"{found.signal.description}.")
        self.warning.say(found.warning)
        self.section.refresh()
