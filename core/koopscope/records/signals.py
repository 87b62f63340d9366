"""Two published signals: an electrocardiogram, and the kinetic energy of a lid-driven cavity."""

from functools import partial

import numpy as np
import xarray as xr

from koopscope.data import About, Snapshots
from koopscope.errors import DataError
from koopscope.records import pinned
from koopscope.records.record import Record

ECG_FILES = ["signals/qtdbsel102.txt"]
ECG_TITLE = "Electrocardiogram"
CAVITY_FILES = ["signals/cavity_KE.mat"]
CAVITY_VARIABLES = {13_000: "KE1", 16_000: "KE2", 19_000: "KE3", 30_000: "KE4"}


def ecg() -> Snapshots:
    """Three minutes of a two-lead electrocardiogram, at 250 Hz."""
    (path,) = pinned.fetch(ECG_FILES, "the electrocardiogram")
    table = np.loadtxt(path)
    leads = xr.DataArray(
        table[:, 1:],
        coords={"time": table[:, 0], "variable": ["lead 1", "lead 2"]},
        attrs={"long_name": "Voltage"},
    )
    about = About(ECG_TITLE, credit="PhysioNet QT Database, record sel102")
    return Snapshots.from_series(leads, dt=1 / 250, time_unit="s", about=about)


def _cavity_title(reynolds: int) -> str:
    return f"Cavity flow, Re {reynolds:,.0f}"


def cavity(reynolds: int = 13_000) -> Snapshots:
    """Kinetic energy of a lid-driven cavity flow: periodic at Re 13,000, and chaotic by 30,000."""
    from scipy.io import loadmat

    if reynolds not in list(CAVITY_VARIABLES):
        known = ", ".join(map(str, CAVITY_VARIABLES))
        raise DataError(f"There is no cavity flow at Reynolds number {reynolds!r}. Choose one of {known}.")
    (path,) = pinned.fetch(CAVITY_FILES, "the cavity flows")
    energy = xr.DataArray(
        loadmat(path)[CAVITY_VARIABLES[reynolds]],
        dims=("time", "variable"),
        coords={"variable": ["kinetic energy"]},
    )
    about = About(
        _cavity_title(reynolds),
        credit="Published by Colbrook, Mezić and Stepanenko with their work on adversarial dynamical systems",
        preserves_measure=True,
        notes=("The flow was computed by the record's makers; only its kinetic energy is observed.",),
    )
    return Snapshots.from_series(energy, dt=0.1, time_unit="time unit", about=about)


def cavity_record(reynolds: int) -> Record:
    load, at_hand = partial(cavity, reynolds), partial(pinned.at_hand, CAVITY_FILES)
    return Record(_cavity_title(reynolds), load, at_hand, False, "Downloads 0.5 MB from GitHub on first use.")


ECG_RECORD = Record(
    ECG_TITLE, ecg, partial(pinned.at_hand, ECG_FILES), False, "Downloads 1.1 MB from GitHub on first use."
)
