"""How much each variable counts in a distance: by its cell's area, or by its spread."""

from itertools import chain

import numpy as np

from koopscope.data.blocks import chunks
from koopscope.data.geometry import is_lazy, spreads
from koopscope.data.layout import Layout
from koopscope.errors import DataError

MIXED_UNITS_RATIO = 10


def variable_scale(
    states: np.ndarray, layout: Layout, area_weighted: bool, standardise: bool | None
) -> tuple[np.ndarray, list[str]]:
    """What each variable is multiplied by before distances are taken, and a note where that is news."""
    if not (spreads(states).any() if is_lazy(states) else _changes(states)):
        raise DataError("The data never changes, so it has no dynamics. Check that the right variable was read.")
    if standardise or (standardise is None and layout.is_table):
        scale = standardising_scale(states, standardise)
        if scale is not None:
            return scale, ["Each variable was divided by its spread, so that all of them count."]
    areas = layout.areas() if area_weighted else None
    scale = np.ones(states.shape[1]) if areas is None else np.sqrt(areas / areas.mean())
    if layout.is_gridded and "variable" in layout.grid.coords and standardise is None:
        field = np.unique(layout.per_variable("variable"), return_inverse=True)[1]
        spread = np.sqrt(np.bincount(field, spreads(states) ** 2) / np.bincount(field))
        if spread.max() > MIXED_UNITS_RATIO * spread.min() > 0:
            return scale / spread[field], ["Each field was divided by its spread, so that all of them count."]
    return scale, []


def _changes(states: np.ndarray) -> bool:
    return any((part != states[0]).any() for part in chain([states[1:2]], chunks(states)))


def standardising_scale(states: np.ndarray, standardise: bool | None) -> np.ndarray | None:
    """1 / spread for each column; by default only where spreads differ as mixed units do."""
    spread = spreads(states)
    if not np.isfinite(spread).all():
        raise DataError("Some values are too large to square. Mark them as missing, or give them in other units.")
    varying = spread[spread > 0]
    if standardise is None:
        standardise = varying.size > 0 and varying.max() > MIXED_UNITS_RATIO * varying.min()
    return 1 / np.where(spread > 0, spread, np.inf) if standardise else None
