"""Koopscope: which Koopman eigenvalues and modes of a system or a data set can be trusted."""

import pkgutil
from typing import TYPE_CHECKING, Any

from koopscope import convergence, dictionaries, findings, parallel, progress
from koopscope.advice import advise
from koopscope.data import About, Snapshots
from koopscope.errors import DataError
from koopscope.model import Model, fit
from koopscope.storage import load, save

if TYPE_CHECKING:
    from koopscope import diffusion, fields, forecasting, limits, reading, records, spectral, systems, zubov
    from koopscope.custom import from_equations, from_function
    from koopscope.forecasting import forecast
    from koopscope.reading import read

# Imported on first use, so that nobody waits for libraries that only another feature needs.
_DEFERRED = {
    "diffusion": "koopscope.diffusion",
    "fields": "koopscope.fields",
    "forecast": "koopscope.forecasting:forecast",
    "forecasting": "koopscope.forecasting",
    "from_equations": "koopscope.custom:from_equations",
    "from_function": "koopscope.custom:from_function",
    "limits": "koopscope.limits",
    "read": "koopscope.reading:read",
    "reading": "koopscope.reading",
    "records": "koopscope.records",
    "spectral": "koopscope.spectral",
    "systems": "koopscope.systems",
    "zubov": "koopscope.zubov",
}

__all__ = [
    "About",
    "DataError",
    "Model",
    "Snapshots",
    "advise",
    "convergence",
    "dictionaries",
    "diffusion",
    "fields",
    "findings",
    "fit",
    "forecast",
    "forecasting",
    "from_equations",
    "from_function",
    "limits",
    "load",
    "parallel",
    "progress",
    "read",
    "reading",
    "records",
    "save",
    "spectral",
    "systems",
    "zubov",
]


def __getattr__(name: str) -> Any:
    if name not in _DEFERRED:
        raise AttributeError(f"module 'koopscope' has no attribute {name!r}")
    return pkgutil.resolve_name(_DEFERRED[name])
