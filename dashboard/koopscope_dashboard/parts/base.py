"""The base of the parts."""

from importlib.resources import files
from typing import Any, ClassVar

from panel.custom import JSComponent

ASSETS = files("koopscope_assets")


def script(name: str) -> str:
    """Draw a part with `parts.NAME`, from the scripts in the `page` folder. The page holds them all, once."""
    return f'export const render = drawnBy("{name}")'


class Part(JSComponent):
    __abstract = True

    _layout: ClassVar[dict[str, Any]] = {}  # defaults for the class

    def __init__(self, **values: Any) -> None:
        fixed = {"sizing_mode": None} if "width" in values else {}
        super().__init__(**({"margin": 0} | self._layout | fixed | values))
