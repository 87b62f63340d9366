"""The panel that leads through a lesson, beside whichever page the step opens."""

import html
import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import panel as pn
import param
import xarray as xr

import koopscope as ks
from koopscope_dashboard import links
from koopscope_dashboard.lessons.quotes import PLACEHOLDER, Quote
from koopscope_dashboard.pages.base import Page
from koopscope_dashboard.parts import Part
from koopscope_dashboard.store import Store

if TYPE_CHECKING:
    from koopscope_dashboard.lessons.catalogue import Half, Lesson, Step

PLACE = re.compile(r"(?P<key>[^/]+)(?:/(?P<number>[0-9]{1,4})(?P<revealed>/answer)?)?")


class Slide(Part):
    place = param.String(doc="lesson/step, or lesson/step/answer. The buttons change it.")
    finished = param.String(doc="The place whose results are all on the page.")
    content = param.Dict({})
    answer = param.String(doc="HTML; empty while the result is on its way.")

    _drawn_by = "slide"
    _linked_properties = ("place",)

    def __init__(self, on_reset: Callable[[], None]) -> None:
        super().__init__(
            visible=False, css_classes=["in-view"], styles={"flex": "1 1 clamp(320px, 24%, 480px)", "min-width": "0"}
        )
        self._on_reset = on_reset

    def _handle_msg(self, _: Any) -> None:
        self._on_reset()


class Guide:
    def __init__(self, store: Store, page: Callable[[], Page]) -> None:
        self._store, self._page = store, page
        self._answer: Half | None = None
        self.problem = ""
        self.view = Slide(lambda: self._go(store.lesson, reset=True))
        self.view.param.watch(lambda event: setattr(store, "lesson", event.new), "place")
        store.param.watch(lambda event: self._go(event.new), "lesson")
        store.param.watch(lambda _: self.answer(), "tolerance", precedence=1)  # after the page has judged again
        store.activity.param.watch(lambda _: self.answer(), "settled")

    def view_for(self, query: Mapping[str, str]) -> links.View:
        """A link that names only a lesson opens that step's view. Any other keeps its own."""
        if not (place := query.get("lesson")):
            return links.View(query)
        try:
            part = self._turn_to(place)
        except ks.DataError as error:
            view = links.View(query)
            view.problems["lesson"] = str(error)
            return view
        with param.discard_events(self._store):
            self._store.lesson = self.view.place = place
        return links.View(query if "page" in query else {**part.settings, **query})

    def answer(self) -> None:
        """Fill in the answer from the page, if its work is done."""
        part, activity = self._answer, self._store.activity
        if not activity.is_done:
            return
        self.view.finished = self._store.lesson
        if part is None:
            return
        page, self.problem = self._page(), ""
        if self._store.page != part.settings.get("page", "spectrum") or activity.problem:
            self.view.answer = "<p>The page shows something else now. Reset the step to see its answer.</p>"
            return
        numbers = (page.numbers() or xr.Dataset()).assign_attrs(headline=page.headline.words)

        def fill(match: re.Match[str]) -> str:
            quote = Quote.parse(match[1])
            try:
                return f"<b>{html.escape(quote.words(numbers))}</b>"
            except ks.DataError as error:
                self.problem = f"{part.quotes[quote]}: {error}"
                return f"<mark>{html.escape(self.problem)}</mark>"

        self.view.answer = PLACEHOLDER.sub(fill, part.html) if part.quotes else part.html

    @pn.io.hold()
    def _go(self, place: str, reset: bool = False) -> None:
        self._answer, self.view.place = None, place
        if not place:
            self.view.visible = False
            return
        try:
            part = self._turn_to(place)
        except ks.DataError as error:
            self._store.activity.problem = str(error)
            return
        # An answer with no settings of its own is about whatever the learner has tried.
        if reset or self._answer is None or self._answer.settings is not self._step.task.settings:
            links.show(self._store, links.View(part.settings))
        self.answer()

    def _turn_to(self, place: str) -> "Half":
        from koopscope_dashboard.lessons.catalogue import catalogue

        lessons, match = catalogue(self._store.venue.lessons), PLACE.fullmatch(place)
        if not match or match["key"] not in lessons:
            raise ks.DataError(f"Choose from: {', '.join(lessons)}.")
        lesson: Lesson = lessons[match["key"]]
        number = int(match["number"] or 1)
        if not 1 <= number <= len(lesson.steps):
            raise ks.DataError(f"This lesson has steps 1 to {len(lesson.steps)}.")
        self._step: Step = lesson.steps[number - 1]
        self._answer = self._step.answer if match["revealed"] else None
        content = {
            "key": match["key"],
            "lesson": lesson.title,
            "number": number,
            "steps": len(lesson.steps),
            "title": self._step.title,
            "task": self._step.task.html,
            "has_answer": self._step.answer is not None,
            "revealed": self._answer is not None,
        }
        self.view.param.update(content=content, answer="", visible=True)
        return self._answer or self._step.task
