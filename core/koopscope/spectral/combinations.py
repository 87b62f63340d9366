"""Basic frequencies: eigenvalues multiply, so their angles are whole-number combinations of a few."""

from itertools import chain, combinations, product
from typing import NamedTuple

import numpy as np

CANDIDATES = 8
DEEPEST_SUBHARMONIC = 4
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

    def attempt(basic: np.ndarray, orders: np.ndarray, slack: float) -> Combinations:
        gaps = np.abs((angles[:, None] - orders @ basic + np.pi) % (2 * np.pi) - np.pi)
        size = np.where(gaps <= slack, np.abs(orders).sum(axis=1), np.inf)
        matched = np.isfinite(size.min(axis=1))
        return Combinations(basic, orders[size.argmin(axis=1)] * matched[:, None], weights @ matched / weights.sum())

    def harmonics(guess: float, slack: float) -> Combinations:
        orders = np.rint(angles / guess).astype(int)
        # High harmonics fix the fundamental more closely than its own line does.
        near = weights * (np.abs(angles - orders * guess) <= slack * np.abs(orders))
        fitted = (near * orders) @ angles / (near @ orders**2) if np.count_nonzero(near) > 2 else guess
        return attempt(np.array([fitted]), orders[:, None], slack)

    strongest, small = angles[:CANDIDATES], np.arange(-HIGHEST_ORDER, HIGHEST_ORDER + 1)
    # Some long period fits any two lines roughly, so a fundamental that is not itself seen must fit closely.
    guesses = [(angle / k, tolerance / k**2) for k in range(1, DEEPEST_SUBHARMONIC + 1) for angle in strongest]
    plain = (harmonics(angle, slack) for angle, slack in guesses)
    reach = HIGHEST_ORDER * min(max(len(angles) - 3, 1), 8)  # many lines cannot all match by chance
    aliased = (attempt(np.array([angle]), np.arange(-reach, reach + 1)[:, None], tolerance / 4) for angle in strongest)
    for single in chain(plain, aliased):
        if single.explained >= EXPLAINED:
            return single
    grid = np.array(list(product(small, small)))
    pairs = [attempt(np.array(pair), grid, tolerance) for pair in combinations(strongest, 2)]
    return min(pairs, key=lambda pair: (-min(pair.explained, EXPLAINED), weights @ np.abs(pair.orders).sum(axis=1)))
