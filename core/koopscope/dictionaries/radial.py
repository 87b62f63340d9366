"""Radial functions on k-means centres."""

from typing import Any

import numpy as np
import param

from koopscope.data import Snapshots
from koopscope.data.geometry import Geometry
from koopscope.dictionaries.base import Dictionary, as_real
from koopscope.errors import DataError
from koopscope.estimation.basis import Basis
from koopscope.estimation.features import Bound
from koopscope.estimation.pairs import Pairs

STATES_PER_CENTRE = 12
LLOYD_STEPS = 8


class RadialBasis(Dictionary):
    """exp(−‖x − c‖ / (width·σ)), where σ is the mean norm of the centred states."""

    title = "Radial functions"

    size = param.Integer(250)
    width = param.Number(0.5, bounds=(0.05, 5), step=0.05, doc="Width of each function, in units of σ.")
    centres = param.Array(None, precedence=-1, doc="Centres in the data's units; by default, from k-means.")

    def __init__(self, size: int | None = None, **values: Any) -> None:
        if values.get("centres") is not None:
            values["centres"] = np.asarray(values["centres"]).reshape(len(values["centres"]), -1)
            if size not in (None, len(values["centres"])):
                raise DataError(f"{len(values['centres'])} centres were given for size {size}. Leave size out.")
            size = len(values["centres"])
        super().__init__(size, **values)

    def bind(self, data: Snapshots, fitted: Pairs) -> Basis:
        from koopscope.dictionaries.radial_values import radial_values  # numba is slow to import

        geometry = data.geometry
        sample = as_real(geometry.coordinates(fitted.spread(max(STATES_PER_CENTRE * self.size, 1_000))))
        if self.centres is None:
            centres = k_means(sample, self.size)
        elif geometry.is_wide or self.centres.shape[1] != data.variables:
            raise DataError(
                f"Centres need one column for each of the {data.variables:,} variables, and data with more "
                "snapshots than variables. Leave them out to have them chosen."
            )
        else:
            centres = as_real(geometry.place(self.centres))
        rate = 1 / (self.width * max(np.linalg.norm(sample, axis=1).mean(), 1e-300))

        by_axis = np.ascontiguousarray(centres.T)

        def formula(geometry: Geometry, rows: np.ndarray) -> np.ndarray:
            return radial_values(as_real(geometry.coordinates(rows)), by_axis, rate)

        return Basis(Bound(formula, data.geometry), len(centres), f"{len(centres):,} radial functions")


def k_means(points: np.ndarray, count: int) -> np.ndarray:
    """Lloyd's iteration from distinct points."""
    from koopscope.diffusion.neighbours import lloyd  # that package imports this one

    return lloyd(points, np.random.default_rng(0).permutation(np.unique(points, axis=0))[:count], LLOYD_STEPS)
