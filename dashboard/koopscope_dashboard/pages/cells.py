"""Choosing one cell of a map, by a click or with arrows."""

from collections.abc import Callable
from functools import partial

import numpy as np

import koopscope as ks
from koopscope_dashboard.parts import Action

STRIDES = 40  # presses of an arrow that cross the map
WAYS = {"←": ("left", -1, 0), "→": ("right", 1, 0), "↑": ("up", 0, 1), "↓": ("down", 0, -1)}


class Cells:
    """The analysed cells of a map, numbered as the data's variables are."""

    def __init__(self, data: ks.Snapshots) -> None:
        self._grid, self.axes = data.layout.grid, [str(name) for name in data.layout.grid.dims[::-1]]
        self.positions = np.column_stack([data.layout.per_variable(name) for name in self.axes]).astype(float)

    def nearest(self, x: float, y: float) -> int:
        return int(self._distances(np.array([x, y])).argmin())

    def beside(self, cell: int, way: np.ndarray) -> int:
        """A stride further that way, across land if need be; at the map's edge, the same cell."""
        here = self.positions[cell]
        further = (self.positions - here) @ way > 0
        distances = self._distances(here + way * np.ptp(self.positions, axis=0) / STRIDES)
        return int(np.where(further, distances, np.inf).argmin()) if further.any() else cell

    def name(self, cell: int) -> str:
        """'75.1°N, 48.3°E', or the place in the grid's own coordinates."""
        point = self._grid[tuple(np.argwhere(self._grid.values)[cell])]
        for names in (("latitude", "longitude"), ("lat", "lon")):
            if set(names) <= set(point.coords):
                north, east = point[names[0]].item(), (point[names[1]].item() + 180) % 360 - 180
                return f"{abs(north):.1f}°{'NS'[north < 0]}, {abs(east):.1f}°{'EW'[east < 0]}"
        places = zip(self.axes, self.positions[cell], strict=True)
        return ", ".join(f"{axis} = " + f"{at:.5g}".replace("-", "−") for axis, at in places)

    def _distances(self, place: np.ndarray) -> np.ndarray:
        return np.hypot(*(self.positions - place).T)


def arrows(move: Callable[[np.ndarray], None]) -> list[Action]:
    return [
        Action(arrow, f"Move the cell {word}", partial(move, np.array(way))) for arrow, (word, *way) in WAYS.items()
    ]
