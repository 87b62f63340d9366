"""What each adversarial system looks like, beside its decoy, with the part that an attempt cannot resolve shaded."""

from functools import singledispatch
from typing import NamedTuple

import numpy as np
from bokeh import models
from bokeh.core.properties import value

from koopscope.limits import CatMap, DoublingMap, Family, IntegerShift, IntervalMap, SkewProduct, TwistedDisk
from koopscope_dashboard.plots import style
from koopscope_dashboard.plots.answers import NOTHING, RIM
from koopscope_dashboard.plots.drawing import Drawing, room

ASPECT = 2.5
GAP = complex(np.nan, np.nan)
PAIR = (-1.05 * ASPECT, 1.05 * ASPECT, -1.05, 1.05)  # a window for two undistorted unit disks
APART = 1.25
HALVINGS = 10  # of the radius, from a disk's rim to its centre


class Portrait(NamedTuple):
    """Curves are complex points, separated by NaN."""

    title: str
    system: np.ndarray
    other: np.ndarray
    shaded: np.ndarray
    window: tuple[float, float, float, float]
    axes: tuple[str, str] = ("", "")
    labels: tuple[str, str, str] = ("this system", "its decoy", "never sampled")


@singledispatch
def portrait(family: Family, effort: int) -> Portrait:
    raise NotImplementedError


@portrait.register
def _disk(family: TwistedDisk, effort: int) -> Portrait:
    drawn, spokes = np.linspace(0, 1, 240), np.exp(2j * np.pi * np.arange(10) / 10)
    system, decoy = (
        _joined(RIM, *np.outer(spokes, drawn * np.exp(1j * disk.turn(2 ** (HALVINGS * (drawn - 1))))))
        for disk in (family, family.decoy)
    )
    core = (1 - effort / HALVINGS) * RIM
    title = "Where ten spokes land (logarithmic radius)"
    return Portrait(title, system - APART, decoy + APART, _joined(core - APART, core + APART), PAIR)


@portrait.register
def _interval(family: IntervalMap, effort: int) -> Portrait:
    index = np.arange(60)
    edges = np.c_[index, index + 1].ravel()
    system, decoy = (
        edges + 1j * np.repeat(each.lengths(index + 1) / each.lengths(index), 2) for each in (family, family.decoy)
    )
    axes = ("interval n, counted toward the end x = 1", "slope")
    title = "The map's slope on each interval"
    return Portrait(title, system, decoy, _band(family.reach(effort), 60, 1), (0, 60, 0, 1), axes)


@portrait.register
def _skew(family: SkewProduct, effort: int) -> Portrait:
    half = 1.5 * family.strip_width(min(effort, family.depth or effort))
    offset = np.linspace(-half, half, 1201)
    system, decoy = (offset + 1j * (each.turn(np.pi + offset) - each.turn(np.pi)) for each in (family, family.decoy))
    return Portrait(
        "The turn f(x), close to x = π",
        system,
        decoy,
        _band(0, family.strip_width(effort), half),
        (-half, half, -half, half),
        ("x − π", "f(x) − f(π)"),
        ("this system", "its decoy", "one strip of the dictionary"),
    )


@portrait.register
def _integers(family: IntegerShift, effort: int) -> Portrait:
    last = family.snapshots(max(effort, family.depth or effort)) + 20
    states, arch = np.arange(1, last + 1), RIM[:61:3]
    system, decoy = (
        _joined(*(start - step * (1 - arch.real) / 2 + 1j * side * step**0.25 * arch.imag for start, step in moves))
        for each, side in ((family, 1), (family.decoy, -1))
        for moves in [zip(states, states - each.step(states), strict=True)]
    )
    title = "Each arch is one step to the left; the other integers stay put"
    shaded = _band(family.snapshots(effort) + 0.5, last, 4)
    return Portrait(title, system, decoy, shaded, (0, last, -1.6, 3.6), ("integer", ""))


@portrait.register
def _cat(family: CatMap, effort: int) -> Portrait:
    loop = np.pi * (1 + 1j) + 2 * np.exp(1j * np.linspace(0, 2 * np.pi, 4000))
    states = np.c_[loop.real, loop.imag]
    image = family.step(family.step(family.step(states))) @ [1, 1j]
    image[np.abs(np.diff(image, prepend=image[0])) > 1] = GAP  # where it leaves by one side and returns by another
    square = np.array([1, 1j, -1, -1j, 1]) * (1 + 1j)
    before, after = (_joined(square, curve / np.pi - 1 - 1j) for curve in (loop, image))
    labels = ("after three steps", "at first", "")
    return Portrait("A loop on the torus", after + APART, before - APART, NOTHING, PAIR, labels=labels)


@portrait.register
def _doubling(family: DoublingMap, effort: int) -> Portrait:
    x = np.linspace(0, 2 * np.pi, 600)
    image = family.step(family.step(family.step(x[:, None])))[:, 0]
    return Portrait(
        "Each step doubles a wave's wavenumber",
        x + 1j * np.cos(image),
        x + 1j * np.cos(x),
        NOTHING,
        (0, 2 * np.pi, -1.1, 1.1),
        ("x", "cos x"),
        ("after three steps", "at first", ""),
    )


def _joined(*curves: np.ndarray) -> np.ndarray:
    return np.concatenate([np.r_[GAP, curve] for curve in curves])[1:]


def _band(left: float, right: float, height: float) -> np.ndarray:
    return np.array([left, right, right, left]) + 1j * height * np.array([-1, -1, 1, 1])


class PortraitFigure(Drawing):
    def __init__(self) -> None:
        super().__init__("portrait", title=" ")
        self.shape(ASPECT, room(less=470, share=0.5, least=130), top=26, left=54, bottom=70, right=8)
        layers = {
            "shaded": self.layer("shaded", models.Patch, fill_color=style.GREY, fill_alpha=0.3, line_color=None),
            "other": self.layer("other", models.Line, line_color=style.PURPLE, line_width=2.5),
            "system": self.layer("system", models.Line, line_color=style.BLUE, line_width=1.5),
        }
        self._entries = self.legend("below", dict(reversed(layers.items())))

    def show(self, picture: Portrait) -> None:
        plot = self.figure
        plot.title.text = picture.title
        self.across(picture.window[:2], picture.axes[0])
        self.up(picture.window[2:], picture.axes[1])
        plot.xaxis.visible, plot.yaxis.visible = map(bool, picture.axes)
        for name, entry, label in zip(("system", "other", "shaded"), self._entries, picture.labels, strict=True):
            self.put(name, getattr(picture, name).real, getattr(picture, name).imag)
            entry.update(label=value(label), visible=bool(label))
