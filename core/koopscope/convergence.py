"""Convergence curves. Each is a generator of ever longer tables, so that a plot can fill in."""

from collections.abc import Iterator, Sequence

import numpy as np
import xarray as xr

from koopscope.errors import DataError
from koopscope.estimation.holdout import usable_pairs
from koopscope.estimation.moments import Moments, accumulate
from koopscope.model import Model, fit

SMALLEST_SIZE = 4
COMPARED_FUNCTIONS = 50


def against_size(model: Model, sizes: Sequence[int] | None = None) -> Iterator[xr.Dataset]:
    """The largest residual among EDMD's eigenvalues and among Algorithm 1's points, as the dictionary grows.

    Where the source has error bounds, `spectrum_error` is the largest of those.
    """
    largest, rows = model.dictionary.size, []
    if getattr(model.dictionary, "centres", None) is not None:
        raise DataError("A dictionary with given centres has one size only. Leave the centres out.")
    sizes = sizes or _ladder(min(max(largest // 8, SMALLEST_SIZE), largest), largest, 6)
    for size in sizes:
        smaller = model if size == largest else model.refit(dictionary=model.dictionary.replace(size=size))
        points, residuals = smaller.spectrum(), smaller.estimate.residuals.value
        errors = points["error_bound" if points.attrs["bounded"] else "residual"].values
        rows.append((residuals[np.isfinite(residuals)].max(initial=0), errors.max() if errors.size else np.nan))
        edmd, spectrum = np.transpose(rows)
        yield xr.Dataset(
            {"edmd_error": ("size", edmd), "spectrum_error": ("size", spectrum)},
            {"size": list(sizes[: len(rows)])},
            points.attrs,
        )


def against_count(model: Model, counts: Sequence[int] | None = None) -> Iterator[xr.Dataset]:
    """The relative Frobenius error of the EDMD matrix from the first M pairs, beside a line of slope −1/2.

    The reference is the matrix from the second half of the pairs, which shares none with it. The dictionary
    is held to 50 functions, so that even the smallest M determines a matrix. For a measure-preserving model
    it is the same least-squares matrix, from which the unitary one follows.
    """
    data, dictionary = model.data, model.dictionary
    if dictionary.size > COMPARED_FUNCTIONS and getattr(dictionary, "centres", None) is None:
        model = fit(data, dictionary.replace(size=COMPARED_FUNCTIONS), holdout=model.holdout)
    leading = model.estimate.operator.whitened.functions.take(np.arange(min(model.rank, COMPARED_FUNCTIONS)))
    pairs, size = usable_pairs(data, model.dictionary.window), leading.offsets.size
    if pairs.count < 8 * (size + 1):
        return

    def sums(count: int) -> Moments:
        return accumulate(leading, len(leading.coefficients), data.geometry, pairs.head(count))

    def edmd(xx: np.ndarray, xy: np.ndarray) -> np.ndarray:
        return np.linalg.lstsq(xx, xy, 1e-12)[0]

    half, whole = sums(pairs.count // 2), sums(pairs.count)
    reference, errors = edmd(whole.xx - half.xx, whole.xy - half.xy), []
    counts = counts or _ladder(min(8 * size, pairs.count // 8), pairs.count // 4, 8)
    for count in counts:
        first = sums(count)
        errors.append(np.linalg.norm(edmd(first.xx, first.xy) - reference) / np.linalg.norm(reference))
        done = np.array(counts[: len(errors)])
        level = np.median(errors * np.sqrt(done))
        yield xr.Dataset({"error": ("count", errors), "monte_carlo": ("count", level / np.sqrt(done))}, {"count": done})


def _ladder(first: int, last: int, rungs: int) -> list[int]:
    return np.unique(np.geomspace(first, last, rungs).round().astype(int)).tolist()
