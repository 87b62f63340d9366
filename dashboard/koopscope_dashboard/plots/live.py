"""A HoloViews chart that is redrawn in place."""

import panel as pn
from bokeh import themes

from koopscope_dashboard.parts import stacked
from koopscope_dashboard.plots.backend import hv


class LiveChart:
    def __init__(self, height: str) -> None:
        """`height` is a CSS length."""
        # Without a height in pixels too, Panel would make every box around it stretch upward as the chart does.
        self.view = stacked(height=1, margin=(4, 0), styles={"height": height, "flex": "none"})
        self._pipe: hv.streams.Pipe | None = None
        self._kind: object = None

    def show(self, picture: hv.core.Dimensioned, kind: object = None) -> None:
        """Pictures of one `kind` have the same layers and keys, and are drawn in place, which is twice as fast."""
        if self._pipe is None or kind != self._kind:
            self.replace(picture)
        else:
            self._pipe.send(picture)
        self._kind = kind

    def replace(self, picture: hv.core.Dimensioned) -> None:
        self._pipe = hv.streams.Pipe(picture)
        chart = hv.DynamicMap(lambda data: data, streams=[self._pipe])
        # With any other theme, HoloViews would apply it to every model on the page.
        look = {"sizing_mode": "stretch_both", "margin": 0, "theme": themes.default}
        self.view.objects = [pn.pane.HoloViews(chart, linked_axes=False, **look)]
