"""The vortex street behind a cylinder at Reynolds number 100: simulated once, then cached."""

import numpy as np
import xarray as xr

from koopscope import progress
from koopscope.data import About, Snapshots
from koopscope.records import folders
from koopscope.records import wake_setup as setup
from koopscope.records.record import Record

ABOUT = About(
    f"Cylinder wake, Re {setup.REYNOLDS}",
    simulated=True,
    credit="Computed by Koopscope's lattice-Boltzmann solver",
    preserves_measure=True,
    notes=("Time is in diameters over the stream's speed, so a frequency is a Strouhal number.",),
)


def at_hand() -> bool:
    return bool(folders.copies(setup.CACHE_NAME))


def cylinder_wake() -> Snapshots:
    """Vorticity on the limit cycle, at about 24 snapshots for each period of shedding."""
    vorticity = _stored()
    if vorticity is None:
        vorticity = _simulate_once()
    body = setup.in_cylinder(setup.X, setup.Y[:, np.newaxis])
    vorticity[:, body] = np.nan
    field = xr.DataArray(
        vorticity,
        dims=("time", "y", "x"),
        coords={
            "y": ("y", setup.Y, {"units": "D"}),
            "x": ("x", setup.X, {"units": "D"}),
            "land": (("y", "x"), body),
        },
        name="vorticity",
        attrs={"long_name": "Vorticity", "units": "U/D"},
    )
    return Snapshots.from_series(field, dt=setup.DT, time_unit="D/U", about=ABOUT)


def _stored() -> np.ndarray | None:
    for path in folders.copies(setup.CACHE_NAME):
        try:
            vorticity = np.load(path, allow_pickle=False)
        except (ValueError, EOFError):
            continue  # damaged, so the solver runs again
        if vorticity.shape == (setup.SNAPSHOTS, len(setup.Y), len(setup.X)):
            return vorticity
    return None


def _simulate_once() -> np.ndarray:
    from koopscope.records import wake_solver

    with folders.writing("cylinder"):
        vorticity = _stored()  # whoever held the lock before may have run it meanwhile
        if vorticity is None:
            with progress.shown():
                vorticity = wake_solver.simulate(lambda done: progress.report("Simulating the cylinder wake", done, 1))
            with folders.replacing(folders.cache_folder() / setup.CACHE_NAME) as draft:
                np.save(draft, vorticity, allow_pickle=False)
    return vorticity


RECORD = Record(ABOUT.title, cylinder_wake, at_hand, True, "Simulates for about 15 seconds on first use.")
