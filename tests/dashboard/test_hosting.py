"""A shared server, approached over loopback."""

import re
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import requests
from bokeh.document import Document
from panel.io.state import set_curdoc

import koopscope as ks
from driving import KOOPSCOPE, serving
from koopscope_dashboard import analyses, app
from koopscope_dashboard.hosting import desks
from koopscope_dashboard.hosting.venue import Venue
from koopscope_dashboard.work import cache
from raw_visitor import RawVisitor


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lessons")
    (folder / "short.md").write_text("# Short\n## Only\n```settings\npage = lessons\n```\nHello.")
    uploads = tmp_path_factory.mktemp("uploads")
    with serving((*KOOPSCOPE, "rotation", "--share", "--lessons", str(folder)), TMPDIR=str(uploads)) as (link, logged):
        yield link, uploads
        assert "Traceback" not in logged()
    assert not list(uploads.glob("koopscope-uploads-*"))


def base(link):
    return link.partition("?")[0]


@pytest.mark.parametrize(
    "path", ["", "?key=wrong", "ws", "static/js/bokeh.min.js", "metadata", "desk/x", "autoload.js"]
)
def test_without_the_key_there_is_nothing(shared, path):
    for method in ("GET", "POST", "PUT"):
        reply = requests.request(method, base(shared[0]) + path)
        assert reply.status_code == 403 and len(reply.content) < 100 and not reply.cookies


def test_the_key_lets_in_once_and_leaves_the_address(shared):
    link, browser = shared[0], requests.Session()
    assert re.fullmatch(r"key=(\w{4}-){2}\w{4}", urlsplit(link).query)
    reply = browser.get(f"{link}&page=lessons")
    assert reply.ok and reply.url == f"{base(link)}?page=lessons"
    assert browser.get(f"{base(link)}static/js/bokeh.min.js").ok
    assert browser.get(f"{base(link)}?bokeh-session-id=chosen").status_code == 403
    assert requests.get(link, headers={"Host": "elsewhere.example"}).status_code == 403


def test_the_libraries_travel_compressed_and_the_page_is_never_stored(shared):
    with requests.Session() as browser:
        page = browser.get(f"{shared[0]}&page=lessons&theme=dark")
        assert page.headers["Cache-Control"] == "no-store" and '<html lang="en" class="dark">' in page.text
        scripts = [browser.get(base(shared[0]) + path) for path in re.findall(r'<script.*? src="(.*?)"', page.text)]
    assert scripts and all(script.headers["Content-Encoding"] == "gzip" for script in scripts)


def test_a_page_that_cannot_be_built_tells_the_terminal_and_not_the_visitor(monkeypatch, caplog):
    monkeypatch.setattr(app, "App", lambda *_: 1 / 0)
    with set_curdoc(document := Document()):
        app.create(Venue())
    assert "ZeroDivisionError" in caplog.text and document.template.render().startswith("This page failed")


def test_uploads_are_held_to_the_limit_and_to_their_own_folder(shared):
    link, uploads = shared
    with RawVisitor(link, "page=your-data") as visitor:
        desk, http = base(link) + visitor.part("DropZone")["address"], visitor.http
        refusal = http.post(desk, json=[["huge.csv", desks.LARGEST_DROP + 1]])
        assert refusal.status_code == 413 and "1,024 MiB" in refusal.json()["problem"]
        drop = http.post(desk, json=[["../../escape.csv", 5], ["big.bin", 200 * 10**6]]).json()["drop"]
        assert http.put(f"{desk}/{drop}/0", data=b"more than five").status_code == 413
        assert (
            http.put(f"{desk}/{drop}/0", data=b"1,2,3").ok and http.put(f"{desk}/{drop}/1", data=bytes(200 * 10**6)).ok
        )
        stored = {path.name: path.stat().st_size for path in uploads.glob(f"*/{drop}/*")}
        assert stored == {"_.._escape.csv": 5, "big.bin": 200 * 10**6}
        assert http.put(f"{base(link)}desk/guess/{drop}/0", data=b"1,2,3").status_code == 404
        assert http.post(desk, data="not json").status_code == 400


def test_uploads_and_their_results_go_when_the_visitor_has_left(monkeypatch):
    desk = desks.sit_down(None)
    text = "\n".join(f"{row},{row % 7}" for row in range(200))
    drop = desk.drops[desk.announce([("mine.csv", len(text))])]
    drop.paths[0].write_text(text)
    assert isinstance(analyses.opened(drop.files, ()).data, ks.Snapshots)
    assert desks.sit_down(desk.token) is desk and desks.sit_down("guess") is not desk
    later = time.monotonic() + 2 * desks.GRACE
    for is_kept in (True, False):  # two tabs were open
        desk.leave()
        with monkeypatch.context() as patch:
            patch.setattr(time, "monotonic", lambda: later)
            desks.clear_abandoned()
        assert Path(drop.files.paths[0]).exists() == is_kept == (drop.folder.name in repr(list(cache._entries)))
