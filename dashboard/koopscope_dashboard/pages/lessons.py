"""The Lessons page: the list to choose from."""

from koopscope_dashboard.lessons.catalogue import catalogue
from koopscope_dashboard.pages.base import Page
from koopscope_dashboard.parts import Sheet, Text, stacked
from koopscope_dashboard.store import Store


class LessonsPage(Page):
    uses = ()

    def __init__(self, store: Store) -> None:
        super().__init__(store)
        self._lessons = catalogue(store.venue.lessons)
        self.headline.say(
            "Each step sets the real controls, asks you to predict or try something, and answers from the result on "
            "screen. You can move any control along the way, and the answer follows.",
            lead="Lessons.",
        )
        self.list = Sheet("Start", self._start, css_classes=["roomy"], max_width=980)
        self.list.fill((one.title, one.summary, f"{len(one.steps)} steps") for one in self._lessons.values())
        self.controls = Text("small", "In a lesson, the controls of each page appear here.", margin=(6, 14))
        self.view = stacked(self.headline, self.list)

    def refresh(self) -> None:
        pass

    def _start(self, row: int) -> None:
        self.store.lesson = ""
        self.store.lesson = f"{list(self._lessons)[row]}/1"
