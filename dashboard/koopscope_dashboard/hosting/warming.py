"""Doing ahead of time what the first visitors would otherwise wait for."""

import gc
import threading
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import koopscope as ks
from koopscope.parallel import single_threaded_blas
from koopscope_dashboard import analyses
from koopscope_dashboard.hosting.venue import Venue
from koopscope_dashboard.pages import PAGES
from koopscope_dashboard.plots.window import Window
from koopscope_dashboard.recipes import DEFAULT_COUNT, Recipe, Source, kind_of, values_of
from koopscope_dashboard.work import cache, workers

if TYPE_CHECKING:
    from koopscope_dashboard.work.jobs import Activity


def opening_picture(venue: Venue) -> None:
    """Runs while the dashboard's libraries load, on the core that they leave idle."""
    if not venue.opening:
        system = ks.systems.Duffing()
        source = Source("duffing", values_of(system), DEFAULT_COUNT)
        dictionary = cache.shared(analyses.suggested, source)
        with single_threaded_blas():
            analysis = analyses.analyse(Recipe(source, kind_of(dictionary), values_of(dictionary)))
            analysis.result("judged", analysis.model.summary)
            list(analysis.stages(Window(), partial(analysis.model.sharpen, *Window().axes())))


def other_pages(activity: "Activity") -> None:
    """Once a visitor's first page is finished, load the code of the others, which a click would wait for."""

    def load() -> None:
        activity.wait_for_others()
        for entry in PAGES.values():
            _ = entry.kind

    threading.Thread(target=load, daemon=True).start()


def for_a_class(venue: Venue) -> None:
    """Runs beside the server, and puts every lesson's results in the shared cache."""
    workers.warm_up()
    for _, problems in rehearse(venue):
        for problem in problems:
            print(problem, flush=True)
    gc.collect()
    gc.freeze()
    print("The lessons are warmed up.", flush=True)


def rehearse(venue: Venue) -> Iterator[tuple[str, list[str]]]:
    """Walk every step of every lesson with no browser. Yields each one's title and whatever went wrong in it."""
    from koopscope_dashboard.app import App
    from koopscope_dashboard.lessons.catalogue import catalogue
    from koopscope_dashboard.work.outbox import unattached

    with unattached():
        app = App({"page": "lessons"}, venue)
    for key, lesson in catalogue(venue.lessons).items():
        problems = []
        for number, step in enumerate(lesson.steps, 1):
            for place in [f"{key}/{number}", f"{key}/{number}/answer"][: 1 + (step.answer is not None)]:
                with app.store.activity.lock, unattached():
                    app.store.lesson = place
                app.store.activity.wait_for_others()
                if app.problem.words:
                    problems.append(f"{key}, step {number}: {app.problem.words}")
            problems += [app.guide.problem] * bool(app.guide.problem)
        yield lesson.title, problems
