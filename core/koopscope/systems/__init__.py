"""Dynamical systems to sample. A new one is one file here and one line in `SYSTEMS`."""

from koopscope.systems.base import Flow, System
from koopscope.systems.circle_maps import Doubling, Rotation
from koopscope.systems.duffing import DampedDuffing, Duffing
from koopscope.systems.governed_machine import GovernedMachine
from koopscope.systems.lorenz import Lorenz
from koopscope.systems.pendulum import Pendulum
from koopscope.systems.rossler import Rossler
from koopscope.systems.torus import Torus
from koopscope.systems.two_machines import TwoMachines
from koopscope.systems.unit_disk import UnitDisk
from koopscope.systems.van_der_pol import ReversedVanDerPol

SYSTEMS: dict[str, type[System]] = {
    "duffing": Duffing,
    "damped-duffing": DampedDuffing,
    "pendulum": Pendulum,
    "lorenz": Lorenz,
    "rossler": Rossler,
    "rotation": Rotation,
    "doubling": Doubling,
    "torus": Torus,
    "unit-disk": UnitDisk,
    "van-der-pol": ReversedVanDerPol,
    "two-machines": TwoMachines,
    "governed-machine": GovernedMachine,
}

__all__ = [
    "SYSTEMS",
    "DampedDuffing",
    "Doubling",
    "Duffing",
    "Flow",
    "GovernedMachine",
    "Lorenz",
    "Pendulum",
    "ReversedVanDerPol",
    "Rossler",
    "Rotation",
    "System",
    "Torus",
    "TwoMachines",
    "UnitDisk",
]
