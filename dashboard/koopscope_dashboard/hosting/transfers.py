"""Uploads and downloads over plain HTTP. A file streams to disk, and the server holds it to its announced size."""

import json
from typing import IO, Any

from tornado import web

import koopscope as ks
from koopscope_dashboard.hosting.desks import DESKS, Desk, cookie_name


class _AtDesk(web.RequestHandler):
    @property
    def desk(self) -> Desk:
        if self.path_args[0] not in DESKS:
            raise web.HTTPError(404)
        return DESKS[self.path_args[0]]

    def write_error(self, status_code: int, **_: Any) -> None:
        self.set_header("Connection", "close")  # Tornado hangs up on a body that it has refused
        self.finish({"problem": "The server no longer expects this. Reload the page, and try again."})


class Announcement(_AtDesk):
    def post(self, token: str) -> None:
        try:
            key = self.desk.announce([(str(name), int(size)) for name, size in json.loads(self.request.body)])
        except ks.DataError as error:
            self.set_status(413)
            self.write({"problem": str(error)})
        except (ValueError, TypeError, OverflowError, RecursionError) as error:
            raise web.HTTPError(400) from error
        else:
            self.set_cookie(cookie_name(self.request.host), token, httponly=True, samesite="Lax")
            self.write({"drop": key})


@web.stream_request_body
class Upload(_AtDesk):
    _file: IO[bytes] | None = None

    def prepare(self) -> None:
        drop, self._index = self.desk.drops.get(self.path_args[1]), int(self.path_args[2])
        if self.request.method != "PUT" or drop is None or self._index not in drop.missing:
            raise web.HTTPError(404)
        if self.request.headers.get("Content-Length") != str(drop.sizes[self._index]):
            raise web.HTTPError(413)
        self.request.connection.set_max_body_size(drop.sizes[self._index])  # type: ignore[union-attr]
        self._drop, self._file = drop, drop.paths[self._index].open("wb")

    def data_received(self, chunk: bytes) -> None:
        if self._file is not None:
            self._file.write(chunk)

    def put(self, *_: str) -> None:
        self.on_connection_close()
        self._drop.missing.discard(self._index)
        self.write({})

    def on_connection_close(self) -> None:
        super().on_connection_close()
        if self._file is not None:
            self._file.close()


class Download(_AtDesk):
    def get(self, _: str, key: str) -> None:
        if key not in self.desk.downloads:
            raise web.HTTPError(404)
        self.set_header("Content-Type", "application/octet-stream")
        self.set_header("Cache-Control", "no-store")
        self.write(self.desk.downloads.pop(key))


ROUTES = [
    (r"/desk/([\w-]+)", Announcement),
    (r"/desk/([\w-]+)/(\w+)", Download),
    (r"/desk/([\w-]+)/(\w+)/([0-9]{1,6})", Upload),
]
