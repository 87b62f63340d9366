"""Messages leave for the browser in the order in which they were made.

Bokeh writes a message piece by piece under a lock, and Panel queues its own while that is held. One can then
overtake another whose models it names, or stay queued until the next change. Tornado buffers writes in order, so
handing it every piece at once needs neither the lock nor the queue.
"""

import asyncio
import json
from collections.abc import Awaitable
from contextlib import suppress
from typing import Any

from bokeh.server.views.ws import WSHandler
from panel.io import document
from tornado.websocket import WebSocketClosedError, WebSocketHandler


def _send_at_once(socket: Any, message: Any) -> Awaitable[Any]:
    pieces = [message.header_json, message.metadata_json, message.content_json]
    for buffer in message.buffers:
        pieces += [json.dumps(buffer.ref), buffer.to_bytes()]
    writes = []
    with suppress(WebSocketClosedError):  # a tab may close at any moment
        for piece in pieces:
            writes.append(WebSocketHandler.write_message(socket, piece, binary=not isinstance(piece, str)))
    return asyncio.gather(*writes, return_exceptions=True)


def _send_for_panel(connection: Any, events: Any = None, msg: Any = None) -> list[Awaitable[Any]]:
    """Panel's own way logs a traceback when a tab closes between two pieces."""
    return [_send_at_once(connection._socket, msg or connection.protocol.create("PATCH-DOC", events))]


def repair() -> None:
    WSHandler.send_message = _send_at_once
    document.dispatch_tornado = _send_for_panel  # type: ignore[assignment]
