"""Physical bounds: those that are declared, and those that the data presses against."""

import numpy as np

from koopscope.data import Snapshots
from koopscope.errors import DataError
from koopscope.fields.sea_ice import is_sea_ice

Bounds = tuple[float | None, float | None] | None

PILED_SHARE = 0.01


def bounds_of(data: Snapshots, sample: np.ndarray, given: Bounds, by_column: bool) -> tuple[np.ndarray, np.ndarray]:
    """The lowest and highest values possible. Unless given, an extreme counts where values pile up on it."""
    if given is None and is_sea_ice(data):
        given = (0, 1)
    if given is None:
        columns = sample if by_column else sample.reshape(-1, 1)
        return -_ceiling(-columns), _ceiling(columns)
    if np.iscomplexobj(data.states) or data.about.angles:
        raise DataError("Complex values and angles have no bounds. Leave them out.")
    try:
        low, high = (
            end if bound is None else float(bound) for bound, end in zip(given, (-np.inf, np.inf), strict=True)
        )
    except (TypeError, ValueError):
        low = high = np.nan
    if not low < high:
        raise DataError(f"Give bounds as (lowest, highest), with None for an open end, not {given!r}.")
    return np.array([low], sample.dtype), np.array([high], sample.dtype)


def _ceiling(columns: np.ndarray) -> np.ndarray:
    """Both halves of the record must reach it repeatedly, which a rising count of rounded values does not."""
    top = columns.max(axis=0)
    halves = np.array_split(columns == top, 2)
    piled = np.all([half.sum(axis=0) >= max(PILED_SHARE * len(half), 3) for half in halves], axis=0)
    return np.where(piled, top, np.inf).astype(columns.dtype)
