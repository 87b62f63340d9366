"""A map of a gridded field, which can also play a mode's cycle in the browser."""

from typing import NamedTuple

import numpy as np
import xarray as xr
from bokeh import models

import koopscope as ks
from koopscope_dashboard.parts import ASSETS
from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.drawing import LABEL, Drawing
from koopscope_dashboard.plots.geography import Geography
from koopscope_dashboard.plots.names import with_units

CYCLE_SCRIPT = (ASSETS / "cycle.js").read_text("utf-8")
NAME = LABEL | {"text_align": "center", "text_font_size": "10px", "text_line_height": 0.95, "padding": 1}
ON_WHITE = {"text_color": "#10151c", "background_fill_color": "white"}
LAND, COAST, UNANALYSED, HOLE = "#c9c6bd", "#4b4f55", "#e6ebef", "#8a94a0"


class Scale(NamedTuple):
    palette: list[str]
    low: float
    high: float
    title: str

    @classmethod
    def of_data(cls, data: ks.Snapshots) -> "Scale":
        """For the field itself, in its own range."""
        title = with_units(data.layout.grid.attrs.get("long_name", "value"), data.layout.units)
        if np.iscomplexobj(data.states):
            return cls.about_zero(float(np.abs(data.states[-1]).max()), "real part")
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


class FieldMap(Drawing):
    """`height` and `width` are those of `Drawing.shape`."""

    def __init__(self, name: str, height: str, width: str = "100cqw") -> None:
        super().__init__(name, zooms=True, title=" ")
        self._room = height, width
        self.geography: Geography | None = None
        self.figure.axis.visible = False
        self._colours = models.LinearColorMapper(palette=style.ICE, low=0, high=1, nan_color=UNANALYSED)
        image = self.image_layer("pixels", self._colours)
        self.layer("land", models.Patch, fill_color=LAND, line_color=COAST, line_width=0.6)
        self.layer("hole", models.Patch, fill_color=HOLE, line_color=None)
        self.layer("graticule", models.Line, line_color=COAST, line_alpha=0.35, line_width=0.6)
        ring = {"marker": "circle_cross", "size": 14, "fill_color": None, "line_width": 2}
        self.layer("cell", models.Scatter, line_color=style.ORANGE, **ring)
        decimals = models.BasicTickFormatter(power_limit_low=-6)
        self._bar = models.ColorBar(color_mapper=self._colours, formatter=decimals, title=" ", height=10, padding=4)
        self.figure.add_layout(self._bar, "below")
        self.figure.add_tools(models.HoverTool(renderers=[image], tooltips=[("value", "@image{0.000}")], visible=False))

    def place(self, geography: Geography) -> None:
        if geography is self.geography:
            return
        self.geography, has_axes = geography, not geography.is_polar
        self.figure.axis.visible = has_axes
        self.shape(
            geography.aspect, *self._room, top=24, right=6, left=62 if has_axes else 4, bottom=54 + 52 * has_axes
        )
        self.across(geography.extent[:2], geography.x_name)
        self.up(geography.extent[2:], geography.y_name)
        for part in ("land", "hole", "graticule"):
            self.put(part, *np.array(getattr(geography, part), np.float32))
        self.clear("cell")

    def show(self, field: xr.DataArray, scale: Scale, title: str) -> None:
        assert self.geography is not None
        self.put_image("pixels", self.geography.pixels(field), self.geography.extent)
        # Beyond the named seas there is never ice, so that ocean takes the colour of zero.
        is_open_water = self.geography.is_polar and scale.palette is not style.PHASE
        zero = scale.palette[len(scale.palette) // 2 * (scale.low < 0)]
        self._colours.update(
            palette=scale.palette, low=scale.low, high=scale.high, nan_color=zero if is_open_water else UNANALYSED
        )
        self._bar.title, self.figure.title.text = style.literal(scale.title), style.literal(title)


class ModeMap(FieldMap):
    """It names the seas and the parallels, and can play a cycle."""

    def __init__(self, name: str, height: str) -> None:
        super().__init__(name, height)
        self.layer("degrees", models.Text, text_color=COAST, **NAME)
        self.layer("seas", models.Text, text_font_style="italic", background_fill_alpha=0.7, **ON_WHITE, **NAME)
        corner = {"anchor": "bottom_left", "x_offset": 6, "y_offset": -6, "text_font_size": "13px", "padding": 4}
        self.layer("clock", models.Text, **LABEL | ON_WHITE | corner)
        self._wave = style.empty_source(f"{name} wave", "re", "im", "captions")
        self.figure.tags = [self._wave]  # no glyph draws it, so this is what takes it to the browser
        shown = {part: self.sources[part] for part in ("pixels", "clock")}
        self._wave.js_on_change("data", models.CustomJS(args=shown, code=CYCLE_SCRIPT))

    def place(self, geography: Geography) -> None:
        if geography is not self.geography:
            for part, places in {"degrees": geography.degrees, "seas": geography.seas}.items():
                x, y, text = ([place[column] for place in places] for column in range(3))
                self.put(part, x, y, text=text)
        super().place(geography)

    def show(self, field: xr.DataArray, scale: Scale, title: str) -> None:
        self.stop()
        super().show(field, scale, title)

    def play(self, pattern: xr.DataArray, scale: Scale, title: str, captions: list[str]) -> None:
        """Send Re and Im of the pattern once; the browser draws every frame. `captions` span one cycle."""
        assert self.geography is not None
        self.show(pattern.real, scale, title)
        re, im = map(self.geography.pixels, (pattern.real, pattern.imag))
        self._wave.data = {"re": [re], "im": [im], "captions": [captions]}

    def stop(self) -> None:
        if len(self._wave.data["re"]):
            self._wave.data = {"re": [], "im": [], "captions": []}
