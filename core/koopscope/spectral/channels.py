"""What is observed: one variable, or all of them as one vector-valued observable."""

from typing import NamedTuple

import numpy as np

from koopscope.data import Snapshots
from koopscope.dictionaries.base import on_circles
from koopscope.errors import DataError

MOST_VALUES = 1_200_000
FEW_CHANNELS = 12


class Channels(NamedTuple):
    values: np.ndarray  # (row, channel), with mean zero and total variance 1
    description: str


def channels_at(data: Snapshots, variable: str | None, rows: np.ndarray) -> Channels:
    """An angle is observed through its cosine and sine, and many variables through their principal components."""
    data = data.variable(variable) if variable else data
    geometry, angles = data.geometry, data.about.angles
    values = on_circles(data, rows) if angles else geometry.coordinates(rows)
    several = "both variables" if data.variables == 2 else f"all {data.variables:,} variables"
    description = data.layout.names[0] if data.variables == 1 else several
    if not angles and data.variables > FEW_CHANNELS:
        count = min(max(MOST_VALUES // len(rows), FEW_CHANNELS), geometry.dimension)
        values = values @ geometry.principal_axes(count)
        if count < geometry.dimension:
            share = geometry.principal_variances[:count].sum() / geometry.principal_variances.sum()
            description = f"{count:,} principal components, which hold {share:.0%} of the variance"
    if np.all(values == values[0]):
        raise DataError(f"Nothing varies in {description}, so there is no spectrum. Choose another variable.")
    values = values - values.mean(axis=0)
    values /= np.abs(values).max()
    return Channels(values * (np.sqrt(len(values)) / np.linalg.norm(values)), description)
