"""The dashboard with no server and no browser."""

import time
from urllib.parse import parse_qsl

from koopscope_dashboard.app import App
from koopscope_dashboard.hosting.venue import Venue


def is_busy(activity):
    """Even with work that was cancelled, and is winding down."""
    with activity.lock:
        return bool(activity._reports)


def settle(activity):
    deadline = time.monotonic() + 180
    while is_busy(activity):
        assert time.monotonic() < deadline, "the work never ended"
        time.sleep(0.02)


def opened(query, **venue):
    app = App(dict(parse_qsl(query)), Venue(**venue))
    settle(app.store.activity)
    return app
