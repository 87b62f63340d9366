"""Algorithms 3 to 5 as a grid over two of their limits, on a map whose spectrum is a known annulus."""

from functools import partial
from typing import NamedTuple

import numpy as np
import xarray as xr
from bokeh import events

import koopscope as ks
from koopscope.limits import IntervalMap, Region
from koopscope_dashboard.pages.base import columns
from koopscope_dashboard.pages.limits.options import COUNTS, SHARPNESSES, SIZES, LimitsOptions
from koopscope_dashboard.pages.limits.view import Host, View
from koopscope_dashboard.pages.sections import OnScreen
from koopscope_dashboard.plots.answers import CELL_RADIUS, AnswerGrid, AnswerPlane, outline
from koopscope_dashboard.plots.drawing import measured
from koopscope_dashboard.plots.limits import power_of_ten
from koopscope_dashboard.work.cache import shared
from koopscope_dashboard.work.jobs import Work

SYSTEM = IntervalMap(depth=None, ratio=0.6)
LEEWAY = 0.1
METHOD = (
    "The map sends each interval of [0, 1] onto the next, and they shrink by 0.6 toward each end. Each thumbnail is "
    "an answer, with its Hausdorff distance from the truth; click one. "
)
AXES = {
    "count": ("snapshots M", [power_of_ten(len(str(count)) - 1) for count in COUNTS]),
    "size": ("dictionary size N", [str(size) for size in SIZES]),
    "sharpness": ("tolerance ε", [f"1/{sharpness}" for sharpness in SHARPNESSES]),
}
ORDERS = {
    "3": "Algorithm 3 knows enough snapshots for each N. Go right to the end, then up: going up first leaves nothing.",
    "4": "Go right to the end, then up, and the answer converges to the pseudospectrum. Going up first fills the hole.",
    "5": "Go right to the end, then up, and only then raise the sharpness. Going up first fills the hole.",
}


class Cell(NamedTuple):
    outline: np.ndarray
    truth: Region
    false: float
    missed: float


def histories(knows_enough: bool) -> dict[int, xr.DataArray]:
    found: dict[int, xr.DataArray] = {}
    for size in SIZES:
        ks.progress.report("Computing residuals", len(found), len(SIZES))
        counts = [SYSTEM.enough(size)] if knows_enough else COUNTS
        found[size] = ks.limits.residual_history(SYSTEM.features, counts, size, 1 / SHARPNESSES[0])
    return found


def answers(algorithm: str, size: int, sharpness: int) -> xr.Dataset:
    history = shared(histories, algorithm == "3")[size]
    inside = history < 1 / sharpness if algorithm == "3" else ks.limits.settled(history, 1 / sharpness)
    return history.to_dataset().assign(inside=inside)


def cells(algorithm: str, sharpness: int) -> list[Cell]:
    """Row by row. The sharpness is Algorithm 3's own row."""
    if algorithm == "3":
        grid = [answers(algorithm, size, row)["inside"][0] for row in SHARPNESSES for size in SIZES]
    else:
        grid = [inside for size in SIZES for inside in answers(algorithm, size, sharpness)["inside"]]
    truth = SYSTEM.pseudospectrum(1 / sharpness) if algorithm == "4" else SYSTEM.spectrum
    return [Cell(outline(1.0 - inside, 0.5), truth, *truth.errors(ks.limits.points_of(inside))) for inside in grid]


