"""A chart that is redrawn in place."""

from typing import Any

import panel as pn

from koopscope_dashboard.parts import stacked
from koopscope_dashboard.plots.backend import hv


class LiveChart:
    """Every picture sent must have the same layers as the first. Replacing a pane instead is twice as slow."""

    def __init__(self, height: int | str, **layout: Any) -> None:
        """`height` is in pixels, or a CSS length."""
        self.view = stacked(
            styles={"height": f"{height}px" if isinstance(height, int) else height, "flex": "none"}, **layout
        )
        self._pipe: hv.streams.Pipe | None = None

    def show(self, picture: hv.core.Dimensioned) -> None:
        if self._pipe is None:
            self.replace(picture)
        else:
            self._pipe.send(picture)

    def replace(self, picture: hv.core.Dimensioned) -> None:
        """Show a picture with other layers."""
        self._pipe = hv.streams.Pipe(picture)
        chart = hv.DynamicMap(lambda data: data, streams=[self._pipe])
        self.view.objects = [pn.pane.HoloViews(chart, sizing_mode="stretch_both", margin=0, linked_axes=False)]
