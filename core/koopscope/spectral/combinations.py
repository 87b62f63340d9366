"""Basic frequencies: eigenvalues multiply, so their angles are whole-number combinations of a few."""

from itertools import combinations, product
from typing import NamedTuple

import numpy as np

CANDIDATES = 8
DEEPEST_SUBHARMONIC = 8
HIGHEST_ORDER = 8
EXPLAINED = 0.995  # of the lines' weight


class Combinations(NamedTuple):
    basic: np.ndarray  # one angle or two
    orders: np.ndarray  # (line, basic); zeros where a line is no combination of them
    explained: float


def combine(angles: np.ndarray, weights: np.ndarray, tolerance: float) -> Combinations:
    """One fundamental if it explains the lines, given strongest first; otherwise the pair that explains most.

    A pair is not unique, since any two combinations that generate it would serve. The simplest orders are chosen.
    """

    def attempt(basic: np.ndarray, orders: np.ndarray) -> Combinations:
        gaps = np.abs((angles[:, None] - orders @ basic + np.pi) % (2 * np.pi) - np.pi)
        size = np.where(gaps <= tolerance, np.abs(orders).sum(axis=1), np.inf)
        matched = np.isfinite(size.min(axis=1))
        return Combinations(basic, orders[size.argmin(axis=1)] * matched[:, None], weights @ matched / weights.sum())

    strongest, small = angles[:CANDIDATES], range(-HIGHEST_ORDER, HIGHEST_ORDER + 1)
    for fundamental in sorted(np.outer(strongest, 1 / np.arange(1, DEEPEST_SUBHARMONIC + 1)).ravel(), key=abs)[::-1]:
        multiples = np.union1d(small, np.rint(angles / fundamental).astype(int))  # small ones may be aliased
        single = attempt(np.array([fundamental]), multiples[:, None])
        # A long enough period fits any two lines, so the fundamental or a low harmonic must itself be seen.
        if single.explained >= EXPLAINED and np.abs(single.orders[single.orders != 0]).min() <= HIGHEST_ORDER // 2:
            return single
    grid = np.array(list(product(small, small)))
    pairs = [attempt(np.array(pair), grid) for pair in combinations(strongest, 2)]
    return min(pairs, key=lambda pair: (-min(pair.explained, EXPLAINED), weights @ np.abs(pair.orders).sum(axis=1)))
