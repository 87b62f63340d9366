"""Serving the dashboard, to this machine or to the local network."""

import errno
import gc
import logging
import secrets
import signal
import socket
import sys
import threading
import webbrowser
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from tornado.ioloop import PeriodicCallback
from tornado.netutil import bind_sockets

import koopscope as ks
from koopscope_dashboard.hosting import desks, gate, transfers, warming
from koopscope_dashboard.hosting.venue import Venue

USUAL_PORT = 5006
LARGEST_MESSAGE = 2**20  # bytes; only uploads may be larger
SWITCH_INTERVAL = 0.001  # seconds for which a computing thread may keep the server waiting; Python's own is 0.005


def serve(port: int | None, browser: bool, venue: Venue) -> None:
    """Serve until interrupted. Without a port, the usual one is taken, or any free one if that is busy."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # until it serves, there is nothing to tidy away
    listener = _listen("0.0.0.0" if venue.is_shared else gate.LOOPBACK[0], port)
    port = listener.getsockname()[1]
    hosts = [*venue.names, *(gate.own_names() if venue.is_shared else ()), *gate.LOOPBACK]
    venue = replace(venue, address=f"http://{hosts[0]}:{port}/" * venue.is_shared)
    # The browser starts while the libraries load, and its request waits at the port.
    own = _announce(venue, port)
    if browser:
        threading.Thread(target=webbrowser.open, args=(own,), daemon=True).start()

    gc.disable()  # nothing that loads now is garbage
    threading.Thread(target=warming.opening_picture, args=(venue,), daemon=True).start()
    server = _assemble(venue, hosts, listener)
    sys.setswitchinterval(SWITCH_INTERVAL)
    PeriodicCallback(desks.clear_abandoned, 5_000).start()
    # The libraries' objects live for ever, and every search of them for cycles would stall a repaint.
    gc.freeze()
    gc.enable()
    if venue.is_shared:
        threading.Thread(target=warming.for_a_class, args=(venue,), daemon=True).start()
    _run_until_stopped(server)


def _assemble(venue: Venue, hosts: list[str], listener: socket.socket) -> Any:
    import panel as pn
    from panel.io.server import DocHandler

    from koopscope_dashboard import app
    from koopscope_dashboard.frame import template
    from koopscope_dashboard.hosting import dispatch, shortcuts

    dispatch.repair()
    shortcuts.take()
    DocHandler.prepare = template.send_head
    server = pn.serve(
        {"/": lambda: app.create(venue)},
        address=gate.LOOPBACK[0],
        websocket_origin=[f"{host}:{'*' if host in venue.names else listener.getsockname()[1]}" for host in hosts],
        extra_patterns=transfers.ROUTES,
        sign_sessions=True,
        secret_key=secrets.token_hex(32).encode(),
        websocket_max_message_size=LARGEST_MESSAGE,
        http_server_kwargs={"max_body_size": LARGEST_MESSAGE},
        check_unused_sessions_milliseconds=5_000,
        compress_response=venue.is_shared,
        start=False,
        show=False,
        verbose=False,
    )
    server._http.stop()  # Bokeh insists on a port of its own
    server._http.add_sockets([listener])
    guard = gate.Gate(hosts, venue.secret, lambda: len(server.get_sessions("/")))
    server._tornado.add_handlers(".*", [(guard, gate.Doorkeeper, {"gate": guard})])
    logging.getLogger("tornado.access").setLevel(logging.ERROR)  # a refusal's line could hold a mistyped key
    server.start()
    return server


def _run_until_stopped(server: Any) -> None:
    """Ctrl-C, a kill or a closed terminal all end the program in good order, so that the uploads are deleted."""

    def stop(*_: object) -> None:
        server.io_loop.asyncio_loop.call_soon_threadsafe(server.io_loop.stop)

    for name in {"SIGINT", "SIGTERM", "SIGHUP"} & set(signal.Signals.__members__):
        signal.signal(signal.Signals[name], stop)
    server.io_loop.start()


def _listen(interface: str, port: int | None) -> socket.socket:
    try:
        return bind_sockets(USUAL_PORT if port is None else port, interface)[0]
    except OSError as error:
        if port is not None or error.errno != errno.EADDRINUSE:
            raise ks.DataError(f"Port {port} cannot be used ({error.strerror}). Choose another with --port.") from error
        return bind_sockets(0, interface)[0]


def _announce(venue: Venue, port: int) -> str:
    """Print the links, and return this machine's own."""
    key = f"?{urlencode({'key': venue.secret})}" * bool(venue.secret)
    own = f"http://{gate.LOOPBACK[0]}:{port}/{key}"
    lines = [f"Koopscope is at {own} (Ctrl-C stops it)"]
    if venue.is_shared:
        lines += ["", f"Share this link:  {venue.address}{key}"]
        others = (f"http://{address}:{port}/" for address in gate.local_addresses())
        lines += [f"On another of this machine's networks:  {other}{key}" for other in others if other != venue.address]
        lines += ["There is no key: anyone on the network can use it."] * (not venue.secret)
    print("\n".join(lines), flush=True)
    return own
