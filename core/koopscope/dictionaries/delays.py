"""Delay coordinates: the state now and at earlier steps."""

from dataclasses import replace
from functools import partial
from typing import Self

import numpy as np
import param

from koopscope.data import Snapshots
from koopscope.data.geometry import Geometry
from koopscope.dictionaries.base import Dictionary
from koopscope.dictionaries.kernel import Kernel
from koopscope.dictionaries.windows import windows
from koopscope.estimation.basis import Basis
from koopscope.estimation.features import Bound
from koopscope.estimation.hankel import delay_moments
from koopscope.estimation.moments import Moments
from koopscope.estimation.pairs import Pairs

MOST_FUNCTIONS = 2_000
FEWEST_FOR_SHORTCUT = 8  # delays


class Delays(Dictionary):
    """x(t), x(t − 1), …, x(t − size + 1), for every variable.

    With more variables than snapshots, the same span is reached through the linear kernel. Otherwise, where
    there would be more than 2,000 functions, the variables' leading principal components are delayed instead.
    """

    title = "Delays"

    size = param.Integer(50, doc="Number of delays.")
    rank = param.Integer(
        None, bounds=(1, None), softbounds=(2, 500), doc="Keep this many leading directions; all, if empty."
    )

    @property
    def window(self) -> int:
        return self.size

    def with_window(self, window: int) -> Self:
        return self.replace(size=window)

    def functions(self, data: Snapshots) -> int:
        if data.geometry.is_wide:
            return len(data)
        return self.size * int(np.clip(MOST_FUNCTIONS // self.size, 1, data.geometry.dimension))

    def bind(self, data: Snapshots, fitted: Pairs) -> Basis:
        if data.geometry.is_wide:
            basis = Kernel(self.rank or len(data), kernel="linear", delays=self.size).bind(data, fitted)
            return replace(
                basis,
                description=f"{self.size:,} delays of {data.variables:,} variables",
                dual_residuals=None,
            )
        delays, size, axes = self.size, self.functions(data), None
        width = size // delays
        description = f"{delays:,} delay{'s' * (delays > 1)}" + (f" of {width} variables" if width > 1 else "")
        if width < data.geometry.dimension:
            axes = data.geometry.principal_axes(width)
            description = f"{delays:,} delays of {width} principal component{'s' * (width > 1)}"

        def channels(geometry: Geometry, rows: np.ndarray) -> np.ndarray:
            return geometry.coordinates(rows) if axes is None else geometry.coordinates(rows) @ axes

        def formula(geometry: Geometry, rows: np.ndarray) -> np.ndarray:
            return windows(partial(channels, geometry), rows, delays)

        def moments(geometry: Geometry, pairs: Pairs) -> Moments:
            return delay_moments(partial(channels, geometry), partial(formula, geometry), delays, geometry, pairs)

        shortcut = moments if delays >= FEWEST_FOR_SHORTCUT else None
        return Basis(Bound(formula, data.geometry, delays), size, description, self.rank, shortcut=shortcut)
