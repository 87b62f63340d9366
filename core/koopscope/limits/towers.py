"""Towers of limits: Supplementary Algorithms 3, 4 and 5 of Colbrook, Mezić and Stepanenko.

Each converges only if its limits are taken in order: the snapshots M, then the dictionary size N, then ε.
Each answers on the grid (ℤ + iℤ)/N. G is taken from the same snapshots as A and L, so the dictionary need not be
orthonormal and the snapshots need not be normalised.
"""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import xarray as xr

from koopscope.errors import DataError, is_number, require_number
from koopscope.model import Model
from koopscope.progress import checkpoint

Features = Callable[[int, int], tuple[Any, ...]]
"""(N, M) → the first N functions of a dictionary at M states, at their images, and optionally the states' weights."""

LARGEST_SIZE = 256  # the grid grows as N²


def spectrum_in_two_limits(features: Features, enough: Callable[[int], int], size: int, sharpness: int) -> xr.Dataset:
    """Algorithm 3: `inside` marks h(z) < 1/sharpness. Let `size` grow first, and then `sharpness`.

    `enough(size)` is a snapshot count that makes the inner products accurate: what a modulus of continuity provides.
    """
    if not callable(enough):
        raise DataError("enough must be a function from the size to a snapshot count, such as IntervalMap().enough.")
    tolerance = _tolerance(sharpness)
    residual = residual_history(features, [enough(_checked(size))], size, tolerance).isel(count=-1)
    return xr.Dataset({"inside": residual < tolerance, "residual": residual}, attrs={"tolerance": tolerance})


def pseudospectrum_in_two_limits(features: Features, counts: Sequence[int], size: int, tolerance: float) -> xr.Dataset:
    """Algorithm 4: `inside` marks the ε-pseudospectrum. Let the rising list `counts` run on first, and then `size`."""
    history = residual_history(features, counts, size, tolerance)
    answers = {"inside": settled(history, tolerance), "residual": history}
    return xr.Dataset(answers, attrs={"tolerance": tolerance}).isel(count=-1)


def spectrum_in_three_limits(features: Features, counts: Sequence[int], size: int, sharpness: int) -> xr.Dataset:
    """Algorithm 5: Algorithm 4 with ε = 1/sharpness, which is the last to grow."""
    return pseudospectrum_in_two_limits(features, counts, size, _tolerance(sharpness))


def residual_history(features: Features, counts: Sequence[int], size: int, tolerance: float) -> xr.DataArray:
    """h over ("count", "im", "re"), on as much of the grid as can come below `tolerance`."""
    if not callable(features):
        raise DataError("features must be a function of the size and the count, such as IntervalMap().features.")
    if not (is_number(tolerance) and 0 < float(tolerance) <= 1):
        raise DataError(f"The tolerance must be above 0 and at most 1, not {tolerance!r}.")
    if np.ndim(counts) != 1 or not len(counts) or counts[0] < 1 or any(np.diff(counts) <= 0):
        raise DataError(f"The snapshot counts must be a rising list, such as [100, 1_000, 10_000], not {counts!r}.")
    models = [Model.from_features(*features(_checked(size), count)) for count in counts]
    radius = max(np.linalg.norm(model.pencil.a, 2) for model in models) + tolerance  # since h(z) ≥ |z| − ‖A‖
    steps = int(np.ceil(size * min(radius, size)))
    axis = np.arange(-steps, steps + 1) / size
    fields = []
    for model in models:
        checkpoint()
        fields.append(model.pseudospectrum(axis, axis))
    return xr.concat(fields, "count").assign_coords(count=np.array(counts, float), size=size)


def settled(history: xr.DataArray, tolerance: float) -> xr.DataArray:
    """Algorithm 4's answer after each count.

    A point joins when h ≤ ε − 1/N and leaves when h ≥ ε + 1/(2N). With one threshold, an h that converges to it
    could cross for ever, and the limit in M would not exist.
    """
    margin = 1 / history["size"].item()
    inside = history.values <= tolerance - margin
    for index in range(1, len(inside)):
        inside[index] |= inside[index - 1] & (history.values[index] < tolerance + margin / 2)
    return history.copy(data=inside).rename("inside")


def points_of(inside: xr.DataArray) -> np.ndarray:
    """An answer as complex numbers."""
    return (inside["re"].values + 1j * inside["im"].values[:, None])[inside.values]


def _checked(size: int) -> int:
    require_number("The dictionary size", size, 2, LARGEST_SIZE, whole=True)
    return size


def _tolerance(sharpness: int) -> float:
    require_number("The sharpness, which is 1/ε,", sharpness, 1)
    return 1 / sharpness
