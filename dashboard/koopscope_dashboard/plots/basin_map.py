"""Level sets of Zubov's function over the flow, with the estimated, safe and true boundaries; and ζ in time."""

import numpy as np
import xarray as xr
from bokeh import models
from bokeh.core.properties import field
from scipy.ndimage import gaussian_filter

from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.contours import Contours, Path, label_positions
from koopscope_dashboard.plots.drawing import INK, LABEL, PAPER, Drawing, room

ROUND_LEVELS = np.r_[np.arange(1, 10) / 10, 0.95, 0.98, 0.99]
# It leaves room for the tabs beside it. In under 880 pixels they go below, and it takes up to 640.
WIDTH = "max(100cqw - 395px, min(100cqw, 640px, (880px - 100cqw) * 1000))"
SHADES = {False: style.ramp("cmocean:dense", 0.02, 0.42), True: style.ramp("cmocean:ice", 0.14, 0.62)}


class BasinMap(Drawing):
    def __init__(self) -> None:
        super().__init__("basin", zooms=True)
        self.shape(1, room(less=255, least=340), WIDTH, top=6, left=62, bottom=82, right=72)
        self.figure.toolbar.active_scroll = self.figure.select_one(models.WheelZoomTool)
        self._picture: xr.Dataset | None = None
        self._colours = models.LinearColorMapper(low=0, high=1, palette=SHADES[False])
        layer, line, dots = self.layer, models.Line, models.Scatter
        faint = {"fill_color": INK, "line_color": None}
        shade = field("zeta", self._colours)
        layer("bands", models.Patches, xs="x", ys="y", fill_color=shade, line_color=INK, line_alpha=0.3, line_width=0.7)
        layer("samples", dots, marker="square", size=1.3, fill_alpha=0.3, **faint)
        layer("flow", line, line_color=INK, line_alpha=0.35, line_width=0.9)
        layer("arrows", dots, angle=field("angle"), marker="triangle", size=4.5, fill_alpha=0.5, **faint)
        wrong = layer("misclassified", models.Patch, fill_color=style.PURPLE, fill_alpha=0.85, line_color=None)
        safe = layer("safe", line, line_color=style.GREEN, line_width=1.8)
        edge = layer("boundary", line, line_color=style.ORANGE, line_width=2.2)
        truth = layer("truth", line, line_color=INK, line_dash=[4, 4], line_width=1.2)
        path = layer("trajectory", line, line_color=style.RED, line_width=2)
        layer("start", dots, size=9, fill_color=style.RED, line_color=INK)
        layer("rest", dots, marker="star", size=12, fill_color="white", line_color=INK(False))
        layer("labels", models.Text, text_color=INK, background_fill_color=PAPER, background_fill_alpha=0.8, **LABEL)
        named = {"estimated": edge, "safe": safe, "trajectory": path, "true (simulated)": truth, "misclassified": wrong}
        self._entries = self.legend("below", named, click_policy="hide", label_standoff=4, inactive_fill_alpha=0.3)
        bar = models.ColorBar(color_mapper=self._colours, width=12, title="Zubov function ζ", padding=4)
        self.figure.add_layout(bar, "right")

    def show(self, picture: xr.Dataset, flow: list[np.ndarray], rest: np.ndarray, has_truth: bool) -> None:
        """Everything that the fit alone decides. Draw the level next."""
        zeta, before = picture["zeta"], self._picture
        self._contours = Contours.of(zeta)
        for name, span in (("across", self.across), ("up", self.up)):
            if before is None or not before[name].identical(picture[name]):  # a refit keeps the visitor's zoom
                span(picture[name], picture[name].attrs["long_name"])
        levels, falling = _levels(zeta.values, picture.attrs["level"]), Contours.of(-zeta)
        xs, ys = zip(*(falling.below(-level) for level in levels), strict=True)
        self.put("bands", list(xs), list(ys), zeta=(levels + np.r_[levels[1:], 1]) / 2)
        gentle = [_gentle_part(self._contours.line(level), zeta) for level in levels[1:]]
        lines, x, y = np.reshape(label_positions(gentle, zeta.rename(across="re", up="im")), (-1, 3)).T
        self.put("labels", x, y, text=[f"{levels[int(line) + 1]:g}" for line in lines])
        self._show_flow(flow, np.array([np.ptp(zeta[name].values) for name in ("across", "up")]))
        self.put("rest", *rest[:, None])
        self.clear("trajectory", "start", "truth", "safe", "misclassified")
        for entry in self._entries[-2:]:
            entry.visible = has_truth
        self._picture = picture

    def show_checks(self, picture: xr.Dataset) -> None:
        """The true and the safe boundary, as far as they are known."""
        self._picture = picture
        if "returns" in picture:
            # Blurred by a pixel, so that the outline is no staircase.
            self._returning = picture["returns"].copy(data=gaussian_filter(picture["returns"].values.astype(float), 1))
            self.put("truth", *Contours.of(self._returning).line(0.5))
        if "safe_margin" in picture:
            self.put("safe", *Contours.of(picture["safe_margin"]).line(0))

    def show_level(self, level: float) -> None:
        assert self._picture is not None
        self.put("boundary", *self._contours.line(level))
        if "returns" in self._picture:
            agreement = (self._returning - 0.5) * np.tanh(50 * (self._picture["zeta"].values - level))
            self.put("misclassified", *Contours.of(agreement).below(0))

    def show_trajectory(self, path: np.ndarray) -> None:
        self.put("trajectory", *path.T)
        self.put("start", *path[:1].T)

    def set_theme(self, dark: bool) -> None:
        super().set_theme(dark)
        self._colours.palette = SHADES[dark]

    def _show_flow(self, curves: list[np.ndarray], sides: np.ndarray) -> None:
        self.put("flow", *np.vstack([np.vstack([curve, [np.nan] * 2]) for curve in curves]).T)
        before, tips = np.stack([curve[-2:] for curve in curves], axis=1)
        heading = (tips - before) / sides
        self.put("arrows", *tips.T, angle=np.arctan2(-heading[:, 0], heading[:, 1]))


class Course(Drawing):
    """ζ never falls along a trajectory that returns, and is 0 along one that does not."""

    def __init__(self) -> None:
        super().__init__("course", room(less=460, share=0.8, least=200), grid=True)
        colours = {"ζ": style.RED, "level": style.ORANGE}
        lines = {name: self.layer(name, models.Line, line_color=one, line_width=2) for name, one in colours.items()}
        self.legend("above", lines)
        self.up((0, 1), "ζ along the trajectory", 0.03)

    def show(self, trajectory: xr.Dataset, level: float) -> None:
        times, label = style.time_axis(trajectory["time"].values, trajectory.attrs["time_unit"])
        self.across(times, label)
        self.put("ζ", times, trajectory["zeta"].values)
        self.put("level", times[[0, -1]], [level, level])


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
