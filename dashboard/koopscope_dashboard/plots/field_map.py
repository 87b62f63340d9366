"""A map of a gridded field, which can also play a mode's cycle in the browser."""

from typing import NamedTuple

import numpy as np
import xarray as xr
from bokeh import models
from bokeh.plotting import figure

import koopscope as ks
from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.geography import Geography
from koopscope_dashboard.text import ASSETS

CYCLE_SCRIPT = (ASSETS / "cycle.js").read_text("utf-8")
LAND, COAST, UNANALYSED, HOLE = "#c9c6bd", "#4b4f55", "#e6ebef", "#8a94a0"


class Scale(NamedTuple):
    palette: list[str]
    low: float
    high: float
    title: str

    @classmethod
    def of_data(cls, data: ks.Snapshots) -> "Scale":
        """For the field itself, in its own range."""
        title = f"{data.layout.grid.attrs.get('long_name', 'value')} ({data.layout.units})"
        if ks.fields.sea_ice.is_sea_ice(data):
            return cls(style.ICE, 0, 1, title)
        low, high = np.quantile(data.states[:: len(data.states) // 16 + 1], [0.01, 0.99])
        return cls.about_zero(max(-low, high), title) if -low > high / 2 else cls(style.THERMAL, low, high, title)

    @classmethod
    def about_zero(cls, limit: float, title: str) -> "Scale":
        return cls(style.DIVERGING, -limit, limit, title)


def robust_limit(values: xr.DataArray) -> float:
    """The top of a colour scale, which a few extreme cells do not set."""
    return float(np.nanquantile(np.abs(values.values), 0.995)) or 1.0


class FieldMap:
    """`size` is the largest frame, in pixels. A `small` map has no axes or tools, and is never `named`."""

    def __init__(self, name: str, size: tuple[int, int], small: bool = False, named: bool = True) -> None:
        self._size, self._small, self._named = size, small, named and not small
        self.geography: Geography | None = None
        self.figure = plot = figure(
            name=name,
            frame_width=size[0],
            frame_height=size[1],
            title="",
            x_range=models.Range1d(0, 1),
            y_range=models.Range1d(0, 1),
            tools="" if small else "pan,wheel_zoom,reset,save",
            toolbar_location=None if small else "above",
            toolbar_inner=True,
            lod_threshold=None,
            min_border=4,
        )
        plot.toolbar.update(**style.TOOLBAR)
        plot.grid.visible = plot.axis.visible = False
        self._colours = models.LinearColorMapper(palette=style.ICE, low=0, high=1, nan_color=UNANALYSED)
        self._pixels = style.empty_source(f"{name} pixels", "image", "x", "y", "dw", "dh")
        image = plot.image("image", "x", "y", "dw", "dh", color_mapper=self._colours, source=self._pixels)

        self._layers = layers = {
            part: style.empty_source(part, "x", "y") for part in ("land", "coast", "hole", "graticule", "cell")
        }
        self._names = {part: style.empty_source(part, "x", "y", "text") for part in ("seas", "degrees")}
        plot.patch("x", "y", source=layers["land"], fill_color=LAND, line_color=None)
        plot.patch("x", "y", source=layers["hole"], fill_color=HOLE, line_color=None)
        plot.line("x", "y", source=layers["coast"], color=COAST, line_width=0.4 if small else 0.7)
        plot.line("x", "y", source=layers["graticule"], color=COAST, alpha=0.35, line_width=0.6)
        words = {"anchor": "center", "text_align": "center", "text_font_size": "10px", "text_line_height": 0.95}
        plot.text("x", "y", "text", source=self._names["degrees"], text_color=COAST, **words)
        plot.text(
            "x",
            "y",
            "text",
            source=self._names["seas"],
            text_color="#10151c",
            text_font_style="italic",
            background_fill_color="white",
            background_fill_alpha=0.62,
            padding=1,
            border_radius=2,
            **words,
        )
        plot.scatter(
            "x",
            "y",
            source=layers["cell"],
            marker="circle_cross",
            size=14,
            fill_color=None,
            line_color=style.ORANGE,
            line_width=2,
        )

        self._bar = models.ColorBar(color_mapper=self._colours, height=10, padding=4)
        plot.add_layout(self._bar, "below")
        self._wave = style.empty_source(f"{name} wave", "re", "im", "captions")
        if not small:
            clock = style.empty_source(f"{name} clock", "x", "y", "text")
            plot.text(
                "x",
                "y",
                "text",
                source=clock,
                anchor="bottom_left",
                x_offset=6,
                y_offset=-6,
                text_font_size="13px",
                padding=4,
                background_fill_color="white",
                border_radius=3,
                text_color="#10151c",
            )
            plot.tags = [self._wave]  # no glyph draws it, so this is what takes it to the browser
            self._wave.js_on_change(
                "data", models.CustomJS(args={"pixels": self._pixels, "clock": clock}, code=CYCLE_SCRIPT)
            )
            plot.add_tools(models.HoverTool(renderers=[image], tooltips=[("value", "@image{0.000}")], visible=False))

    def place(self, geography: Geography, size: tuple[int, int] | None = None) -> None:
        self._size = size or self._size
        if geography is self.geography:
            return
        self.geography, plot = geography, self.figure
        left, right, bottom, top = geography.extent
        width = min(self._size[0], round(self._size[1] * geography.aspect))
        plot.update(frame_width=width, frame_height=round(width / geography.aspect))
        plot.x_range.update(start=left, end=right, reset_start=left, reset_end=right)
        plot.y_range.update(start=bottom, end=top, reset_start=bottom, reset_end=top)
        plot.axis.visible = not (geography.is_polar or self._small)
        plot.xaxis.axis_label, plot.yaxis.axis_label = geography.x_name, geography.y_name
        for part in ("land", "coast", "hole", "graticule"):
            self._layers[part].data = {
                name: axis.astype(np.float32) for name, axis in getattr(geography, part)._asdict().items()
            }
        for part, source in self._names.items():
            places = getattr(geography, part) if self._named else []
            source.data = {name: [place[column] for place in places] for column, name in enumerate(("x", "y", "text"))}
        self.mark_cell(None)

    def show(self, field: xr.DataArray, scale: Scale, title: str) -> None:
        assert self.geography is not None
        self.stop()
        left, right, bottom, top = self.geography.extent
        self._pixels.data = {
            "image": [self.geography.pixels(field)],
            "x": [left],
            "y": [bottom],
            "dw": [right - left],
            "dh": [top - bottom],
        }
        # Beyond the named seas there is never ice, so that ocean takes the colour of zero.
        is_open_water = self.geography.is_polar and scale.palette is not style.PHASE
        zero = scale.palette[len(scale.palette) // 2 * (scale.low < 0)]
        self._colours.update(
            palette=scale.palette, low=scale.low, high=scale.high, nan_color=zero if is_open_water else UNANALYSED
        )
        self._bar.title, self.figure.title.text = scale.title, title

    def play(self, pattern: xr.DataArray, scale: Scale, title: str, captions: list[str]) -> None:
        """Send Re and Im of the pattern once; the browser draws every frame. `captions` span one cycle."""
        assert self.geography is not None
        self.show(pattern.real, scale, title)
        self._wave.data = {
            "re": [self.geography.pixels(pattern.real)],
            "im": [self.geography.pixels(pattern.imag)],
            "captions": [captions],
        }

    def stop(self) -> None:
        if len(self._wave.data["re"]):
            self._wave.data = {"re": [], "im": [], "captions": []}

    def mark_cell(self, position: tuple[float, float] | None) -> None:
        self._layers["cell"].data = {"x": [position[0]], "y": [position[1]]} if position else {"x": [], "y": []}
