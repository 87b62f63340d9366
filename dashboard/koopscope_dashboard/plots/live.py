"""A chart that is redrawn in place."""

from typing import Any

import panel as pn

from koopscope_dashboard.island import Island
from koopscope_dashboard.plots.backend import hv


class LiveChart:
    """Every picture sent must have the same layers as the first. Replacing a pane instead is twice as slow."""

    def __init__(self, height: int, **layout: Any) -> None:
        self._slot = pn.Column(sizing_mode="stretch_width", height=height, margin=0)
        self.view = Island(self._slot, sizing_mode="stretch_width", height=height, **layout)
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
        self._slot.objects = [pn.pane.HoloViews(chart, sizing_mode="stretch_both", margin=0, linked_axes=False)]
