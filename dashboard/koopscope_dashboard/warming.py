"""Doing ahead of time what the first visitors would otherwise wait for."""

import gc
from collections.abc import Iterator
from typing import TYPE_CHECKING

from koopscope_dashboard.hosting.venue import Venue

if TYPE_CHECKING:
    from koopscope_dashboard.app import App


def at_start(venue: Venue) -> None:
    """Runs beside the server. For a class, every lesson's results go into the shared cache."""
    from koopscope_dashboard import workers
    from koopscope_dashboard.app import App

    _settle(App(dict(venue.opening), venue))
    if venue.is_shared:
        workers.warm_up()
        for _, problems in rehearse(venue):
            for problem in problems:
                print(problem, flush=True)
        print("The lessons are warmed up.", flush=True)
    gc.collect()
    gc.freeze()


def rehearse(venue: Venue) -> Iterator[tuple[str, list[str]]]:
    """Walk every step of every lesson with no browser. Yields each one's title and whatever went wrong in it."""
    from koopscope_dashboard.app import App
    from koopscope_dashboard.lessons.catalogue import catalogue

    app = _settle(App({"page": "lessons"}, venue))
    for key, lesson in catalogue(venue.lessons).items():
        problems = []
        for number, step in enumerate(lesson.steps, 1):
            for place in [f"{key}/{number}", f"{key}/{number}/answer"][: 1 + (step.answer is not None)]:
                with app.store.activity.lock:
                    app.store.lesson = place
                if _settle(app).problem.words:
                    problems.append(f"{key}, step {number}: {app.problem.words}")
            problems += [app.guide.problem] * bool(app.guide.problem)
        yield lesson.title, problems


def _settle(app: "App") -> "App":
    app.store.activity.wait_for_others()
    return app
