"""Thinning samples where they crowd, as trajectories do near an equilibrium, and measuring their spacing."""

import math
from dataclasses import replace

import numpy as np

from koopscope.errors import DataError
from koopscope.zubov.frame import SIZES
from koopscope.zubov.steps import Steps

FEWEST_DISTINCT = 30  # for each variable after the first


def spread(steps: Steps, most: int) -> Steps:
    """At most `most` of the steps, about one at most in each cell of half their spacing."""
    frame, before = steps.frame, math.inf
    if len(steps) > most:
        steps = _thinned(steps, 2 / (math.floor(most ** (1 / frame.dimension) + 1e-9) - 1))
    while len(steps) < 0.85 * before:
        before = len(steps)
        if before < FEWEST_DISTINCT * (frame.dimension - 1):
            raise DataError(f"The box holds only {before} distinct samples, which is too few. Start from more states.")
        spacing = frame.spacing(max(before, 2 * SIZES[frame.dimension].fewest))
        steps = _thinned(steps, spacing / 2)
    return replace(steps, spacing=spacing)


def _thinned(steps: Steps, side: float) -> Steps:
    """The sample nearest to each node of a lattice."""
    places = (steps.starts - steps.frame.sides[0]) / side
    nodes = places.round().astype(int)
    order = np.argsort(((places - nodes) ** 2).sum(axis=1))
    keys = np.ravel_multi_index(tuple(nodes[order].T), nodes.max(axis=0) + 1)
    return steps.take(order[np.unique(keys, return_index=True)[1]])
