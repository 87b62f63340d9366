"""Diffusion maps as a dictionary."""

from typing import Self

import numpy as np
import param

from koopscope.data import Snapshots
from koopscope.dictionaries.base import Dictionary, as_real, on_circles
from koopscope.dictionaries.windows import windows
from koopscope.estimation.basis import Basis
from koopscope.estimation.pairs import Pairs

MOST_POINTS, MOST_VALUES = 20_000, 4_000_000  # that the functions are learned from
MOST_CHANNELS = 32  # of more variables, the leading principal components are used


class DiffusionMaps(Dictionary):
    """The smoothest functions on the cloud of fitted states, or of their windows of `delays` snapshots."""

    title = "Diffusion maps"

    size = param.Integer(100, bounds=(1, 3_999))
    delays = param.Integer(1, bounds=(1, None), softbounds=(1, 72), doc="Snapshots in each window.")

    @property
    def window(self) -> int:
        return self.delays

    def with_window(self, window: int) -> Self:
        return self.replace(delays=window)

    def bind(self, data: Snapshots, fitted: Pairs) -> Basis:
        from koopscope import diffusion  # which imports this package

        geometry = data.geometry
        axes = geometry.principal_axes(MOST_CHANNELS) if geometry.dimension > MOST_CHANNELS else None

        def channels(rows: np.ndarray) -> np.ndarray:
            if data.about.angles:
                return on_circles(data, rows)
            return geometry.coordinates(rows) if axes is None else geometry.coordinates(rows) @ axes

        rows = fitted.spread(min(MOST_POINTS, MOST_VALUES // self.delays // min(geometry.dimension, MOST_CHANNELS)))
        basis = diffusion.fit(windows(channels, rows, self.delays), self.size + 1)
        kernel, coefficients = basis.kernel, np.ascontiguousarray(basis.coefficients[:, 1:])
        size = coefficients.shape[1]
        return Basis(
            lambda rows: kernel(as_real(windows(channels, rows, self.delays))) @ coefficients,
            size,
            f"{size:,} diffusion-map functions" + f" of {self.delays} delays" * (self.delays > 1),
        )
