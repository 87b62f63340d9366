"""Dictionaries on a long lazy record. Each piece brings the rows that its pairs and delays reach beyond its edges."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from koopscope.data.geometry import Geometry
from koopscope.estimation.features import Formula
from koopscope.estimation.pairs import Pairs
from koopscope.large.states import READING, LazyStates
from koopscope.large.tiles import Tile


class Excerpt:
    """Some rows of a larger array, under the numbers that they have there."""

    def __init__(self, values: np.ndarray, first: int) -> None:
        self.values, self.first, self.shape, self.dtype = values, first, values.shape, values.dtype

    def __getitem__(self, rows: np.ndarray) -> np.ndarray:
        return self.values.take(rows - self.first, axis=0)


class _Frame(NamedTuple):
    """What a worker needs of a geometry, without the graph of its states."""

    scale: np.ndarray
    mean: np.ndarray

    def around(self, values: np.ndarray, first: int) -> Geometry:
        return Geometry(Excerpt(values, first), self.scale, self.mean)


def over_pairs(
    task: str, kernel: Callable[[Geometry, Pairs], Any], geometry: Geometry, pairs: Pairs, window: int
) -> Any:
    """The sum of `kernel` over the pieces. A pair belongs to the piece that holds its y."""
    states, frame = _parts(geometry)
    tiles, details = [], {}
    for rows in states.row_pieces():
        starts, steps = pairs.between(rows.start - 1, rows.stop - 1).listed()
        if len(starts):
            first, stop = int(starts.min()) - window + 1, int((starts + steps).max()) + 1
            weights: Any = None if pairs.weights is None else Excerpt(pairs.weights[first:stop], first)
            tiles.append(states.stretch(slice(first, stop)))
            details[stop] = first, Pairs.of((starts, steps), weights)

    def run(values: np.ndarray, detail: tuple[int, Pairs]) -> Any:
        return kernel(frame.around(values, detail[0]), detail[1])

    return states.total(task, run, tiles, lambda tile: details[tile.rows.stop])


def at_rows(formula: Formula, geometry: Geometry, rows: np.ndarray, window: int) -> np.ndarray:
    """The functions are evaluated where the data is, so that only their values travel."""
    states, frame = _parts(geometry)
    order = np.argsort(rows, kind="stable")
    ascending, tiles, places = rows[order], [], {}
    found: list[np.ndarray] = []
    for piece in states.row_pieces():
        held = states.stretch(piece).holds(ascending)
        if len(own := ascending[held]):
            tiles.append(states.stretch(slice(int(own[0]) - window + 1, int(own[-1]) + 1)))
            places[int(own[-1]) + 1] = order[held]

    def run(values: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        return formula(frame.around(values, int(chosen[0]) - window + 1), chosen)

    def receive(tile: Tile, values: np.ndarray) -> None:
        if not found:
            found.append(np.empty((len(rows), values.shape[1]), values.dtype))
        found[0][places[tile.rows.stop]] = values

    states.each(READING, run, tiles, lambda tile: rows[places[tile.rows.stop]], receive)
    return found[0]


def _parts(geometry: Geometry) -> tuple[LazyStates, _Frame]:
    assert isinstance(geometry.states, LazyStates)
    return geometry.states, _Frame(geometry.scale, geometry.mean)
