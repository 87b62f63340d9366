"""Where there are no samples. Far from all of them the kernel alone would give ζ = 1, the most hopeful answer."""

import math

import numpy as np
from scipy.spatial import KDTree

from koopscope.zubov.steps import Steps

EXPECTED_IN_GAP = 15  # so that uniform random samples leave a gap with probability e⁻¹⁵


def gap(steps: Steps) -> float:
    """The distance from the nearest sample beyond which the data says nothing."""
    size = steps.frame.dimension
    return steps.spacing * (EXPECTED_IN_GAP * math.gamma(size / 2 + 1)) ** (1 / size) / math.sqrt(math.pi)


def completed(steps: Steps) -> Steps:
    """With lost samples in the gaps, and on the box's faces where a lost sample is the nearest."""
    nodes = steps.frame.lattice(round(2 / steps.spacing) + 1)
    distance, nearest = KDTree(steps.starts).query(nodes)
    on_face = np.isclose(nodes, steps.frame.sides[:, None]).any(axis=(0, 2))
    beyond_lost = on_face & ~steps.kept[nearest] & (distance > 0.7 * steps.spacing)
    return steps.with_lost(nodes[(distance > gap(steps)) | beyond_lost])


def voids(steps: Steps) -> np.ndarray:
    """Lattice points, in and around the box, that are more than a gap from every sample."""
    beyond = math.ceil(gap(steps) / steps.spacing) + 1
    nodes = steps.frame.lattice(round(2 / steps.spacing) + 1 + 2 * beyond, margin=beyond * steps.spacing)
    return nodes[np.isinf(KDTree(steps.starts).query(nodes, distance_upper_bound=gap(steps))[0])]
