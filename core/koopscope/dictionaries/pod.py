"""Proper orthogonal decomposition: with it, EDMD is ordinary DMD."""

import param

from koopscope.data import Snapshots
from koopscope.data.geometry import Geometry
from koopscope.dictionaries.base import Dictionary
from koopscope.estimation.basis import Basis
from koopscope.estimation.features import Bound
from koopscope.estimation.pairs import Pairs


class POD(Dictionary):
    """The state's coordinates along its leading principal directions in the fitted pairs."""

    title = "POD"

    size = param.Integer(50)

    def functions(self, data: Snapshots) -> int:
        return data.geometry.dimension

    def bind(self, data: Snapshots, fitted: Pairs) -> Basis:
        geometry = data.geometry
        rank = min(self.size, geometry.dimension)
        return Basis(Bound(Geometry.coordinates, geometry), geometry.dimension, f"{rank:,} POD coordinates", rank)