class Order(View):
    title = "Order of limits"
    follows = listed = ("algorithm", "count", "size", "sharpness")

    def __init__(self, page: Host) -> None:
        super().__init__(page)
        self.grid, self._grid = page.themed(AnswerGrid(len(COUNTS), len(SIZES))), OnScreen()
        self.plane = AnswerPlane("tower", "truth", found="answer")
        self.grid.figure.on_event(events.Tap, lambda tap: self.pick(round(tap.x), round(tap.y)))
        self.view = measured(columns(self.grid.view, self.plane.view))

    def pick(self, column: int, row: int) -> None:
        if 0 <= column < len(COUNTS) and 0 <= row < len(SIZES):
            places = zip(_axes(self.options.algorithm), (column, row), strict=True)
            self.options.param.update({name: self.options.param[name].objects[at] for name, at in places})

    def work(self, options: LimitsOptions) -> Work:
        algorithm, size, sharpness = options.algorithm, options.size, options.sharpness
        column, row = (options.param[name].objects.index(getattr(options, name)) for name in _axes(algorithm))
        yield partial(self.hide_controls, ["count"] * (algorithm == "3"))
        grid = shared(cells, *(key := (algorithm, 1 if algorithm == "3" else sharpness)))
        yield from self._grid.renewed(key, iter([partial(self._show_grid, algorithm, grid)]))
        yield partial(self.grid.put, "chosen", [column], [row])
        cell, count = grid[row * len(COUNTS) + column], None if algorithm == "3" else COUNTS[column]
        yield partial(self._show_cell, cell, algorithm, size, sharpness, count, answers(algorithm, size, sharpness))

    def _show_grid(self, algorithm: str, grid: list[Cell]) -> None:
        outlines, truths, false, missed = zip(*grid, strict=True)
        self.grid.show(outlines, truths, np.maximum(false, missed).tolist())
        for dimension, (limit, name) in enumerate(zip(("first", "second"), _axes(algorithm), strict=True)):
            label, ticks = AXES[name]
            self.grid.show_axis(dimension, f"{limit} limit: {label} →", ticks)

    def _show_cell(
        self, cell: Cell, algorithm: str, size: int, sharpness: int, count: int | None, result: xr.Dataset
    ) -> None:
        self.plane.show(CELL_RADIUS, cell.truth, region=cell.outline)
        counts = f"[system.enough({size})]" if count is None else COUNTS
        inside = f"history < 1 / {sharpness}" if count is None else f"ks.limits.settled(history, 1 / {sharpness})"
        self.publish(
            *_headline(cell, algorithm, size, sharpness, count),
            METHOD + ORDERS[algorithm],
            result,
            f"system = ks.limits.IntervalMap(depth=None, ratio={SYSTEM.ratio})",
            f"history = ks.limits.residual_history(system.features, {counts}, {size}, 1 / {SHARPNESSES[0]})",
            f"result = history.to_dataset().assign(inside={inside})",
        )


def _axes(algorithm: str) -> tuple[str, str]:
    return ("size", "sharpness") if algorithm == "3" else ("count", "size")


def _headline(cell: Cell, algorithm: str, size: int, sharpness: int, count: int | None) -> tuple[str, str]:
    tolerance, target = f"ε = 1/{sharpness}", "pseudospectrum" if algorithm == "4" else "spectrum"
    if cell.false > 1 / sharpness + LEEWAY:
        return "N has outrun M.", (
            f"{count:,} snapshots are too few to measure the smallest of {size} intervals, so false points appear, up "
            f"to {cell.false:.2f} from the true {target}. A larger dictionary cannot remove them; more snapshots do."
        )
    if cell.missed > LEEWAY and (algorithm != "4" or np.isinf(cell.missed)):  # Algorithm 4 has no limit in ε
        loss = f"falls {cell.missed:.2f} short of the true {target}" if np.isfinite(cell.missed) else "is empty"
        return "ε has outrun N.", (
            f"{size} functions cannot bring the residual low enough for {tolerance}, so the answer {loss}. A smaller "
            "tolerance only makes it worse; more functions cure it."
        )
    rest = (
        "It fills from within as N grows."
        if algorithm == "4"
        else "What is left shrinks with ε, as long as N keeps ahead."
    )
    return "In order.", (
        f"There are enough snapshots for {size} functions, and at {tolerance} the answer is within "
        f"{max(cell.false, cell.missed):.2f} of the true {target}. {rest}"
    )
