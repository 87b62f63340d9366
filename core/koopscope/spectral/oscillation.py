"""Which coherent functions of a series oscillate."""

import xarray as xr

from koopscope.results.eigenpairs import FEWEST_CYCLES


def oscillates(functions: xr.Dataset) -> xr.DataArray:
    """For `patterns` or `generator`. A trend has a strongest frequency too, but the record holds too few cycles."""
    span = functions.sizes["sample"] * functions.attrs["spacing"] * functions.attrs["dt"]
    return abs(functions["frequency"]) * span >= FEWEST_CYCLES
