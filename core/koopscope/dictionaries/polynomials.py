"""Polynomials, in order of total degree."""

from itertools import combinations_with_replacement, count, islice

import numpy as np
import param
from numpy.polynomial.chebyshev import chebvander

from koopscope.data import Snapshots
from koopscope.data.geometry import Geometry
from koopscope.dictionaries.base import Dictionary, unit_box
from koopscope.estimation.basis import Basis
from koopscope.estimation.features import Bound
from koopscope.estimation.pairs import Pairs


class Polynomials(Dictionary):
    """Products of Chebyshev polynomials: the span of the monomials, far better conditioned."""

    title = "Polynomials"

    size = param.Integer(65)

    def bind(self, data: Snapshots, fitted: Pairs) -> Basis:
        boxed, dimension = unit_box(data.geometry, fitted)
        powers = graded_powers(dimension, self.size)

        def formula(geometry: Geometry, rows: np.ndarray) -> np.ndarray:
            # A stray state outside the fitted box would swamp every sum at high degree.
            reach = np.cosh(10 / powers.max())
            points, values = boxed(geometry, rows).clip(-reach, reach), np.ones((len(powers), len(rows)))
            for axis in np.flatnonzero(powers.any(axis=0)):
                used = np.flatnonzero(powers[:, axis])
                values[used] *= chebvander(points[:, axis], powers[:, axis].max()).T[powers[used, axis]]
            return values.T

        return Basis(
            Bound(formula, data.geometry), self.size, f"{self.size:,} polynomials, to degree {powers[-1].sum()}"
        )


def graded_powers(dimension: int, number: int) -> np.ndarray:
    """The first `number` vectors of exponents, by increasing total degree, without the zero vector."""
    factors = (axes for degree in count(1) for axes in combinations_with_replacement(range(dimension), degree))
    return np.array([np.bincount(axes, minlength=dimension) for axes in islice(factors, number)])
