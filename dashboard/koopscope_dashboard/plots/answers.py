"""A computed spectrum drawn over the true one: once in full, and as a grid of thumbnails."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xarray as xr
from bokeh import models
from bokeh.core.properties import field

from koopscope.limits import Region
from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.contours import Contours
from koopscope_dashboard.plots.drawing import INK, LABEL, Drawing, room

RIM = np.exp(1j * np.linspace(0, 2 * np.pi, 121))
NOTHING = np.empty(0, complex)
FOUND: dict[str, Any] = {"fill_color": style.ORANGE, "fill_alpha": 0.6, "line_color": style.ORANGE}
MOST_MARKS, MARK_SPACING = 200, 0.04  # beyond so many, eigenvalues this close (in window radii) are drawn as one
CELL_RADIUS = 1.85  # half of a thumbnail's side, in the plane
SIDE = room(less=325, least=320)


def outline(values: xr.DataArray, level: float) -> np.ndarray:
    """The region where `values` are below `level`, as rings of complex points."""
    path = Contours.of(values).below(level)
    return path.x + 1j * path.y


def rims(region: Region) -> np.ndarray:
    """The inner rim winds the other way round, so that a canvas leaves the hole unfilled."""
    return (
        np.r_[region.radii[1] * RIM, complex(np.nan, np.nan), region.radii[0] * RIM[::-1]] if region.radii else NOTHING
    )


class AnswerPlane(Drawing):
    def __init__(self, name: str, truth: str, *, found: str = "", edmd: str = "", decoy: str = "") -> None:
        """The labels name the layers in the legend; a layer without one is left out of it."""
        super().__init__(name, x_axis_label="Re z", y_axis_label="Im z")
        self.shape(1, SIDE, "max(48cqw, 380px)", top=6, left=62, bottom=82, right=6)
        layer, line, dots, hollow = self.layer, models.Line, models.Scatter, {"fill_color": None, "line_width": 2}
        layer("circle", line, line_color=style.GREY, line_alpha=0.5, line_dash="dotted")
        self.put("circle", RIM.real, RIM.imag)
        layer("region", models.Patch, **FOUND)
        layer("rims", models.Patch, fill_color=style.BLUE, fill_alpha=0.16, line_color=style.BLUE, line_width=2.5)
        known = layer("points", dots, size=field("size"), line_color=style.BLUE, **hollow)
        layer("decoy rims", line, line_color=style.PURPLE, line_width=2, line_dash="dashed")
        other = layer("decoy points", dots, marker="diamond", size=19, line_color=style.PURPLE, **hollow)
        marks = layer("edmd", dots, marker="x", size=6, line_color=INK, line_width=1.2)
        discs = layer("found", dots, size=11, **(FOUND | {"fill_alpha": 0.9}))
        entries = {truth: known, found: discs, edmd: marks, decoy: other}
        self.entries = self.legend("below", {label: layer for label, layer in entries.items() if label})
        self.figure.add_tools(style.number_tips([known, marks], Re="x", Im="y"))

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
        self.across((-radius, radius))
        self.up((-radius, radius))
        if len(edmd) > MOST_MARKS:
            edmd = edmd[np.unique((edmd / (MARK_SPACING * radius)).round() + 0, return_index=True)[1]]
        layers = {"region": region, "rims": rims(truth), "points": truth.points, "found": found, "edmd": edmd}
        layers |= {"decoy rims": rims(decoy or Region()), "decoy points": (decoy or Region()).points}
        for name, points in layers.items():
            z = np.array(points, complex)
            self.put(name, z.real, z.imag, size=(45 * np.abs(z)).clip(3, 14))  # smaller toward 0, where they crowd


class AnswerGrid(Drawing):
    """Thumbnails in columns and rows, with the first at the bottom left. The unit of both axes is one cell."""

    def __init__(self, columns: int, rows: int) -> None:
        super().__init__("answer grid")
        self.shape(columns / rows, SIDE, "max(48cqw, 380px)", top=6, left=66, bottom=82, right=6)
        self.across((-0.5, columns - 0.5))
        self.up((-0.5, rows - 0.5))
        self._centres = (np.arange(columns) + 1j * np.arange(rows)[:, None]).ravel()
        self.layer("answers", models.Patches, xs="x", ys="y", **FOUND)
        self.layer("truths", models.MultiLine, xs="x", ys="y", line_color=style.BLUE)
        self.layer("cells", models.Text, text_color=INK, **LABEL)
        self.layer("cells", models.Rect, width=1, height=1, fill_color=None, line_color=style.GREY, line_alpha=0.3)
        self.layer("chosen", models.Rect, width=0.97, height=0.97, fill_color=None, line_color=INK, line_width=2)

    def show(self, outlines: Sequence[np.ndarray], truths: Sequence[Region], errors: Sequence[float]) -> None:
        """One of each for every cell, row by row."""
        words = [f"{error:.2f}" if np.isfinite(error) else "empty" for error in errors]
        self.put("cells", self._centres.real, self._centres.imag, text=words)
        for name, shapes in {"answers": outlines, "truths": [rims(truth) for truth in truths]}.items():
            placed = [centre + shape / (2 * CELL_RADIUS) for centre, shape in zip(self._centres, shapes, strict=True)]
            self.put(name, [z.real.astype("float32") for z in placed], [z.imag.astype("float32") for z in placed])

    def show_axis(self, dimension: int, label: str, ticks: Sequence[str]) -> None:
        self.figure.axis[dimension].axis_label = label
        self.ticks(dimension, dict(enumerate(ticks)))
