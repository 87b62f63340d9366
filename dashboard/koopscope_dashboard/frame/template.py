"""The HTML page that holds the parts. Its styles and scripts travel inside it, so none can be stale."""

from functools import cache

import jinja2
import panel as pn
from bokeh.core.templates import get_env
from bokeh.document import Document

from koopscope_dashboard.parts import ASSETS

FOLDER = ASSETS / "page"


def fill(document: Document, places: list[pn.viewable.Viewable], dark: bool) -> None:
    """`places` are in the order of page.html."""
    with document.models.freeze():
        for place in places:
            place.server_doc(document, "Koopscope", location=False)
    document.template, document.template_variables["dark"] = _template(), dark


@cache
def _template() -> jinja2.Template:
    scripts = sorted(file.name for file in FOLDER.iterdir() if file.name.endswith(".js"))
    texts = {
        "logo": _text("logo.svg"),
        "page_styles": _text("page.css"),
        "part_styles": _text("parts.css", "widgets.css"),
        "scripts": _text(*scripts),
    }
    return get_env().from_string(_text("page.html"), texts)


def _text(*names: str) -> str:
    return "\n".join((FOLDER / name).read_text("utf-8") for name in names)
