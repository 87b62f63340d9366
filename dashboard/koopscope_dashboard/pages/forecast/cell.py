"""Which cell of a field is in the fan chart. A click on a map chooses it, and so do two sliders."""

import numpy as np
import panel as pn
import panel_material_ui as pmui

import koopscope as ks
from koopscope.fields.sea_ice import is_sea_ice
from koopscope_dashboard.controls import SLIDER, Control
from koopscope_dashboard.pages.forecast.choices import ForecastOptions
from koopscope_dashboard.pages.forecast.findings import Findings

AXES = {"row": "up", "column": "across"}
LOOK = SLIDER | {"tooltips": False}


class CellPicker:
    def __init__(self, options: ForecastOptions) -> None:
        self.options = options
        self._data: ks.Snapshots | None = None
        self.sliders = {
            name: Control(
                pmui.IntSlider(label=f"Cell's {name}", description=f"Moves the marked cell {way} the map.", **LOOK),
                lambda _: setattr(options, "cell", self._nearest()),
            )
            for name, way in AXES.items()
        }
        self.back = pmui.Button(variant="text", size="small", align="center", on_click=lambda _: options.reset("cell"))
        widgets = [slider.widget for slider in self.sliders.values()]
        self.view = pn.Row(*widgets[::-1], self.back, sizing_mode="stretch_width", margin=0)

    def pick(self, x: float, y: float) -> None:
        """A click outside the field goes back to the default: the extent, or the least certain cell."""
        if self._data is not None:
            grid = self._data.layout.grid
            at = tuple(
                np.abs(grid[name].values - place).argmin() for name, place in zip(grid.dims, (y, x), strict=True)
            )
            self.options.cell = int(grid.values.cumsum().reshape(grid.shape)[at]) - 1 if grid.values[at] else None

    def chosen(self, findings: Findings) -> int | None:
        if self.options.cell is not None and self.options.cell < findings.data.variables:
            return self.options.cell
        return None if is_sea_ice(findings.data) else int(findings.outlook.std[-1].argmax())

    def show(self, data: ks.Snapshots, cell: int | None) -> None:
        """Sliders that stand on land near the cell stay there, or no key could take them across it."""
        shape, is_new, self._data = data.layout.grid.shape, data is not self._data, data
        if is_new or cell not in (None, self._nearest()):
            place = np.array(shape) // 2 if cell is None else self._places()[cell]
            for slider, at, size in zip(self.sliders.values(), place.tolist(), shape, strict=True):
                slider.show(at, end=size - 1)
        label = "Whole extent" if is_sea_ice(data) else "Least certain"
        self.back.param.update(label=label, disabled=self.options.cell is None)

    def _places(self) -> np.ndarray:
        """Each cell's row and column, counted from the map's bottom left."""
        assert self._data is not None
        grid = self._data.layout.grid
        ranks = [grid[name].values.argsort().argsort() for name in grid.dims]
        return np.column_stack([rank[at] for rank, at in zip(ranks, np.nonzero(grid.values), strict=True)])

    def _nearest(self) -> int:
        place = [slider.widget.value for slider in self.sliders.values()]
        return int(((self._places() - place) ** 2).sum(axis=1).argmin())


def position_of(data: ks.Snapshots, cell: int) -> tuple[float, float]:
    grid = data.layout.grid
    up, across = (float(grid[name][at]) for name, at in zip(grid.dims, np.argwhere(grid.values)[cell], strict=True))
    return across, up


def place_of(data: ks.Snapshots, cell: int) -> str:
    """'latitude 75.1, longitude 48.3', or the like in the grid's own coordinates."""
    grid = data.layout.grid
    point = grid[tuple(np.argwhere(grid.values)[cell])]
    if {"latitude", "longitude"} <= set(grid.coords):
        return ", ".join(f"{name} {point[name].item():.1f}" for name in ("latitude", "longitude")).replace("-", "−")
    return ", ".join(f"{name} {at:.4g}" for name, at in zip(grid.dims[::-1], position_of(data, cell), strict=True))
