"""Modes that share one cycle."""

import numpy as np
import xarray as xr

ALIKE = 0.03  # the relative difference in frequency within which two modes turn together


def with_twins(pairs: xr.Dataset, label: int) -> list[int]:
    """This label, then those of the other verified modes at its harmonic. `pairs` is `grouped`'s."""
    labels, order, frequency, verified = (pairs[name].values for name in ("mode", "order", "frequency", "verified"))
    own = labels == label
    alike = verified & (order > 0) & (order == order[own]) & np.isclose(frequency, frequency[own], ALIKE, 0)
    return [label, *labels[alike & alike[own] & ~own].tolist()]
