"""Koopscope: which Koopman eigenvalues and modes of a system or a data set can be trusted."""

import pkgutil
from typing import TYPE_CHECKING, Any

from koopscope import convergence, dictionaries, fields, progress, records, systems
from koopscope.data import About, Snapshots
from koopscope.errors import DataError
from koopscope.model import Model, fit

if TYPE_CHECKING:
    from koopscope import diffusion, forecasting, limits, spectral, zubov
    from koopscope.forecasting import forecast
    from koopscope.reading import read

# Imported on first use, so that nobody waits for libraries that only another feature needs.
_DEFERRED = {
    "diffusion": "koopscope.diffusion",
    "forecast": "koopscope.forecasting:forecast",
    "forecasting": "koopscope.forecasting",
    "limits": "koopscope.limits",
    "read": "koopscope.reading:read",
    "spectral": "koopscope.spectral",
    "zubov": "koopscope.zubov",
}

__all__ = [
    "About",
    "DataError",
    "Model",
    "Snapshots",
    "convergence",
    "dictionaries",
    "diffusion",
    "fields",
    "fit",
    "forecast",
    "forecasting",
    "limits",
    "progress",
    "read",
    "records",
    "spectral",
    "systems",
    "zubov",
]


def __getattr__(name: str) -> Any:
    if name not in _DEFERRED:
        raise AttributeError(f"module 'koopscope' has no attribute {name!r}")
    return pkgutil.resolve_name(_DEFERRED[name])
