"""The data's own columns as the dictionary, for `Model.from_features`."""

from koopscope.data import Snapshots
from koopscope.dictionaries.base import Dictionary
from koopscope.estimation.basis import Basis
from koopscope.estimation.features import Bound
from koopscope.estimation.pairs import Pairs


class Given(Dictionary):
    """Nothing is added: no centring, no scaling and no constant."""

    title = "Given features"

    def bind(self, data: Snapshots, fitted: Pairs) -> Basis:
        description = f"{data.variables:,} given features"
        features = Bound(lambda geometry, rows: geometry.states[rows], data.geometry)
        return Basis(features, data.variables, description, constant=False)
