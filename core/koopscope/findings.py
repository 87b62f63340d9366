"""A model's results gathered in one Dataset, ready to save."""

import numpy as np
import xarray as xr

from koopscope.model import Model
from koopscope.results.eigenpairs import DEFAULT_TOLERANCE


def with_maps(model: Model, tolerance: float = DEFAULT_TOLERANCE) -> xr.Dataset:
    """Every eigenpair, and as `map` the Koopman modes of the mean and of the verified ones."""
    pairs, about = model.eigenpairs(tolerance), model.data.about
    trusted = pairs["mode"].values[np.isin(pairs["verdict"], ["verified", "trivial"])]
    maps = model.modes(trusted).drop_vars("eigenvalue").rename(mode="mapped_mode")
    taken = {*pairs.variables, "re", "im", "map"}
    maps = maps.rename({name: f"grid_{name}" for name in taken & {*maps.coords, *maps.dims}})
    return pairs.assign(map=maps).assign_attrs(
        source=about.title, credit=about.credit, summary=model.summary(tolerance), notes=" ".join(about.notes)
    )


def with_plane(pairs: xr.Dataset, field: xr.DataArray, points: xr.Dataset, *curves: xr.Dataset) -> xr.Dataset:
    """Eigenpairs with a pseudospectrum `h`, the points of `Model.spectrum`, and any convergence curves."""
    spectrum = points.rename({name: f"spectrum_{name}" for name in points.data_vars})
    h = field.rename(re="real", im="imaginary").to_dataset(name="h")
    return xr.merge([pairs, spectrum, h, *curves], combine_attrs="override")
