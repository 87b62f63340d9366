"""The dashboard with no server and no browser."""

import time
from urllib.parse import parse_qsl

from koopscope_dashboard.app import App
from koopscope_dashboard.hosting.venue import Venue


def settle(activity):
    deadline = time.monotonic() + 180
    while not activity.is_idle:
        assert time.monotonic() < deadline, "the work never ended"
        time.sleep(0.02)


def opened(query, **venue):
    app = App(dict(parse_qsl(query)), Venue(**venue))
    settle(app.store.activity)
    return app
