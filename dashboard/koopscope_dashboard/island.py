"""A container whose layout is its own affair."""

from typing import Any

from panel.custom import Child, JSComponent

from koopscope_dashboard.text import asset


class Island(JSComponent):
    """Put every plot and table in one. Otherwise a changed axis label lays out and repaints the whole page,
    and Bokeh, aligning plots across nested columns, leaves the axes of some unplaced."""

    content = Child()

    _esm = asset("island.js")

    def __init__(self, content: Any = None, **layout: Any) -> None:
        super().__init__(content=content, **({"margin": 0} | layout))
