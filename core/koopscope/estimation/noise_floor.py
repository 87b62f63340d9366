"""The residual that noise would reach. The shift operator of noise has small residuals too."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from koopscope import memory
from koopscope.data import Snapshots
from koopscope.errors import DataError
from koopscope.estimation.estimate import Bindable, Estimate
from koopscope.estimation.pairs import Pairs
from koopscope.estimation.surrogates import surrogate_source
from koopscope.parallel import parallel_map, single_threaded_blas
from koopscope.progress import checkpoint, report

SURROGATES = 19
CLEARANCE = 0.5  # a verified residual is below this share of its floor
LONGEST_SURROGATE = 20_000  # pairs; the floor depends on the window far more than on the length
FAR_LONGER = 50  # a record this many times a surrogate's length is not left to its opening stretch
SURROGATE_BYTES = 100.0  # for each value of a stretch: its spectrum, and the noise drawn from it
PERMUTED_PAIRS = 1_000


class Floor(NamedTuple):
    level: np.ndarray  # for each eigenpair, the best residual among the surrogates
    surrogates: int


@single_threaded_blas()
def noise_floor(estimate: Estimate, dictionary: Bindable, holdout: float) -> Floor:
    if estimate.held_out is None:
        return unmeasured(estimate)
    if estimate.data.is_series or dictionary.window > 1:
        return _from_refits(estimate, dictionary, holdout)
    return Floor(_from_permutations(estimate, estimate.held_out), SURROGATES)


def unmeasured(estimate: Estimate) -> Floor:
    return Floor(np.full(len(estimate.operator.eigenvalues), np.nan), 0)


def _from_refits(estimate: Estimate, dictionary: Bindable, holdout: float) -> Floor:
    """Fit noise with the record's smoothed spectrum. Modes that do not oscillate have their own floor."""
    data = estimate.data
    usable_share = min(estimate.fitted.count / (1 - holdout) / len(data), 1)
    length = int(max(LONGEST_SURROGATE, 12 * estimate.operator.basis.size) / usable_share)
    memory.require(lambda width: SURROGATE_BYTES * min(length, len(data)) * width, data.geometry.dimension, "variables")
    found: list[list[float]] = []

    def source(first: int) -> Callable[[int], Snapshots]:
        stretch = data.since(first).head(length)
        return surrogate_source(stretch.load() if data.geometry.is_streamed else stretch, dictionary.window)

    def best(noise: Snapshots) -> list[float]:
        fit = Estimate.of(noise, dictionary, holdout, estimate.operator.measure_preserving, groups=1)
        return [fit.residuals.value[kind].min(initial=np.inf) for kind in (fit.oscillating, ~fit.oscillating)]

    def from_own_stretch(seed: int) -> list[float]:
        try:
            return best(source(seed * (len(data) - length) // (SURROGATES - 1))(seed))
        except DataError:  # the record is flat there, or too broken to fit
            return [np.nan, np.nan]

    draw = None if len(data) > FAR_LONGER * length else source(0)

    def refit(seed: int) -> None:
        found.append(best(draw(seed)) if draw else from_own_stretch(seed))
        report("Measuring the noise floor", len(found), SURROGATES)

    for count in (2, 6, SURROGATES):
        parallel_map(refit, range(len(found), count))
        floors = np.fmin.reduce(found, axis=0)
        # More surrogates can only lower the floor, so once nothing clears it every verdict is settled.
        if np.all(estimate.worse_residuals >= CLEARANCE * np.where(estimate.oscillating, floors[0], floors[1])):
            break
    floors[np.isinf(floors)] = floors.min()  # the surrogates had no mode of that kind
    return Floor(np.where(estimate.oscillating, floors[0], floors[1]), int(np.sum(~np.isnan(found)[:, 0])))


def _from_permutations(estimate: Estimate, held_out: Pairs) -> np.ndarray:
    """Give each held-out x the y of another pair. The fit never saw either, so nothing needs refitting."""
    operator = estimate.operator
    leads, place = operator.distinct
    vectors, rows = operator.eigenvectors[:, leads], held_out.spread(PERMUTED_PAIRS)
    functions = operator.observables(vectors)
    weights = np.ones(len(rows)) if held_out.weights is None else held_out.weights[rows]
    x, y = functions(rows), functions(rows + 1) - operator.drift @ vectors
    mean = weights @ x / max(weights.sum(), 1e-300) * operator.basis.constant
    norms = weights @ np.abs(x - mean) ** 2
    predicted, rng = x * operator.eigenvalues[leads], np.random.default_rng(0)
    defects = np.full(len(leads), np.inf)
    for _ in range(SURROGATES):
        checkpoint()
        defect = (y[rng.permutation(len(rows))] - predicted).view(float)
        defects = np.minimum(defects, (weights @ defect**2).reshape(-1, 2).sum(axis=1))
    return np.sqrt(defects / np.where(norms > 0, norms, np.inf))[place]
