"""The residual that noise would reach. The shift operator of noise has small residuals too."""

from typing import NamedTuple

import numpy as np

from koopscope.estimation.estimate import Bindable, Estimate
from koopscope.estimation.pairs import Pairs
from koopscope.estimation.surrogates import surrogate_source
from koopscope.parallel import parallel_map, single_threaded_blas
from koopscope.progress import checkpoint, report

SURROGATES = 19
CLEARANCE = 0.5  # a verified residual is below this share of its floor
LONGEST_SURROGATE = 20_000  # pairs; the floor depends on the window far more than on the length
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
    length = max(LONGEST_SURROGATE, 12 * estimate.operator.basis.size) / usable_share
    draw = surrogate_source(data.head(int(length)), dictionary.window)
    found: list[list[float]] = []

    def refit(seed: int) -> None:
        noise = Estimate.of(draw(seed), dictionary, holdout, estimate.operator.measure_preserving)
        kinds = noise.oscillating, ~noise.oscillating
        found.append([noise.residuals.value[kind].min(initial=np.inf) for kind in kinds])
        report("Measuring the noise floor", len(found), SURROGATES)

    for count in (2, 6, SURROGATES):
        parallel_map(refit, range(len(found), count))
        floors = np.min(found, axis=0)
        # More surrogates can only lower the floor, so once nothing clears it every verdict is settled.
        if not np.any(estimate.worse_residuals < CLEARANCE * np.where(estimate.oscillating, *floors)):
            break
    floors[np.isinf(floors)] = floors.min()  # the surrogates had no mode of that kind
    return Floor(np.where(estimate.oscillating, *floors), len(found))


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
