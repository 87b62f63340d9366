"""The HTML page that holds the parts. Its own styles and scripts travel inside it, so none can be stale."""

import asyncio
from functools import cache
from typing import Any

import jinja2
import panel as pn
from bokeh.core.templates import get_env
from bokeh.document import Document
from panel.io.resources import bundle_resources

from koopscope_dashboard.parts import ASSETS

FOLDER = ASSETS / "page"
FETCHING = 0.05  # seconds for a browser to ask for the libraries, before the server is busy with its page


async def send_head(request: Any) -> None:
    """Ahead of the rest, so that the browser starts its libraries while the server builds the page."""
    libraries, _ = bundle_resources(
        [], request.application.resources().clone(components=["bokeh", "bokeh-widgets", "bokeh-tables"])
    )
    dark = request.get_query_arguments("theme")[:1] == ["dark"]
    request.set_header("Cache-Control", "no-store")
    request.write(_template("head.html").render(bokeh_js=libraries, dark=dark))
    await request.flush()
    await asyncio.sleep(FETCHING)


def fill(document: Document, places: list[pn.viewable.Viewable]) -> None:
    """`places` are in the order of body.html."""
    with document.models.freeze():
        for place in places:
            place.server_doc(document, "Koopscope", location=False)
    document.template = _template("body.html")


def apologise(document: Document) -> None:
    document.template = jinja2.Template("This page failed unexpectedly. The terminal has the details.")


@cache
def _template(name: str) -> jinja2.Template:
    scripts = sorted(file.name for file in FOLDER.iterdir() if file.name.endswith(".js"))
    texts = {
        "logo": _text("logo.svg"),
        "page_styles": _text("page.css"),
        "part_styles": _text("parts.css", "widgets.css"),
        "scripts": _text(*scripts),
    }
    return get_env().from_string(_text(name), texts)


def _text(*names: str) -> str:
    return "\n".join((FOLDER / name).read_text("utf-8") for name in names)
