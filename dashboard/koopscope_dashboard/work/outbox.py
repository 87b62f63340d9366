"""The way from a job's thread to one visitor's page."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager
from contextvars import Context
from typing import Any

import panel as pn
from bokeh.document import Document
from panel.io.state import set_curdoc

Update = Callable[[], object]

BATCH = 0.02  # seconds of updates sent together, before other visitors get the server


def unattached() -> AbstractContextManager[None]:
    """For pages with no visitor. Any thread would otherwise see the document that the server is busy with."""
    return set_curdoc(Document())


class Outbox:
    """Runs updates in order on the event loop. With no server, as in a rehearsal, it runs them at once."""

    def __init__(self, on_close: Update) -> None:
        self._document: Any = pn.state.curdoc
        self._updates: deque[Update] = deque()
        self._is_due = self._has_loaded = False
        self._loop = None
        if self._document and self._document.session_context:
            self._loop = asyncio.get_running_loop()
            pn.state._connected[self._document] = True  # or Panel would put off each change until it is
            pn.state.onload(self._release)
            self._document.on_session_destroyed(lambda _: on_close())

    def send(self, update: Update) -> None:
        """May be called from any thread. Only the event loop touches the document, which is not thread-safe."""
        if self._loop is None:
            with unattached():
                update()
        elif not self._loop.is_closed():
            self._updates.append(update)
            # In a context of its own: the job's would make the server wait for the job's turn.
            self._loop.call_soon_threadsafe(self._schedule, context=Context())

    def _release(self) -> None:
        self._has_loaded = True
        self._schedule()

    @property
    def _is_open(self) -> bool:
        """Changes made before the browser connects come with the page. One sent while it builds that would be lost."""
        context = self._document.session_context
        return bool(context and (self._has_loaded or not (context.session and context.session.connection_count)))

    def _schedule(self) -> None:
        if self._updates and not self._is_due and self._is_open:
            self._is_due = True
            self._document.add_next_tick_callback(self._drain)

    def _drain(self) -> None:
        deadline = time.monotonic() + BATCH
        try:
            with set_curdoc(self._document), pn.io.hold(self._document):
                while self._updates and self._is_open and time.monotonic() < deadline:
                    self._updates.popleft()()
        finally:
            self._is_due = False
            self._schedule()
