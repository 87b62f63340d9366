"""A computed spectrum drawn over the true one: once in full, and as a grid of thumbnails."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr
from bokeh import models
from bokeh.plotting import figure

from koopscope.limits import Region
from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.contours import Contours
from koopscope_dashboard.plots.legend import LEGEND

RIM = np.exp(1j * np.linspace(0, 2 * np.pi, 121))
NOTHING = np.empty(0, complex)
FOUND: dict[str, Any] = {"fill_color": style.ORANGE, "fill_alpha": 0.6, "line_color": style.ORANGE}
MOST_MARKS, MARK_SPACING = 200, 0.04  # beyond so many, eigenvalues this close (in window radii) are drawn as one
CELL, CELL_RADIUS = 82, 1.85  # a thumbnail's side in pixels, and half of it in the plane


def fixed_figure(name: str, width: int, height: int, **look: Any) -> figure:
    plot = figure(
        name=name,
        frame_width=width,
        frame_height=height,
        x_range=models.Range1d(),
        y_range=models.Range1d(),
        tools=[],
        toolbar_location=None,
        **look,
    )
    plot.grid.visible, plot.axis.axis_label_text_font_size = False, "13px"
    return plot


def add_legend(plot: figure, entries: dict[str, list[Any]], **look: Any) -> list[models.LegendItem]:
    items = [style.legend_item(plot, label, renderers) for label, renderers in entries.items()]
    plot.add_layout(
        models.Legend(items=items, orientation="horizontal", location="center", margin=2, **LEGEND, **look), "below"
    )
    return items


def outline(field: xr.DataArray, level: float) -> np.ndarray:
    """The region where `field` is below `level`, as rings of complex points."""
    path = Contours.of(field).below(level)
    return path.x + 1j * path.y


def rims(region: Region) -> np.ndarray:
    """The inner rim winds the other way round, so that a canvas leaves the hole unfilled."""
    return (
        np.r_[region.radii[1] * RIM, complex(np.nan, np.nan), region.radii[0] * RIM[::-1]] if region.radii else NOTHING
    )


def _ring_sizes(z: np.ndarray) -> np.ndarray:
    """Smaller toward 0, where resonances crowd."""
    return (45 * np.abs(z)).clip(3, 14)


class AnswerPlane:
    def __init__(self, name: str, truth: str, *, found: str = "", edmd: str = "", decoy: str = "") -> None:
        """The labels name the layers in the legend; a layer without one is left out of it."""
        self.figure = plot = fixed_figure(name, 400, 400, x_axis_label="Re z", y_axis_label="Im z")
        plot.line(RIM.real, RIM.imag, line_color=style.GREY, line_alpha=0.5, line_dash="dotted")
        self._sources = {
            layer: style.empty_source(f"{name} {layer}", "x", "y", "size")
            for layer in ("region", "rims", "points", "decoy rims", "decoy points", "found", "edmd")
        }
        layer = {name: {"x": "x", "y": "y", "source": source} for name, source in self._sources.items()}
        plot.patch(**layer["region"], **FOUND)
        plot.patch(**layer["rims"], fill_color=style.BLUE, fill_alpha=0.16, line_color=None)
        plot.line(**layer["rims"], line_color=style.BLUE, line_width=2.5)
        known = plot.scatter(**layer["points"], size="size", fill_color=None, line_color=style.BLUE, line_width=2)
        plot.line(**layer["decoy rims"], line_color=style.PURPLE, line_width=2, line_dash="dashed")
        other = plot.scatter(**layer["decoy points"], marker="diamond", size=19, fill_color=None, line_width=2)
        other.glyph.line_color = style.PURPLE
        self._marks = plot.scatter(**layer["edmd"], marker="x", size=6, line_width=1.2)
        dots = plot.scatter(**layer["found"], size=11, **(FOUND | {"fill_alpha": 0.9}))
        entries = {truth: [known], found: [dots], edmd: [self._marks], decoy: [other]}
        self._items = add_legend(plot, {label: layers for label, layers in entries.items() if label})
        plot.add_tools(style.number_tips([known, self._marks], Re="x", Im="y"))

    def show(
        self,
        radius: float,
        truth: Region,
        *,
        region: np.ndarray = NOTHING,
        found: np.ndarray = NOTHING,
        edmd: np.ndarray = NOTHING,
        decoy: Region | None = None,
    ) -> None:
        for axis in (self.figure.x_range, self.figure.y_range):
            axis.update(start=-radius, end=radius)
        if len(edmd) > MOST_MARKS:
            edmd = edmd[np.unique((edmd / (MARK_SPACING * radius)).round() + 0, return_index=True)[1]]
        layers = {"region": region, "rims": rims(truth), "points": truth.points, "found": found, "edmd": edmd}
        layers |= {"decoy rims": rims(decoy or Region()), "decoy points": (decoy or Region()).points}
        for name, points in layers.items():
            z = np.array(points, complex)
            self._sources[name].data = {"x": z.real.copy(), "y": z.imag.copy(), "size": _ring_sizes(z)}

    def show_last_label(self, visible: bool) -> None:
        self._items[-1].visible = visible

    def set_theme(self, dark: bool) -> None:
        self._marks.glyph.line_color = style.ink(dark)


class AnswerGrid:
    """Thumbnails in columns and rows, with the first at the bottom left. The unit of both axes is one cell."""

    def __init__(self, columns: int, rows: int) -> None:
        self.figure = plot = fixed_figure("answer grid", CELL * columns, CELL * rows)
        plot.x_range.update(start=-0.5, end=columns - 0.5)
        plot.y_range.update(start=-0.5, end=rows - 0.5)
        self._centres = (np.arange(columns) + 1j * np.arange(rows)[:, None]).ravel()
        self._cells = style.empty_source("thumbnails", "x", "y", "xs", "ys", "rim_xs", "rim_ys", "error")
        self._cursor = style.empty_source("chosen thumbnail", "x", "y")
        plot.rect("x", "y", 1, 1, source=self._cells, fill_color=None, line_color=style.GREY, line_alpha=0.3)
        plot.patches("xs", "ys", source=self._cells, **FOUND)
        plot.multi_line("rim_xs", "rim_ys", source=self._cells, line_color=style.BLUE)
        self._errors = plot.text("x", "y", "error", source=self._cells, anchor="center", text_font_size="11px")
        self._frame = plot.rect("x", "y", 0.97, 0.97, source=self._cursor, fill_color=None, line_width=2)

    def show(self, outlines: Sequence[np.ndarray], truths: Sequence[Region], errors: Sequence[float]) -> None:
        """One of each for every cell, row by row."""
        data: dict[str, Any] = {"x": self._centres.real.copy(), "y": self._centres.imag.copy()}
        data["error"] = [f"{error:.2f}" if np.isfinite(error) else "empty" for error in errors]
        for prefix, shapes in {"": outlines, "rim_": [rims(truth) for truth in truths]}.items():
            placed = [centre + shape / (2 * CELL_RADIUS) for centre, shape in zip(self._centres, shapes, strict=True)]
            data[f"{prefix}xs"] = [shape.real.astype("float32") for shape in placed]
            data[f"{prefix}ys"] = [shape.imag.astype("float32") for shape in placed]
        self._cells.data = data

    def show_axes(self, across: str, columns: Sequence[str], up: str, rows: Sequence[str]) -> None:
        for axis, label, ticks in ((self.figure.xaxis[0], across, columns), (self.figure.yaxis[0], up, rows)):
            axis.update(axis_label=label, ticker=list(range(len(ticks))), major_label_overrides=dict(enumerate(ticks)))

    def show_cursor(self, column: int, row: int) -> None:
        self._cursor.data = {"x": [column], "y": [row]}

    def set_theme(self, dark: bool) -> None:
        self._errors.glyph.text_color = self._frame.glyph.line_color = style.ink(dark)
