"""Spectral type: how much of a signal is eigenvalues, and how much is continuous spectrum.

    found = ks.spectral.analyse(data)       # .kind, .shares, .lines, .summary(), .eigenfunction(line)
    found.measure.smoothed(1e-3, order=2)   # the spectral measure, against frequency
    ks.spectral.rage(data)                  # Algorithm 6: the eigenvalue share, over both of its limits
    ks.spectral.has_eigenvalues(data)       # Algorithm 7: is there any eigenvalue but 1?
    ks.spectral.patterns(data, "nlsa")      # coherent patterns, by SSA or NLSA
    ks.spectral.generator(data)             # the compactified generator's frequencies, smoothest first

Each takes Snapshots, or `observe(data, variable, dictionary)` to choose what is observed and to prepare it once.
"""

from koopscope.spectral.analysis import SpectralType, analyse
from koopscope.spectral.coherent import patterns
from koopscope.spectral.compactified import generator
from koopscope.spectral.decision import has_eigenvalues
from koopscope.spectral.measure import Measure
from koopscope.spectral.pure_point import rage
from koopscope.spectral.sources import Signal, observe

__all__ = [
    "Measure",
    "Signal",
    "SpectralType",
    "analyse",
    "generator",
    "has_eigenvalues",
    "observe",
    "patterns",
    "rage",
]
