"""The base of the parts."""

from importlib.resources import files
from typing import Any, ClassVar

from panel.custom import JSComponent

ASSETS = files("koopscope_assets")


class Part(JSComponent):
    """Define every part before the first visitor comes. A browser knows only the kinds that there were then."""

    __abstract = True

    _drawn_by: ClassVar[str] = ""  # its name in `parts`, among the scripts of the `page` folder
    _layout: ClassVar[dict[str, Any]] = {}  # defaults for the class
    _linked_properties: Any = ()  # the parameters that the browser may change

    _esm = "export const render = drawPart"
    _bundle_path = None  # Panel would search the disk for one, for each instance

    def __init__(self, **values: Any) -> None:
        fixed = {"sizing_mode": None} if "width" in values else {}
        super().__init__(**({"margin": 0} | self._layout | fixed | values))

    def _get_properties(self, doc: Any) -> dict[str, Any]:
        """The page holds the scripts and the styles. As one bundle, the parts have nothing to compile or to fetch."""
        return super()._get_properties(doc) | {"bundle": "parts", "class_name": self._drawn_by, "stylesheets": []}
