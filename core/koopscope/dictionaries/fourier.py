"""Waves, in order of wavenumber."""

from itertools import product

import numpy as np
import param

from koopscope.data import Snapshots
from koopscope.data.geometry import Geometry
from koopscope.dictionaries.base import Dictionary, unit_box
from koopscope.dictionaries.polynomials import graded_powers
from koopscope.estimation.basis import Basis
from koopscope.estimation.features import Bound
from koopscope.estimation.pairs import Pairs

HALF_TURN = 0.8 * np.pi  # short of π, so that the two ends of a variable's range are not glued together


class Fourier(Dictionary):
    """cos(k·θ) and sin(k·θ), which span exp(±ik·θ). A variable that is no angle is scaled to part of a turn."""

    title = "Fourier"

    size = param.Integer(20)

    def bind(self, data: Snapshots, fitted: Pairs) -> Basis:
        (boxed, dimension), angles = unit_box(data.geometry, fitted), list(data.about.angles)
        waves = _wavenumbers(dimension, -(-self.size // 2))

        def formula(geometry: Geometry, rows: np.ndarray) -> np.ndarray:
            theta = HALF_TURN * boxed(geometry, rows)
            if angles:
                theta[:, angles] = geometry.states[rows][:, angles].real
            return np.exp(1j * (theta @ waves.T)).view(float)

        return Basis(Bound(formula, data.geometry), 2 * len(waves), f"{2 * len(waves):,} Fourier functions")


def _wavenumbers(dimension: int, number: int) -> np.ndarray:
    """Integer vectors by increasing |k|₁, one of each pair ±k."""
    vectors = []
    for magnitude in graded_powers(dimension, number):
        used = np.flatnonzero(magnitude)
        for signs in product((1, -1), repeat=len(used) - 1):
            vectors.append(magnitude.astype(float))
            vectors[-1][used] *= (1, *signs)
    return np.array(vectors[:number])
