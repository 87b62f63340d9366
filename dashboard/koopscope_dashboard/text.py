"""Words on the page."""

from importlib.resources import files
from typing import Any, ClassVar

import param
import xarray as xr
from panel.custom import JSComponent

ASSETS = files("koopscope_assets")


def asset(name: str) -> str:
    return (ASSETS / name).read_text("utf-8")


class Text(JSComponent):
    """Plain text, in one of the roles of text.css. It is never parsed as markup, and takes no room when empty.

    Panel's own HTML pane lays out every plot on the page again whenever its words change.
    """

    role = param.String()
    lead = param.String(doc="Set in bold, before the words.")
    words = param.String()

    _esm = asset("text.js")
    _stylesheets: ClassVar[list[Any]] = [asset("text.css")]

    def __init__(self, role: str, words: str = "", **layout: Any) -> None:
        super().__init__(role=role, words=words, **({"sizing_mode": "stretch_width", "margin": 0} | layout))

    def say(self, words: str, lead: str = "") -> None:
        self.param.update(words=words, lead=lead)


def complex_text(z: complex) -> str:
    return f"{z.real:.3f} {'−' if z.imag < 0 else '+'} {abs(z.imag):.3f}i".replace("-", "−")


def group_name(group: str, pairs: xr.Dataset) -> str:
    """Only a monthly record has seasons."""
    return "harmonic" if group == "seasonal" and pairs.attrs["time_unit"] != "month" else group
