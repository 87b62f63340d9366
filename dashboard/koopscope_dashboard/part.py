"""The base of the plain components, which are far lighter to build and to load than Material widgets."""

from typing import Any, ClassVar

from panel.custom import JSComponent

from koopscope_dashboard.text import asset


def script(*names: str) -> str:
    """One module from these files of JavaScript, after the helper that they all use."""
    return "\n".join(asset(f"{name}.js") for name in ("make", *names))


class Part(JSComponent):
    __abstract = True

    _stylesheets: ClassVar[list[Any]] = [asset("parts.css")]

    def __init__(self, **values: Any) -> None:
        super().__init__(**({"margin": 0} | values))
