"""A visitor with a live connection but no browser: light enough that thirty leave the cores to the server."""

import json
import re
import time
from contextlib import ExitStack
from itertools import count

import requests
from websockets.sync.client import connect


class RawVisitor(ExitStack):
    """Speaks Bokeh's protocol. `link` is the one that the server printed."""

    def __init__(self, link, query=""):
        super().__init__()
        self.http, self._ids, self.errors = self.enter_context(requests.Session()), count(), []
        base = link.partition("?")[0]
        page = self.http.get(f"{link}{'&' if '?' in link else '?'}{query}")
        page.raise_for_status()
        cookies = "; ".join(f"{name}={value}" for name, value in self.http.cookies.items())
        self._socket = self.enter_context(
            connect(
                f"ws{base.removeprefix('http')}ws",
                subprotocols=["bokeh", re.search(r'"token":"(.*?)"', page.text)[1]],
                origin=base.rstrip("/"),
                additional_headers={"Cookie": cookies},
                max_size=None,
                max_queue=None,
                proxy=None,
                ping_interval=None,
                open_timeout=180,
            )
        )
        self._receive()
        self._send("PULL-DOC-REQ", {})
        while (message := self._receive())[0] != "PULL-DOC-REPLY":
            pass
        self._models = list(_objects(json.loads(message[1])))
        self._unheard = [message[1]]
        self._event("document_ready", [])

    def part(self, kind):
        """The parameters of the first component of this class, with its `id`."""
        found = next(one for one in self._models if one.get("attributes", {}).get("name") == kind)
        return found["attributes"]["data"].get("attributes", {}) | {"id": found["attributes"]["data"]["id"]}

    def set(self, part, name, value):
        change = {"kind": "ModelChanged", "model": {"id": part["id"]}, "attr": name, "new": value}
        self._send("PATCH-DOC", {"events": [change]})

    def hear(self, pattern):
        """Wait for the page as it first came, or a change to it, that matches."""
        while not (match := re.search(pattern, self._unheard.pop() if self._unheard else self._receive()[1])):
            pass
        return match

    def lap(self, place):
        """Seconds from a click in a lesson until the server says that the step is complete."""
        start = time.perf_counter()
        self.set(self.part("Slide"), "place", place)
        self.hear(rf'"attr":"finished","new":"{place}"')
        return time.perf_counter() - start

    def _event(self, name, entries):
        event = {"type": "event", "name": name, "values": {"type": "map", "entries": entries}}
        self._send("PATCH-DOC", {"events": [{"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}]})

    def _send(self, kind, content):
        for fragment in ({"msgid": str(next(self._ids)), "msgtype": kind}, {}, content):
            self._socket.send(json.dumps(fragment))

    def _receive(self):
        header, _, content = (self._socket.recv(180) for _ in range(3))
        header = json.loads(header)
        for _ in range(2 * header.get("num_buffers", 0)):
            self._socket.recv(180)
        if header["msgtype"] == "ERROR" or "failed unexpectedly" in content:
            self.errors.append(content[:300])
        return header["msgtype"], content


def _objects(tree):
    if isinstance(tree, dict):
        if tree.get("type") == "object":
            yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            yield from _objects(branch)
