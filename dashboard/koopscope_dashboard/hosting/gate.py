"""The check that every request passes first: pages, scripts, uploads and the live connection alike."""

import hmac
import ipaddress
import secrets
import socket
from collections.abc import Callable, Collection
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlencode

import psutil
from tornado import web
from tornado.httputil import HTTPServerRequest
from tornado.routing import Matcher

LOOPBACK = ("127.0.0.1", "localhost")
MOST_VISITS = 150
LEGIBLE = "abcdefghjkmnpqrstuvwxyz23456789"  # no letter that passes for another on a projector


class Reply(NamedTuple):
    status: int
    words: str = ""
    cookie: tuple[str, str] | None = None
    location: str = ""


def new_secret() -> str:
    """59 bits, in three groups that can be typed from across a room."""
    return "-".join("".join(secrets.choice(LEGIBLE) for _ in range(4)) for _ in range(3))


def local_addresses() -> list[str]:
    """This machine's IPv4 addresses on the networks that are up, the likeliest for a classroom first."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        ipaddress.IPv4Address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
    ]
    ranked = sorted(found, key=lambda address: (address.is_link_local, str(address).startswith("172.")))
    return [str(address) for address in ranked if not address.is_loopback]


def own_names() -> list[str]:
    name = socket.gethostname().lower()
    return [*local_addresses(), name, f"{name.partition('.')[0]}.local"]


class Gate(Matcher):
    """Matches the requests that must not reach the application, so that `Doorkeeper` answers them."""

    def __init__(self, hosts: Collection[str], secret: str, visits: Callable[[], int]) -> None:
        self.hosts, self.secret, self.visits = hosts, secret, visits
        self.cookie = f"koopscope-key-{secrets.token_hex(3)}"  # two servers may run on one machine

    def match(self, request: HTTPServerRequest) -> dict[str, Any] | None:
        return None if self.reply_to(request) is None else {}

    def reply_to(self, request: HTTPServerRequest) -> Reply | None:
        if request.host_name not in self.hosts:
            return Reply(403, "This server does not answer to that name. Use the link that it printed.")
        query = parse_qsl(request.query, errors="replace")
        if self.secret and self._is_secret(dict(query).get("key", "")):
            rest = urlencode([(name, value) for name, value in query if name != "key"])
            return Reply(303, cookie=(self.cookie, self.secret), location=f"/?{rest}")
        held = request.cookies.get(self.cookie)
        if self.secret and not (held and self._is_secret(held.value)):
            return Reply(403, "This needs the whole link that the host shared, with its key.")
        # Bokeh would let a link choose its session, and so let its author watch whoever follows it.
        if any(name.lower().startswith("bokeh-") for name in (*dict(query), *request.headers)):
            return Reply(403, "A link cannot name a session.")
        if request.path not in ("/", "/ws", "/favicon.ico") and not request.path.startswith(
            ("/static/", "/components/", "/desk/")
        ):
            return Reply(404, "There is no such page.")
        if request.path == "/" and self.visits() >= MOST_VISITS:
            return Reply(503, f"{MOST_VISITS} pages are open already. Try again in a minute.")
        return None

    def _is_secret(self, offered: str) -> bool:
        return hmac.compare_digest(offered.strip().lower().encode(), self.secret.encode())


@web.stream_request_body  # so that it answers before any body is read
class Doorkeeper(web.RequestHandler):
    def initialize(self, gate: Gate) -> None:
        self.gate = gate

    def prepare(self) -> None:
        reply = self.gate.reply_to(self.request) or Reply(503, "Try again.")
        self.set_status(reply.status)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.set_header("Connection", "close")  # Tornado hangs up after an early answer, so it must not be reused
        if reply.cookie:
            self.set_cookie(*reply.cookie, httponly=True, samesite="Lax")
            self.set_header("Location", reply.location)
        self.finish(reply.words)

    def data_received(self, chunk: bytes) -> None:
        pass
