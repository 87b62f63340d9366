"""Dynamical systems to sample. A new one is one file here and one line in `SYSTEMS`."""

from koopscope.systems.base import Flow, System
from koopscope.systems.circle_maps import Doubling, Rotation
from koopscope.systems.duffing import Duffing
from koopscope.systems.lorenz import Lorenz
from koopscope.systems.pendulum import Pendulum
from koopscope.systems.rossler import Rossler
from koopscope.systems.torus import Torus

SYSTEMS: dict[str, type[System]] = {
    "duffing": Duffing,
    "pendulum": Pendulum,
    "lorenz": Lorenz,
    "rossler": Rossler,
    "rotation": Rotation,
    "doubling": Doubling,
    "torus": Torus,
}

__all__ = ["SYSTEMS", "Doubling", "Duffing", "Flow", "Lorenz", "Pendulum", "Rossler", "Rotation", "System", "Torus"]
