"""Measurements of what the method's error theorem assumes and claims.

The theorem needs the learned operator's spectral radius to stay below 1, and Σ‖Zᵐ‖ to stay bounded, as samples are
added. It claims an error that falls with the sample count, and grows at most linearly with distance from the
equilibrium. With a model the error is against the simulated ζ. Without one it is the residual ζ(x) − w·ζ(y) of
Zubov's equation on held-out samples.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence

import numpy as np
import xarray as xr

from koopscope.errors import DataError, require_number
from koopscope.parallel import single_threaded_blas
from koopscope.progress import report
from koopscope.zubov.basin import Basin, require_basin
from koopscope.zubov.estimate import Estimate, estimate
from koopscope.zubov.frame import SIZES, numbers
from koopscope.zubov.gaps import completed
from koopscope.zubov.operator import Operator
from koopscope.zubov.recording import Recording
from koopscope.zubov.spread import spread
from koopscope.zubov.steps import Steps

COUNTS = (25**2, 35**2, 50**2, 70**2, 100**2, 150**2)
CHECKS = 10_000
RINGS = 12


def against_distance(basin: Basin) -> xr.Dataset:
    """The error in rings about the equilibrium. Distance is in half-widths of the box."""
    points, error_of, _ = _checks(basin)
    error = np.abs(error_of(basin.estimate if basin.model else basin.held_out[0]))
    distance = np.linalg.norm(points, axis=1)
    ring = (RINGS * distance / (1.0001 * distance.max())).astype(int)
    rings = [ring == number for number in np.unique(ring)]
    return xr.Dataset(
        {
            "rms_error": ("distance", [_rms(error[rows]) for rows in rings]),
            "largest_error": ("distance", [error[rows].max() for rows in rings]),
        },
        {"distance": [distance[rows].mean() for rows in rings]},
        {"measure": _measure(basin)},
    )


def against_count(basin: Basin, counts: Sequence[int] = COUNTS, powers: int = 0) -> xr.Dataset:
    """The error and the spectral radius of the same fit from other numbers of samples.

    With `powers`, also `partial_sum`: the sum of ‖Zᵐ‖ from m = 0 up to each power.
    """
    return deque(sweep(basin, counts, powers), maxlen=1)[0]


def sweep(basin: Basin, counts: Sequence[int] = COUNTS, powers: int = 0) -> Iterator[xr.Dataset]:
    """`against_count`, yielded again as each count is done."""
    require_number("The highest power", powers, 0, whole=True)
    if not (wanted := numbers(counts, "The counts")).size or np.isnan(wanted).any():
        raise DataError("The counts must be a list of sample counts, such as [400, 1_600].")
    points, error_of, returns = _checks(basin)
    rows = []
    for samples in _samplings(basin, counts):
        steps = completed(samples)
        learned = estimate(steps, basin.tuning)
        row = xr.Dataset({"rms_error": _rms(error_of(learned)), "spectral_radius": learned.spectral_radius})
        if returns is not None:
            row["misclassified"] = np.mean((learned(points) > learned.level) != returns)
        if powers:
            report(f"Measuring powers of Z from {len(samples):,} samples", 0, 0)
            with single_threaded_blas():
                operator = Operator(steps, basin.width, basin.ridge)
                norms = operator.power_norms(operator.steps.weights(learned.cost), powers)
            row["partial_sum"] = xr.DataArray(norms.cumsum(), {"power": np.arange(powers + 1)})
        rows.append(row.expand_dims(samples=[len(samples)]))
        yield xr.concat(rows, "samples").assign_attrs(measure=_measure(basin))


def _samplings(basin: Basin, counts: Sequence[int]) -> Iterator[Steps]:
    """The counts are brought within the limits, and within what was recorded."""
    sizes, source, done = SIZES[basin.frame.dimension], basin.source, 0
    for count in np.unique(np.clip(counts, sizes.fewest, sizes.most)):
        steps = spread(source.split()[0], count) if isinstance(source, Recording) else source.steps(int(count))
        if len(steps) > 1.1 * done:
            done = len(steps)
            yield steps


def _checks(basin: Basin) -> tuple[np.ndarray, Callable[[Estimate], np.ndarray], np.ndarray | None]:
    """Unseen points, the error of an estimate at them, and which of them return, if that can be known."""
    require_basin(basin)
    source, cost = basin.source, basin.estimate.cost
    if isinstance(source, Recording):
        unseen = source.split()[1]
        return unseen.starts, lambda zeta: zeta(unseen.starts) - unseen.weights(cost) * zeta(unseen.ends), None
    points = basin.frame.draw(CHECKS, source.seed, 6)
    total = (source.total_effort(points) * cost).sum(axis=1)
    return points, lambda zeta: zeta(points) - np.exp(-total), np.isfinite(total)


def _measure(basin: Basin) -> str:
    return "error of ζ" if basin.model else "held-out residual"


def _rms(values: np.ndarray) -> float:
    return float(np.sqrt(np.mean(values**2)))
