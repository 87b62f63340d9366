"""Level sets of Zubov's function over the flow, with the estimated, safe and true boundaries."""

from typing import Any

import numpy as np
import xarray as xr
from bokeh import models
from bokeh.plotting import figure
from scipy.ndimage import gaussian_filter

from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.contours import Contours, Path, label_positions
from koopscope_dashboard.plots.legend import LEGEND

WIDTH, HEIGHT = 600, 565  # with the axes and keys round a square; the figure scales with the page
ROUND_LEVELS = np.r_[np.arange(1, 10) / 10, 0.95, 0.98, 0.99]
NOTHING: dict[str, Any] = {"x": [], "y": []}


class BasinMap:
    def __init__(self, dark: bool = False) -> None:
        self.figure = plot = figure(
            name="basin map",
            width=WIDTH,
            height=HEIGHT,
            sizing_mode="scale_width",
            x_range=models.Range1d(-1, 1),
            y_range=models.Range1d(-1, 1),
            tools=["pan", models.WheelZoomTool(zoom_on_axis=False), "reset", "save"],
            toolbar_location="above",
            toolbar_inner=True,
            lod_threshold=None,
            min_border_left=56,
        )
        plot.toolbar.update(active_scroll=plot.select_one(models.WheelZoomTool), **style.TOOLBAR)
        plot.grid.visible = False
        self._picture: xr.Dataset | None = None

        def source(name: str, *more: str) -> dict[str, object]:
            return {"x": "x", "y": "y", "source": style.empty_source(f"basin {name}", "x", "y", *more)}

        self._colours = models.LinearColorMapper(low=0, high=1, palette=["white"])
        self._bands = plot.patches(
            "xs",
            "ys",
            fill_color={"field": "zeta", "transform": self._colours},
            line_alpha=0.3,
            line_width=0.7,
            source=style.empty_source("basin bands", "xs", "ys", "zeta"),
        )
        self._samples = plot.scatter(**source("samples"), marker="square", size=1.3, line_color=None, fill_alpha=0.3)
        self._flow = plot.line(**source("flow"), line_alpha=0.35, line_width=0.9)
        self._arrows = plot.scatter(
            **source("arrows", "angle"), angle="angle", marker="triangle", size=4.5, line_color=None, fill_alpha=0.5
        )
        self._wrong = plot.patch(**source("misclassified"), fill_color=style.PURPLE, fill_alpha=0.85, line_color=None)
        self._safe = plot.line(**source("safe"), line_color=style.GREEN, line_width=1.8)
        self._edge = plot.line(**source("boundary"), line_color=style.ORANGE, line_width=2.2)
        self._truth = plot.line(**source("truth"), line_dash=[4, 4], line_width=1.2)
        self._path = plot.line(**source("trajectory"), line_color=style.RED, line_width=2)
        self._start = plot.scatter(**source("start"), size=9, fill_color=style.RED)
        self._rest = plot.scatter(**source("rest"), marker="star", size=12, fill_color="white", line_color="#1b2530")
        self._labels = plot.text(
            **source("labels", "text"),
            text="text",
            anchor="center",
            text_font_size="11px",
            padding=2,
            border_radius=3,
            background_fill_alpha=0.8,
        )
        named = {"estimated": self._edge, "safe": self._safe, "trajectory": self._path}
        named |= {"true (simulated)": self._truth, "misclassified": self._wrong}
        self._entries = [style.legend_item(plot, label, [renderer]) for label, renderer in named.items()]
        legend = models.Legend(items=self._entries, orientation="horizontal", location="center", click_policy="hide")
        legend.update(margin=2, spacing=4, label_standoff=4, inactive_fill_alpha=0.3, **LEGEND)
        plot.add_layout(legend, "below")
        plot.add_layout(
            models.ColorBar(color_mapper=self._colours, width=12, title="Zubov function ζ", padding=4), "right"
        )
        self.set_theme(dark)

    def show(self, picture: xr.Dataset, flow: list[np.ndarray], rest: np.ndarray, has_truth: bool) -> None:
        """Everything that the fit alone decides. Draw the level next."""
        zeta, plot, before = picture["zeta"], self.figure, self._picture
        self._contours = Contours.of(zeta)
        for name, extent, axis in (("across", plot.x_range, plot.xaxis), ("up", plot.y_range, plot.yaxis)):
            if before is None or not before[name].identical(picture[name]):  # a refit keeps the visitor's zoom
                low, high = picture[name].values[[0, -1]]
                extent.update(start=low, end=high, reset_start=low, reset_end=high)
                axis.axis_label = models.PlainText(picture[name].attrs["long_name"])
        levels = _levels(zeta.values, picture.attrs["level"])
        falling = Contours.of(-zeta)
        xs, ys = zip(*(falling.below(-level) for level in levels), strict=True)
        self._bands.data_source.data = {"xs": list(xs), "ys": list(ys), "zeta": (levels + np.r_[levels[1:], 1]) / 2}
        gentle = [_gentle_part(self._contours.line(level), zeta) for level in levels[1:]]
        places = label_positions(gentle, zeta.rename(across="re", up="im"))
        lines, x, y = np.reshape(places, (-1, 3)).T
        self._labels.data_source.data = {"x": x, "y": y, "text": [f"{levels[int(line) + 1]:g}" for line in lines]}
        self._show_flow(flow, np.array([np.ptp(zeta[name].values) for name in ("across", "up")]))
        self._rest.data_source.data = _columns(rest[None])
        self._path.data_source.data = self._start.data_source.data = dict(NOTHING)
        for entry in self._entries[-2:]:
            entry.visible = has_truth
        self.show_checks(picture)

    def show_checks(self, picture: xr.Dataset) -> None:
        """The true and the safe boundary, as far as they are known."""
        self._picture = picture
        self._truth.data_source.data = self._safe.data_source.data = dict(NOTHING)
        if "returns" in picture:
            # Blurred by a pixel, so that the outline is no staircase.
            self._returning = picture["returns"].copy(data=gaussian_filter(picture["returns"].values.astype(float), 1))
            self._truth.data_source.data = Contours.of(self._returning).line(0.5)._asdict()
        if "safe_margin" in picture:
            self._safe.data_source.data = Contours.of(picture["safe_margin"]).line(0)._asdict()

    def show_level(self, level: float) -> None:
        assert self._picture is not None
        self._edge.data_source.data = self._contours.line(level)._asdict()
        wrong = dict(NOTHING)
        if "returns" in self._picture:
            agreement = (self._returning - 0.5) * np.tanh(50 * (self._picture["zeta"].values - level))
            wrong = Contours.of(agreement).below(0)._asdict()
        self._wrong.data_source.data = wrong

    def show_samples(self, samples: np.ndarray) -> None:
        self._samples.data_source.data = _columns(samples)

    def show_trajectory(self, path: np.ndarray) -> None:
        self._path.data_source.data, self._start.data_source.data = _columns(path), _columns(path[:1])

    def set_theme(self, dark: bool) -> None:
        ink = style.ink(dark)
        self._colours.palette = (
            style.ramp("cmocean:ice", 0.14, 0.62) if dark else style.ramp("cmocean:dense", 0.02, 0.42)
        )
        for renderer in (self._bands, self._flow, self._truth, self._start):
            renderer.glyph.line_color = ink
        self._samples.glyph.fill_color = self._arrows.glyph.fill_color = ink
        self._labels.glyph.update(text_color=ink, background_fill_color=style.paper(dark))

    def _show_flow(self, curves: list[np.ndarray], sides: np.ndarray) -> None:
        self._flow.data_source.data = _columns(np.vstack([np.vstack([curve, [np.nan] * 2]) for curve in curves]))
        heading = np.array([curve[-1] - curve[-2] for curve in curves]) / sides
        tips = _columns(np.array([curve[-1] for curve in curves]))
        self._arrows.data_source.data = tips | {"angle": np.arctan2(-heading[:, 0], heading[:, 1])}


def _levels(zeta: np.ndarray, lowest: float) -> np.ndarray:
    """The basin's edge, and round levels that share out its area."""
    inside = zeta[zeta > lowest]
    wanted = np.quantile(inside, [0.2, 0.4, 0.6, 0.8, 0.94]) if len(inside) else np.empty(0)
    nearest = np.unique(ROUND_LEVELS[np.abs(ROUND_LEVELS - wanted[:, None]).argmin(axis=1)])
    return np.r_[lowest, nearest[nearest > lowest]]


def _gentle_part(line: Path, zeta: xr.DataArray) -> Path:
    """Where ζ is steep the level sets crowd, and a label would not say which one it names."""
    if not len(line.x):
        return line
    rows, columns = (np.searchsorted(zeta[name].values[:-1], at) for name, at in (("up", line.y), ("across", line.x)))
    slope = np.hypot(*np.gradient(zeta.values))[rows, columns]
    return Path(np.where(slope <= 3 * np.quantile(slope, 0.2), line.x, np.nan), line.y)


def _columns(points: np.ndarray) -> dict[str, np.ndarray]:
    return {"x": points[:, 0].copy(), "y": points[:, 1].copy()}
