"""The residual h(z), labelled: on a grid of the complex plane, and round the unit circle."""

from typing import TYPE_CHECKING, Any

import numpy as np
import xarray as xr

from koopscope import memory
from koopscope.errors import DataError

if TYPE_CHECKING:
    from koopscope.pseudospectrum import Pencil

HALF_CIRCLE = 48  # points


def checked_axes(re: Any, im: Any) -> tuple[np.ndarray, np.ndarray]:
    re, im = np.atleast_1d(re, im)
    if not all(
        axis.ndim == 1 and axis.size and axis.dtype.kind in "iuf" and np.isfinite(axis).all() for axis in (re, im)
    ):
        raise DataError("re and im must each be a list of finite real numbers, such as np.linspace(-1.3, 1.3, 128).")
    memory.require(lambda points: 200.0 * points, re.size * im.size, "grid points")
    return re.astype(float), im.astype(float)


def labelled(field: np.ndarray, re: np.ndarray, im: np.ndarray) -> xr.DataArray:
    return xr.DataArray(field, {"im": im, "re": re}, ("im", "re"), "residual")


def around_circle(pencil: "Pencil", is_real: bool) -> xr.DataArray:
    """For real data h(z̄) = h(z), so only the upper half is solved."""
    half = (np.arange(HALF_CIRCLE) + 0.5) * np.pi / HALF_CIRCLE
    angles = np.r_[half, -half]
    h, _ = pencil.vectors(np.exp(1j * (half if is_real else angles)))
    return xr.DataArray(np.r_[h, h] if is_real else h, {"angle": angles})
