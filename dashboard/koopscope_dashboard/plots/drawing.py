"""A Bokeh figure of named layers, whose data is replaced in place."""

from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import numpy as np
import panel as pn
from bokeh import models
from bokeh.core.property.vectorization import Field, field
from bokeh.plotting import figure

from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.legend import LEGEND

Box = TypeVar("Box", bound=pn.viewable.Viewable)

INK, PAPER = style.ink, style.paper  # as a layer's colours, they follow the theme
LABEL: dict[str, Any] = {"text": field("text"), "anchor": "center", "text_font_size": "11px"}
LABEL |= {"padding": 2, "border_radius": 3}


def room(less: int, share: float = 1, least: int = 150) -> str:
    """A CSS length: a share of the window's height, `less` so many pixels. A narrow window counts as a low one."""
    return f"max({least}px, (min(100vh, 62.5vw, 1200px) - {less}px) * {share:g})"


def measured(box: Box) -> Box:
    """Let the drawings inside it take their size from its width."""
    box.styles = box.styles | {"container-type": "inline-size"}
    return box


class Drawing:
    """Its ranges are set by hand: automatic ones remember old data when a figure moves on the page."""

    def __init__(self, name: str, height: str = "", zooms: bool = False, grid: bool = False, **look: Any) -> None:
        """With a CSS `height` it takes the width that there is. Without, give it a `shape`."""
        tools = ["pan", models.WheelZoomTool(zoom_on_axis=False), "reset", "save"] if zooms else []
        self.figure = plot = figure(
            name=name,
            sizing_mode="stretch_width",
            height=None,
            styles={"height": height, "flex": "none"},
            x_range=(1, 10),
            y_range=(1, 10),
            tools=tools,
            toolbar_location="above" if zooms else None,
            toolbar_inner=True,
            lod_threshold=None,
            **look,
        )
        plot.toolbar.update(**style.TOOLBAR)
        plot.grid.visible = grid
        self.view = pn.pane.Bokeh(plot, margin=0)
        for dimension, axis in enumerate(plot.axis):
            if isinstance(axis, models.LogAxis):
                self.ticks(dimension, {})
        self.sources: dict[str, models.ColumnDataSource] = {}
        self._themed: list[tuple[models.Glyph, dict[str, Any]]] = []

    def shape(self, aspect: float, height: str, width: str = "100cqw", **borders: int) -> None:
        """The largest frame of these proportions that is at most `height` high, and `width` wide with its borders.

        The `borders` must hold each side's axis, title and keys. cqw is 1% of the nearest `measured` box.
        """
        self.figure.update(**{f"min_border_{side}": pixels for side, pixels in borders.items()})
        sides, ends = borders["left"] + borders["right"], borders["top"] + borders["bottom"]
        frame = f"min({height}, (min({width}, 100cqw) - {sides}px) / {aspect:g})"
        size = {"width": f"calc({frame} * {aspect:g} + {sides}px)", "height": f"calc({frame} + {ends}px)"}
        self.view.styles = size | {"flex": "none"}

    def layer(self, name: str, kind: type[models.Glyph], **look: Any) -> models.GlyphRenderer:
        """Layers of one name draw the same columns: x, y and those that the first one's `look` names."""
        if name not in self.sources:
            columns = {"x", "y", *(one.field for one in look.values() if isinstance(one, Field))}
            self.sources[name] = style.empty_source(f"{self.figure.name} {name}", *columns)
        themed = {key: colour for key, colour in look.items() if callable(colour)}
        glyph = kind(**look | {key: colour(False) for key, colour in themed.items()})
        self._themed.append((glyph, themed))
        return self.figure.add_glyph(self.sources[name], glyph)

    def put(self, name: str, x: Any, y: Any, /, **more: Any) -> None:
        self.sources[name].data = {"x": x, "y": y, **more}

    def clear(self, *names: str) -> None:
        for source in map(self.sources.__getitem__, names):
            if len(source.data["x"]):
                source.data = {column: [] for column in source.data}

    def image_layer(self, name: str, colours: models.ColorMapper, **look: Any) -> models.GlyphRenderer:
        columns = {column: field(column) for column in ("image", "dw", "dh")}
        return self.layer(name, models.Image, color_mapper=colours, **columns, **look)

    def put_image(self, name: str, pixels: np.ndarray, extent: Sequence[float]) -> None:
        left, right, bottom, top = extent
        self.put(name, [left], [bottom], image=[pixels], dw=[right - left], dh=[top - bottom])

    def legend(self, side: str, entries: Mapping[str, models.GlyphRenderer], **look: Any) -> list[models.LegendItem]:
        items = [style.legend_item(self.figure, label, [layer]) for label, layer in entries.items()]
        place = {"orientation": "vertical" if side == "right" else "horizontal", "location": "center", "margin": 2}
        self.figure.add_layout(models.Legend(items=items, **LEGEND | place | look), side)
        return items

    def across(self, values: Any, label: str | None = None, margin: float = 0) -> None:
        """Make the x axis span these values, with a share of their range to spare."""
        _span(self.figure.x_range, self.figure.xaxis[0], values, label, margin)

    def up(self, values: Any, label: str | None = None, margin: float = 0) -> None:
        _span(self.figure.y_range, self.figure.yaxis[0], values, label, margin)

    def ticks(self, dimension: int, labels: Mapping[Any, str]) -> None:
        """Fix the ticks and grid lines of the x axis (0) or the y axis (1).

        The first call adds a model, which is slow once the figure is on a page.
        """
        axis, grid = self.figure.axis[dimension], self.figure.grid[dimension]
        if not isinstance(axis.ticker, models.FixedTicker):
            axis.ticker = grid.ticker = models.FixedTicker()
        axis.ticker.ticks, axis.major_label_overrides = list(labels), dict(labels)

    def set_theme(self, dark: bool) -> None:
        for glyph, themed in self._themed:
            glyph.update(**{key: colour(dark) for key, colour in themed.items()})


def _span(extent: models.Range1d, axis: models.Axis, values: Any, label: str | None, margin: float) -> None:
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    spare = margin * (high - low) if high > low else abs(high) / 10 or 1
    extent.update(start=low - spare, end=high + spare, reset_start=low - spare, reset_end=high + spare)
    if label is not None:
        axis.axis_label = style.literal(label)
