"""Messages leave for the browser in the order in which they were made.

Bokeh writes a message piece by piece under a lock, and Panel queues its own while that is held. One can then
overtake another whose models it names, or stay queued until the next change. Tornado buffers writes in order, so
handing it every piece at once needs neither the lock nor the queue.
"""

import asyncio
import json
from collections.abc import Awaitable
from typing import Any

from bokeh.server.views.ws import WSHandler
from tornado.websocket import WebSocketHandler


def _send_at_once(socket: Any, message: Any) -> Awaitable[Any]:
    pieces = [message.header_json, message.metadata_json, message.content_json]
    for buffer in message.buffers:
        pieces += [json.dumps(buffer.ref), buffer.to_bytes()]
    if socket.ws_connection is None or socket.ws_connection.is_closing():
        pieces = []
    writes = [WebSocketHandler.write_message(socket, piece, binary=not isinstance(piece, str)) for piece in pieces]
    return asyncio.gather(*writes, return_exceptions=True)  # a tab may close meanwhile


def repair() -> None:
    WSHandler.send_message = _send_at_once
