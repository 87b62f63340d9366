"""Dictionaries of observables. A new one is one file here and one line in `DICTIONARIES`."""

from koopscope.dictionaries.automatic import choose
from koopscope.dictionaries.base import Dictionary
from koopscope.dictionaries.delays import Delays
from koopscope.dictionaries.diffusion import DiffusionMaps
from koopscope.dictionaries.fourier import Fourier
from koopscope.dictionaries.kernel import Kernel
from koopscope.dictionaries.pod import POD
from koopscope.dictionaries.polynomials import Polynomials
from koopscope.dictionaries.radial import RadialBasis

DICTIONARIES: dict[str, type[Dictionary]] = {
    "radial": RadialBasis,
    "delays": Delays,
    "fourier": Fourier,
    "polynomials": Polynomials,
    "pod": POD,
    "kernel": Kernel,
    "diffusion": DiffusionMaps,
}

__all__ = [
    "DICTIONARIES",
    "POD",
    "Delays",
    "Dictionary",
    "DiffusionMaps",
    "Fourier",
    "Kernel",
    "Polynomials",
    "RadialBasis",
    "choose",
]
