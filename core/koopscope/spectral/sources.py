"""The two ways in which data shows the powers of its Koopman operator."""

from koopscope.data import Snapshots
from koopscope.data.snapshots import require_snapshots
from koopscope.dictionaries import Dictionary
from koopscope.errors import DataError
from koopscope.spectral.ensemble import Ensemble
from koopscope.spectral.series import Series

Signal = Series | Ensemble


def observe(data: Snapshots | Signal, variable: str | None = None, dictionary: Dictionary | None = None) -> Signal:
    """One variable, or by default all of them. Pairs, and data given a `dictionary`, go through a unitary matrix."""
    if isinstance(data, Signal):
        return data
    require_snapshots(data, "This")
    return Series(data, variable) if data.is_series and dictionary is None else Ensemble(data, variable, dictionary)


def series_of(data: Snapshots | Signal) -> Series:
    if isinstance(data, Ensemble) or (isinstance(data, Snapshots) and not data.is_series):
        raise DataError("This method follows one long trajectory, and the data is pairs or short runs. Give a series.")
    series = observe(data)
    assert isinstance(series, Series)
    return series
